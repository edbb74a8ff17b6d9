"""Predictions, animations, clicks and keys, as the kernel sees them."""

import json

import numpy as np
import pytest

import rlteach as rl
from rlteach.course import pages


def frames(picture):
    return json.loads(picture.tracks)[0]["frames"]


def test_a_question_stays_text_and_needs_choices():
    assert "<i>" not in rl.Predict("<i>?", '"><i>', 2).html
    with pytest.raises(ValueError, match="two choices"):
        rl.Predict("Faster?")


def test_an_animation_visits_the_cells_of_its_episode_and_adds_up_its_rewards():
    picture = rl.animate(rl.GridWorld("S . +1", slip=0, gamma=0.5), "right")
    assert np.diff([x for x, *_ in frames(picture)]).min() > 0.1
    assert frames(picture)[-1][2] == "step 2, right; total 0.92"


def test_a_fall_is_seen_on_the_cliff():
    seen = frames(rl.animate(rl.cliff(), "right", max_steps=1))
    assert "cliff" in seen[1][2] and seen[1][0] > seen[0][0] == seen[-1][0]
    assert seen[-1][2].endswith("−100 (cut off)")


def test_taxi_a_graph_and_the_car_can_be_animated():
    taxi = rl.from_gymnasium("Taxi-v4")
    graph = rl.World({"a": {"go": [(1, "b", 1)]}, "b": {"go": [(1, "c", 2)]}}, "a", ["c"])
    for world, actor in [(taxi, rl.solve(taxi).policy), (graph, None), (rl.mountain_car(), "left")]:
        places = np.array([at for *at, _ in frames(rl.animate(world, actor, max_steps=40))])
        assert ((places > 0) & (places < 1)).all() and len(np.unique(places, axis=0)) >= 5


def test_animating_leaves_the_agent_as_it_was_and_exports_keep_the_player():
    runs = rl.train(rl.cliff(), rl.QLearning(0.5, rl.EpsilonGreedy(0.1)), 5, compiled=False)
    before = runs.agent.Q.copy()
    _, about = rl.animate(rl.cliff(), {"one": runs, "two": runs.agent}).saved()
    assert (before == runs.agent.Q).all()
    assert pages._image(about["image/png"]).startswith("<rl-player")


def test_every_spot_is_the_cell_that_a_click_there_finds():
    picture = rl.show(rl.Text("beside"), rl.four_by_three())
    spots = picture.spots()
    assert len(spots) == 12 and all(str(picture.thing_at(x, y)) == at for x, y, at in spots)
    assert picture.thing_at(0.1, 0.5) is None


def test_painting_edits_the_text_and_moves_the_start():
    lab = rl.lab(map=rl.Paint(". . +1\nS . ."))(lambda map: rl.GridWorld(map))
    lab.click((2, 2))
    lab.controls["map"].view.children[1].children[0].value = "start"
    lab.click((3, 1))
    assert lab.controls["map"].value.split() == [".", "#", "+1", ".", ".", "S"]
