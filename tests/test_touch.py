"""Predictions, animations, clicks and keys, as the kernel sees them."""

import doctest
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import rlteach as rl
from rlteach.course import pages
from rlteach.display.labs.controls import BRUSHES, painted
from rlteach.display.pictures import labels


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


def test_the_manual_s_lab_gives_what_it_shows():
    result = doctest.testfile("../docs/labs.md")
    assert result.attempted and not result.failed


def test_runs_of_true_and_false_are_a_share():
    share = rl.Curves({"won": np.arange(40).reshape(40, 1) < [10, 20]})
    (curve,) = share.curves
    assert curve.mean.tolist() == [0.25, 0.5] and np.isclose(curve.high[1], 0.5 + 39**-0.5)
    assert "share" in share.ylabel and share.limits[1] == (-0.02, 1.02)


def texts(picture):
    found = ElementTree.fromstring(picture.svg.replace("xlink:", "")).iter("text")
    return [(x, float(re.search(r"([\d.]+)px", x.get("style"))[1])) for x in found if x.get("x")]


def test_a_caption_fits_under_a_narrow_third_panel():
    picture = rl.show(rl.cliff(), rl.cliff(), rl.Curves({"a": np.eye(1000, 3)}, band="mean"))
    ((caption, size),) = [pair for pair in texts(picture) if "band" in pair[0].text]
    right = float(caption.get("x")) / 72 + labels.width(caption.text, size) / 2
    assert right <= picture.width / 100


def test_the_row_numbers_of_a_long_thin_grid_do_not_overprint():
    world = rl.GridWorld("\n".join(["S" + " ." * 99 + " +1", *[". " * 101] * 2]))
    rows = [
        (float(x.get("y")), size) for x, size in texts(rl.show(world)) if "end" in x.get("style")
    ]
    assert rows and (np.abs(np.diff([y for y, _ in rows])) >= rows[0][1]).all()


def test_a_colour_key_fits_over_a_narrow_grid():
    picture = rl.show(rl.solve(rl.open_grid(60)), rl.cliff(), rl.cliff())
    ((key, size),) = [pair for pair in texts(picture) if "colour" in pair[0].text]
    assert float(key.get("x")) / 72 >= labels.width(key.text, size) / 2


def test_our_answer_stands_in_only_for_a_blank():
    class Blank(rl.QLearning): ...

    class Wrong(rl.QLearning):
        def next_value(self, s_next):
            return 7

    name, ours = rl.yours_or_ours("double-q", Blank)
    assert name == "our Double Q" and hasattr(rl.start(rl.cliff(), ours()), "halves")
    assert rl.yours_or_ours("Double Q", Wrong) == ("your Double Q", Wrong)


def test_a_tick_box_starts_at_its_parameter_s_default():
    lab = rl.lab(a=True, b=True)(lambda a, b=False: rl.Text(f"{a} {b}"))
    assert lab.picture.description == "True False."


@pytest.mark.parametrize(
    "text", ["FFG\nSFH", "..+1\r\ns.-1", ".\t.\t+1\nS\t.\t−1", "| . | . | 1 |\n| S | . | 2 |"]
)
def test_painting_changes_one_cell_however_the_map_was_typed(text):
    before, after = rl.GridWorld(text), rl.GridWorld(painted(text, (2, 1), "S", BRUSHES.values()))
    assert after.exits == before.exits and after.states == before.states
    assert [after.states[s] for s in after.starts] == [(2, 1)]
