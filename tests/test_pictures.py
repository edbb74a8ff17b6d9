"""Read what pictures show: in the SVG that a lab sends, and in the files that they save."""

import io
import re
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import rlteach as rl
from rlteach import backgammon as bg
from rlteach import brain
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Canvas

WAYS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


class Reading:
    """One panel, as a reader sees it. Places are in the units of its axes."""

    def __init__(self, panel, xlim=None, ylim=None):
        self.picture = rl.show(panel)
        self.root = ElementTree.fromstring(self.picture.svg.replace("xlink:", ""))
        self.size = np.array(self.root.get("viewBox").split()[2:], dtype=float)
        corners = self._points(self.root.find("g/g/path"))  # of the axes' background
        self.low, self.high = corners.min(axis=0), corners.max(axis=0)
        limits = [xlim, ylim] if xlim else [(0.5, n + 0.5) for n in panel.shape]
        self.start, self.end = np.transpose(limits)

    def _points(self, path):
        xy = np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d")), dtype=float)
        return xy * (1, -1) + (0, self.size[1])

    def _place(self, point):
        return self.start + (point - self.low) / (self.high - self.low) * (self.end - self.start)

    def _shares(self, at):
        across = (np.array(at) - self.start) / (self.end - self.start)
        return (self.low + across * (self.high - self.low)) / self.size

    def words(self, near, within=0.3):
        texts = [x for x in self.root.iter("text") if x.get("x")]
        places = [self._place((float(x.get("x")), self.size[1] - float(x.get("y")))) for x in texts]
        return [x.text for x, p in zip(texts, places, strict=True) if max(abs(p - near)) < within]

    def outlines(self, style):
        paths = [path for path in self.root.iter("path") if style in path.get("style", "")]
        return [self._place(self._points(path)) for path in paths]

    def arrows(self, name):
        """Each as its tail and its tip: the middle of its blunt end, and its one lone corner."""
        points = self._place(self._points(self.root.find(f".//g[@id='{name}']/path")))
        return [(shape[3:5].mean(axis=0), shape[0]) for shape in points.reshape(-1, 7, 2)]

    def blueness(self, at):
        image = Image.open(io.BytesIO(self.picture.png))
        red, _, blue, _ = image.getpixel(tuple(abs(self._shares(at) - (0, 1)) * image.size))
        return blue - red

    def tip(self, at):
        return self.picture.tip(*self._shares(at))


def test_a_grid_has_each_number_and_arrow_in_its_own_cell(world):
    grid = Reading(rl.Grid(world, rl.solve(world)))
    numbers = {(1, 1): "0.705", (4, 1): "0.388", (1, 3): "0.812", (4, 2): "−1", (4, 3): "+1"}
    assert {cell: grid.words(cell)[0] for cell in numbers} == numbers and not grid.words((2, 2))
    ways = {
        tuple(np.round((tail + tip) / 2)): tuple(np.sign(np.round(tip - tail, 3)))
        for tail, tip in grid.arrows("policy")
    }
    assert ways == {cell: WAYS[action] for cell, action in rl.solve(world).policy.items()}
    assert ways[1, 1] == (0, 1) and ways[3, 1] == (-1, 0)
    assert grid.tip((3, 1)) == "(3, 1): 0.6114, left" and grid.tip((2, 2)) == ""
    assert "(1, 1): 0.7053, up" in grid.picture.description


@pytest.mark.parametrize("width", [4, 40, 200])  # shapes, pixels with lines, and bare pixels
def test_good_is_blue_and_bad_is_red_and_more_is_deeper(width):
    world = rl.GridWorld([["."] * (width - 1) + ["0"], ["S"] + ["."] * (width - 1)])
    grid = Reading(rl.Grid(world, {(1, 2): 1, (2, 2): 0.5, (1, 1): -1, (2, 1): -0.5}, size=(9, 3)))
    best, good, bad, worst = (
        grid.blueness(np.add(cell, (0.2, -0.25))) for cell in [(1, 2), (2, 2), (2, 1), (1, 1)]
    )
    assert best > good > 0 > bad > worst


def test_each_triangle_has_the_number_and_the_colour_of_its_action(world):
    Q, values = np.zeros((world.n_states, 4)), {"up": 0.9, "right": -0.8, "down": 0.1, "left": -0.2}
    Q[world.index((3, 2))] = [values[action] for action in world.actions]
    grid, blueness = Reading(rl.Grid(world, Q=Q)), {}
    for action, way in WAYS.items():
        at = np.add((3, 2), 0.3 * np.array(way))
        assert grid.words(at, 0.12) == [f"{values[action]:.2f}".replace("-", "−")]
        assert grid.tip(at) == f"Q((3, 2), {action}) = {values[action]}".replace("-", "−")
        blueness[action] = grid.blueness(np.add((3, 2), 0.08 * np.array(way)))
    assert blueness["up"] > blueness["down"] > 0 > blueness["left"] > blueness["right"]


@pytest.mark.parametrize(
    ("chances", "ways"),
    [([0.9997, 1e-4, 1e-4, 1e-4], ["up"]), ([0, 0.8, 0, 0.2], ["right", "left"])],
)
def test_a_nearly_sure_action_is_one_long_arrow_and_a_choice_is_spokes(chances, ways):
    world = rl.GridWorld("S +1")
    arrows = Reading(rl.Grid(world, policy=np.array([chances] * 2))).arrows("policy")
    runs = [tip - tail for tail, tip in arrows]
    assert [tuple(np.sign(run.round(3))) for run in runs] == [WAYS[way] for way in ways]
    lengths = np.linalg.norm(runs, axis=1)
    assert lengths[0] > (0.45 if len(ways) == 1 else lengths[1] + 0.1)


def test_a_path_and_a_model_point_the_way_that_the_agent_went(world, policy, trials):
    ((tail, tip),) = Reading(rl.Grid(world, path=trials[2])).arrows("steps")
    assert 3 < tail[0] < tip[0] < 4 and np.allclose([tail[1], tip[1]], 2)
    model = Reading(rl.Grid(world, model=rl.replay(rl.PassiveADP(policy), trials).agent.model))
    assert model.words((1.3, 2.75), 0.1) == ["67%"] and model.words((0.67, 2.67), 0.1) == ["33%"]
    from_the_start = [tip - tail for tail, tip in model.arrows("model") if max(abs(tail - 1)) < 0.4]
    assert {tuple(np.sign(run.round(3))) for run in from_the_start} == {(0, 1), (1, 0)}


def test_fog_hides_cells_from_the_eye_the_pointer_and_the_screen_reader(world):
    grid = Reading(rl.Grid(world, visible={(1, 1), (4, 2)}))
    assert grid.words((4, 2)) == ["−1"] and not grid.words((4, 3)) and not grid.tip((4, 3))
    assert "+1" not in grid.picture.description


def test_a_start_is_marked_unless_nearly_every_cell_is_one(world):
    assert Reading(rl.Grid(world)).words((1, 1), 0.5) == ["S"]
    assert ">S<" not in rl.show(rl.open_grid(5)).svg


def test_a_curve_is_the_mean_in_a_band_of_the_middle_80_percent_under_the_exact_level():
    limits = {"xlim": (0, 4), "ylim": (0, 300)}
    runs = np.arange(100.0)[:, None] * [1, 3, 2]
    curves = Reading(rl.Curves({"TD": runs}, exact=280, xlabel="trials", **limits), **limits)
    line, _ = curves.outlines(f"stroke: {theme.BLUE}")
    assert np.allclose(line, [(1, 49.5), (2, 148.5), (3, 99)])
    (band,) = curves.outlines(f"fill: {theme.BLUE}")
    assert np.allclose(band, [(1, 10), (2, 30), (3, 20), (3, 178), (2, 267), (1, 89)])
    assert np.allclose(curves.outlines("stroke: #000000")[-1][:, 1], 280)
    assert curves.tip((2.1, 150)) == "TD: 148 (from 30 to 267)\ntrials: 2"
    assert curves.tip((1, 285)) == "exact: 280"


def test_a_heat_map_has_its_first_row_at_the_bottom():
    heat = rl.Heat([[-1, 0], [0, 1]], scale=(-1, 0, 1), label="δ")
    heat = Reading(heat, (0.5, 2.5), (0.5, 2.5))
    assert heat.blueness((2, 2)) > 50 > abs(heat.blueness((1, 2))) > -50 > heat.blueness((1, 1))
    assert heat.tip((1, 1)).endswith("δ: −1") and heat.tip((2, 2)).endswith("δ: 1")


def test_a_board_has_each_side_on_its_own_points():
    ax = Figure().add_subplot()
    bg.BoardPicture(bg.Board({1: 2}, {1: 3})).draw(ax)
    checkers = [x for x in ax.collections if x.get_zorder() == 3]
    white, black = sorted(checkers, key=lambda x: -x.get_facecolor()[0, 0])
    names = {text.get_text(): text.get_position() for text in ax.texts}
    for side, count, point in [(white, 2, "1"), (black, 3, "24")]:
        assert (abs(side.get_offsets() - names[point]) < (0.01, 3.5)).all(axis=1).sum() == count


def test_a_users_text_stays_text(world):
    title = '<img src=x onerror="alert(1)"> $1 & $2'
    root = Reading(rl.Grid(world, title=title)).root
    assert title in [text.text for text in root.iter("text")] and title in root.get("aria-label")


def test_a_figure_is_saved_with_its_text_as_text(world, tmp_path):
    picture = rl.show(rl.solve(world), rl.Curves({"squares": [1, 4]}, title="Growth"))
    for name in ["a.svg", "a.PDF", "a.png"]:
        picture.save(tmp_path / name)
    words = set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert {"0.705", "squares", "Growth"} <= words
    pdf = (tmp_path / "a.PDF").read_bytes()
    assert b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf
    image = Image.open(tmp_path / "a.png")
    assert image.width == 2 * picture.width and image.getpixel((0, 0)) == (255, 255, 255, 255)
    with pytest.raises(ValueError, match=r"'\.pdf' or"):
        picture.save(tmp_path / "a.docx")
    assert len(list(tmp_path.iterdir())) == 3


def test_a_panel_draws_itself_whole_into_any_axes(world):
    left, right = Figure((7, 3), dpi=150, layout="constrained").subplots(1, 2)
    rl.Grid(world, rl.solve(world), title="Best").draw(left)
    rl.Curves({"squares": [1, 4, 9]}, xlabel="n").draw(right)
    assert left.get_title() == "Best" and "0.71" in [text.get_text() for text in left.texts]
    (line,), names = right.get_legend_handles_labels()
    assert names == ["squares"] and list(line.get_ydata()) == [1, 4, 9]
    assert right.get_xlabel() == "n" and right.get_xlim() == (1, 3)


def test_each_subject_has_its_default_picture(world, policy):
    adp, car = rl.train(world, rl.PassiveADP(policy), 5, runs=2), rl.mountain_car()
    for thing, panels in [
        (adp, ["Grid", "Curves"]),
        (adp.agent.model, ["Grid"]),
        (rl.train(world, rl.QLearning(), 0), ["Grid"]),
        (car, ["Plot"]),
        (bg.Board(), ["BoardPicture"]),
        (brain.condition([brain.Trial(reward=0)]), ["Heat"]),
    ]:
        assert [type(panel).__name__ for panel in rl.show(thing).panels] == panels


@pytest.mark.parametrize("make_world", [rl.four_by_three, rl.mountain_car])
def test_an_agent_that_only_acts_is_drawn_with_its_returns_and_no_estimates(make_world):
    class Right(rl.ActiveAgent):
        def act(self, s):
            return 1

        def learn(self, s, a, r, s_next, ended):
            pass

    with warnings.catch_warnings(action="ignore", category=rl.TrainingWarning):
        runs = rl.train(make_world(), Right(), 3, max_steps=5)
    world, curves = rl.show(runs).panels
    assert "estimates" not in world.title and not isinstance(world, rl.Heat)
    assert np.allclose(curves.curves[0].mean, runs.returns[0])


def test_a_redrawn_picture_is_the_same_as_a_fresh_one():
    def panels(slip):
        world = rl.four_by_three(slip=slip)
        return [rl.Grid(world, rl.solve(world)), rl.Curves({"a": [0, slip]}, ylim=(0, 1))]

    canvas = Canvas()
    first = canvas.paint(panels(0.1))
    pictures = first, canvas.paint(panels(0.6)), Canvas().paint(panels(0.6))
    old, redrawn, fresh = (re.sub(r"\bp[0-9a-f]{10}", "an id", x.svg) for x in pictures)
    assert old != redrawn == fresh


def test_axes_hold_still_while_the_data_shrinks():
    canvas, tall, short = Canvas(), rl.Curves({"a": [0, 10]}), rl.Curves({"a": [0, 4]})
    canvas.paint([tall])
    canvas.paint([short])
    assert short.limits == tall.limits


@pytest.mark.parametrize(
    ("values", "warning"),
    [([0, np.nan], "a: diverged"), ([0, np.inf], "a: diverged"), ([0, 5], "off the scale, at 5")],
)
def test_what_cannot_be_drawn_is_named(values, warning):
    curves = rl.Curves({"a": values}, ylim=(0, 1))
    assert f"{warning}</text>" in rl.show(curves).svg


def test_an_algorithm_keeps_its_colour():
    alone, together = theme.line_styles(["TD"]), theme.line_styles(["ADP", "TD, α = 1", "TD 2"])
    assert alone[0]["color"] == together[1]["color"]
    assert len({style["color"] for style in together}) == 3


def test_the_time_axis_shrinks_back_and_marks_have_names():
    canvas, short = Canvas(), rl.Curves({"a": [0, 1, 0]}, marks={"reward": 2})
    canvas.paint([rl.Curves({"a": [0, 1, 0, 0, 0]})])
    canvas.paint([short])
    assert Reading(short, (1, 3), short.limits[1]).words((2, 1.1), 0.15) == ["reward"]


@pytest.mark.parametrize("lesions", [[], ["dopamine", "pallidal tone"]])
def test_the_half_of_the_circuit_that_was_not_recorded_is_drawn_at_rest(lesions):
    circuit = brain.Circuit(lesions=lesions)
    halves = brain.respond([0] * 3, [0] * 3, circuit), brain.condition([brain.Trial(a=0)], circuit)
    actor, critic = (brain.CircuitDiagram(half, 1, -50).rates for half in halves)
    for name in ["external pallidum", "subthalamic nucleus", "dopamine", "pallidum"]:
        assert np.allclose(actor[name], critic[name], atol=0.01), name
