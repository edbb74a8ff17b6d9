import io

import ipywidgets
import numpy as np
import pytest
from PIL import Image

import rlteach as rl
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Canvas
from tests import maps


def test_each_kind_of_control_hands_over_its_value():
    seen = {}

    @rl.lab(
        x=(0, 1, 0.1),
        n=(1, 5),
        menu={"one": 1, "two": 2},
        tick=False,
        text="hi",
        notch=rl.Notches(1, 10),
        frame=rl.Play(0, 3),
        keys=rl.Buttons("a", "b"),
        own=ipywidgets.IntText(7),
    )
    def everything(x, n, tick, text, notch, frame, keys, own, menu=2):
        seen.update(locals())
        return rl.Text("")

    for button in [*everything.controls["keys"].view.children[1::-1]]:
        button.click()
    everything.controls["x"].widget.value = 0.1 + 0.2
    del seen["seen"]
    expected = {"x": 0.3, "n": 1, "menu": 2, "tick": False, "text": "hi", "notch": 1, "frame": 0}
    assert seen == expected | {"keys": ("b", "a"), "own": 7}


def test_a_lab_with_a_button_waits_for_it():
    lab = rl.lab("Go", n=[1, 2])(lambda n: rl.Text(title=str(n)))
    lab.controls["n"].widget.value = "2"
    assert repr(lab.picture) == "<Text: 1>"
    lab.button.click()
    assert repr(lab.picture) == "<Text: 2>"


def test_bad_input_is_explained_as_text_and_the_lab_recovers():
    lab = rl.lab(text="S +1")(lambda text: rl.GridWorld(text))
    lab.controls["text"].widget.value = "S;<b>"
    assert "column 2: &#x27;&lt;B&gt;&#x27; is not a kind of cell" in lab.status.value
    lab.controls["text"].widget.value = "S . +1"
    assert lab.status.value == ""


def test_a_bug_is_shown_on_the_page_and_then_raised():
    lab = rl.lab(n=(0, 1))(lambda n=1: rl.Text(str(1 / n)))
    with pytest.raises(ZeroDivisionError):
        lab.controls["n"].widget.value = 0
    assert "ZeroDivisionError" in lab.status.value


def test_running_a_cell_again_frees_the_old_widgets():
    def run_cell():
        rl.lab(n=rl.Play(0, 3), keys=rl.Buttons("a"))(lambda n, keys: rl.Text(""))
        return len(ipywidgets.widgets.widget._instances)

    assert run_cell() == run_cell() == run_cell()


@pytest.mark.parametrize(
    ("controls", "message"),
    [({"m": (0, 1)}, "no parameter"), ({"n": (2, 1)}, "low < high"), ({"n": 3}, "needs a control")],
)
def test_a_badly_described_lab_is_refused(controls, message):
    with pytest.raises(ValueError, match=message):
        rl.lab(**controls)(lambda n: rl.Text(""))


def test_a_redrawn_picture_is_the_same_as_a_fresh_one():
    def panels(slip):
        world = rl.four_by_three(slip=slip)
        return [rl.Grid(world, rl.solve(world)), rl.Curves({"a": [0, slip]}, ylim=(0, 1))]

    canvas = Canvas()
    first = canvas.paint(panels(0.1))
    assert first != canvas.paint(panels(0.6)) == Canvas().paint(panels(0.6))


def test_axes_hold_still_while_the_data_shrinks():
    canvas, tall, short = Canvas(), rl.Curves({"a": [0, 10]}), rl.Curves({"a": [0, 4]})
    canvas.paint([tall])
    canvas.paint([short])
    assert short.limits == tall.limits


def test_the_band_holds_the_middle_80_percent():
    curve = rl.Curves({"a": np.arange(100.0)[:, None]}).curves[0]
    assert (curve.low, curve.mean, curve.high) == (10, 49.5, 89)


@pytest.mark.parametrize(
    ("values", "warning"),
    [([0, np.nan], "a: diverged"), ([0, np.inf], "a: diverged"), ([0, 5], "off the scale, at 5")],
)
def test_what_cannot_be_drawn_is_named(values, warning):
    curves = rl.Curves({"a": values}, ylim=(0, 1))
    assert warning in curves.warnings()[0]
    assert rl.show(curves).png != rl.show(rl.Curves({"a": [0, 0]}, ylim=(0, 1))).png


def test_an_algorithm_keeps_its_colour():
    alone, together = theme.line_styles(["TD"]), theme.line_styles(["ADP", "TD, α = 1", "TD 2"])
    assert alone[0]["color"] == together[1]["color"] == together[2]["color"] != together[0]["color"]
    assert together[1] != together[2]


def test_source_names_the_classes_when_it_mixes_them():
    mixed = rl.source(rl.EpsilonGreedy.choose, rl.Softmax.choose).data
    assert "# In EpsilonGreedy:\ndef choose" in mixed and "# In Softmax:\ndef choose" in mixed
    assert "# In" not in rl.source(rl.TDLambda.begin, rl.TDLambda.learn).data


def test_results_show_themselves_as_opaque_pictures(world, policy, trials):
    adp, walk = rl.train(world, rl.PassiveADP(policy), 5, runs=2), rl.random_walk(40)
    things = [world, policy, trials[0], adp, adp.utilities, adp.agent.model, rl.solve(walk)]
    things += [rl.train(world, rl.QLearning(), 0), rl.solve(rl.GridWorld(maps.maze(100)))]
    things += [rl.Plot(lambda ax: ax.plot([1, 2]), title="costs $1 or $2")]
    for thing in things:
        image = Image.open(io.BytesIO(thing._repr_png_()))
        assert not image.has_transparency_data and np.asarray(image.convert("RGB")).std() > 5
        assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
