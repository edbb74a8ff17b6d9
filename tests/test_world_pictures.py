"""Every kind of world has a true picture, which leaves out nothing that it is given."""

import math
import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

import rlteach as rl
from rlteach.display.pictures import theme
from tests.test_pictures import Reading
from tests.test_random_worlds import problem

CAR = {
    "cool": {"slow": [(1, "cool", 1)], "fast": [(0.5, "cool", 2), (0.5, "warm", 2)]},
    "warm": {"rest": [(0.5, "cool", 1), (0.5, "warm", 1)], "fast": [(1, "broken", -10)]},
}
WORLDS = {
    "map": rl.four_by_three,
    "graph": lambda: rl.World(CAR, "cool", ["broken"], 0.9),
    "tangle": lambda: problem(1)[1],
    "walk": rl.random_walk,
    "kings": lambda: rl.windy(kings_moves=True),
    "gambler": rl.gambler,
    "blackjack": rl.blackjack,
    "lake": lambda: rl.from_gymnasium("FrozenLake-v1"),
    "taxi": lambda: rl.from_gymnasium("Taxi-v4"),
}


@pytest.mark.parametrize("name", WORLDS)
def test_no_argument_is_ignored(name):
    world = WORLDS[name]()
    best, model = rl.solve(world), rl.LearnedModel(world)
    first, second = (world.states[s] for s in np.flatnonzero(~world.is_exit)[:2])
    s = world.index(first)
    model.count(s, world.offered[s, 0], 0.0, world.index(second), False)
    pairs = {
        "utilities": (best.utilities, dict.fromkeys(best.policy, -1)),
        "Q": (best.Q, best.Q - 1),
        "model": (model, rl.LearnedModel(world)),
        "path": ([first, second], [second, first]),
        "highlight": ([first], [second]),
        "visible": ({first}, {second}),
    }
    if world.n_actions > 1:
        pairs["policy"] = best.policy, rl.random_policy(world)
    for argument, values in pairs.items():
        one, other = (rl.show(rl.Grid(world, **{argument: x})).svg for x in values)
        assert without_ids(one) != without_ids(other), argument


def without_ids(svg):
    return re.sub(r'(id="|url\(#|href="#)\w+', "", svg)


def test_the_same_picture_has_the_same_drawing():
    one, other = (rl.show(rl.Grid(rl.blackjack(), policy="hit")).svg for _ in range(2))
    assert without_ids(one) == without_ids(other)


def test_coordinates_are_drawn_in_place_with_arrows_that_leave_out_the_wind():
    world = rl.windy()
    grid = Reading(rl.Grid(world, rl.solve(world).utilities))
    assert grid.words((8, 3)) == ["−1"] and grid.words((8, 4)) == ["0"]
    for action, way in {"right": (1, 0), "down": (0, -1), "left": (-1, 0), "up": (0, 1)}.items():
        arrows = Reading(rl.Grid(world, policy=action)).arrows("policy")
        assert {tuple(np.sign(np.round(tip - tail, 2))) for tail, tip in arrows} == {way}


def test_an_arrow_shows_what_an_action_does_whatever_it_is_called():
    table = {(row, 0): {"down": [(1, (row + 1, 0), -1)]} for row in range(-1, 2)}
    grid = rl.Grid(rl.World(table, exits=[(2, 0)]), policy="down")
    assert all(tip[0] > tail[0] for tail, tip in Reading(grid).arrows("policy"))
    assert Reading(grid).tip((1, 1)) == "(-1, 0): down"


def test_a_graph_has_its_probabilities_rewards_values_and_policy():
    world = WORLDS["graph"]()
    graph = rl.Grid(world, rl.solve(world))
    ax, cool, fast = Figure().subplots(), world.index("cool"), world.action_index("fast")
    graph.draw(ax)

    def words(*node):
        near = (x for x in ax.texts if math.dist(x.get_position(), graph.places[node]) < 0.15)
        return [(x.get_text(), x.get_color() == theme.PAPER) for x in near]

    assert words(cool) == [("cool", False), ("15.5", False)]
    assert words(cool, fast) == [("fast", True)] and words(cool, 0) == [("slow", False)]
    assert words(cool, fast, world.index("warm"), 1) == [("50%, +2", False)]
    assert graph.tip(ax, *graph.places[cool,]) == "cool: 15.5, fast"
    for a, b in combinations(graph.places, 2):
        apart = np.abs(graph.places[a] - graph.places[b])
        assert (2 * apart > np.add(graph.boxes[a], graph.boxes[b])).any()


def test_gymnasium_s_worlds_look_like_themselves():
    lake = Reading(rl.Grid(WORLDS["lake"](), policy=0))
    assert [lake.words(at) for at in [(2, 3), (1, 1), (4, 1)]] == [["hole"], ["hole"], ["goal"]]
    assert all(tip[0] < tail[0] for tail, tip in lake.arrows("policy"))
    taxi = WORLDS["taxi"]()
    picture = Reading(rl.Grid(taxi, policy=rl.solve(taxi).policy))
    assert picture.words((1, 5)) == ["pick"] and picture.words((11, 5)) == ["drop"]


def test_blackjack_is_two_charts():
    charts = Reading(rl.Grid(rl.blackjack(), policy=rl.solve(rl.blackjack()).policy))
    soft_17_against_4, hard_12_against_4 = (4, 6), (15, 1)
    assert charts.words(soft_17_against_4) == ["hit"] and charts.words(hard_12_against_4) == [
        "stick"
    ]


def test_numbers_are_a_plot_and_too_much_is_a_table():
    best = rl.solve(rl.gambler())
    assert Reading(rl.Grid(rl.gambler(), best), (-2, 102), (0, 2)).tip((50, 1)) == "50: 0.4, 50"
    table = rl.Grid(rl.gambler(), best, highlight=[75]).describe()
    assert table.startswith("A table. state, utility, policy; 75, 0.64, 25;")
    assert table.endswith("14 of 101 states")
