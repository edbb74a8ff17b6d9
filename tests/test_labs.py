import subprocess
import sys
import warnings

import ipywidgets
import matplotlib.pyplot as plt
import pytest

import rlteach as rl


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
    assert repr(lab.picture) == "<Text: 1>" and lab.live.screen.stale
    lab.button.click()
    assert repr(lab.picture) == "<Text: 2>"


def test_bad_input_is_explained_as_text_and_the_lab_recovers():
    lab = rl.lab(text="S +1")(lambda text: rl.GridWorld(text))
    lab.controls["text"].widget.value = "S;<b>"
    assert "&lt;b&gt;" in lab.status.value.lower() and "<b>" not in lab.status.value.lower()
    lab.controls["text"].widget.value = "S . +1"
    assert lab.status.value == ""


def test_a_bug_is_shown_under_the_learners_line_and_the_old_picture_is_dimmed():
    def inverse(n):
        return 1 / n

    lab = rl.lab(n=(0, 1))(lambda n=1: rl.Text(str(inverse(n))))
    lab.controls["n"].widget.value = 0
    first, second, _ = lab.report.trouble.splitlines()
    assert first.startswith("In inverse") and first.endswith("return 1 / n")
    assert second == "ZeroDivisionError: division by zero" and lab.live.screen.stale
    lab.controls["n"].widget.value = 1
    assert not lab.status.value and not lab.live.screen.stale


def test_outside_a_notebook_a_lab_that_fails_at_once_raises():
    with pytest.raises(ZeroDivisionError):
        rl.lab(n=(0, 1))(lambda n: rl.Text(str(1 / n)))


def test_warnings_and_the_first_of_what_is_printed_appear_every_time():
    @rl.lab(n=rl.Notches(1, 2, 100_000))
    def chatty(n):
        warnings.warn("nothing was learned", stacklevel=1)
        for i in range(n):
            print("step", i)
        return rl.Text("")

    chatty.controls["n"].widget.value = "2"
    assert "nothing was learned" in chatty.status.value
    assert "<pre>step 0\nstep 1\n</pre>" in chatty.status.value
    chatty.controls["n"].widget.value = "100000"
    assert "not shown" in chatty.status.value and len(chatty.status.value) < 6000


def test_a_control_is_greyed_out_while_it_does_nothing():
    controls = {"kind": ["a", "b", "c"], "n": rl.Only((0, 9), kind=["a", "c"])}
    lab = rl.lab(**controls)(lambda kind, n: rl.Text(""))
    for kind in "bca":
        lab.controls["kind"].widget.value = kind
        assert lab.controls["n"].widget.disabled == (kind == "b")


def test_reset_puts_every_control_back_with_one_run():
    seen = []
    lab = rl.lab(a=(0, 9), b=False)(lambda b, a=3: seen.append((a, b)) or rl.Text(""))
    lab.controls["a"].widget.value, lab.controls["b"].widget.value = 5, True
    lab.reset()
    assert seen == [(3, False), (5, False), (5, True), (3, False)]


def test_closing_a_lab_frees_every_widget_that_it_made(monkeypatch):
    own, made = ipywidgets.IntText(), []
    opening = ipywidgets.Widget.open
    monkeypatch.setattr(ipywidgets.Widget, "open", lambda self: made.append(self) or opening(self))
    lab = rl.lab(n=rl.Play(0, 3), keys=rl.Buttons("a"), x=own)(lambda n, keys, x: rl.Text(""))
    lab.live.close()
    assert len(made) > 10 and not [widget for widget in made if widget.comm] and own.comm


def test_drawing_with_pyplot_is_refused_with_the_cure():
    with pytest.raises(ValueError, match=r"Write ax\.plot"):
        rl.show(rl.Plot(lambda ax: plt.plot([0, 1])))
    assert not plt.get_fignums()


def test_drawing_a_grid_loads_neither_case_study():
    code = (
        "import sys, rlteach as rl; rl.lab(n=(0, 1))(lambda n: rl.solve(rl.cliff()));"
        "sys.exit(any('backgammon' in name or 'brain' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_script_that_takes_long_writes_no_progress():
    code = "import time, rlteach as rl\nfor _ in rl.counted(13, 'Seeds'): time.sleep(0.1)"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert result.stdout == result.stderr == b""


@pytest.mark.parametrize(
    ("controls", "message"),
    [({"m": (0, 1)}, "no parameter"), ({"n": (2, 1)}, "low < high"), ({"n": 3}, "needs a control")],
)
def test_a_badly_described_lab_is_refused(controls, message):
    with pytest.raises(ValueError, match=message):
        rl.lab(**controls)(lambda n: rl.Text(""))


def test_source_names_the_classes_when_it_mixes_them():
    mixed = rl.source(rl.EpsilonGreedy.choose, rl.Softmax.choose).data
    assert "# In EpsilonGreedy:\ndef choose" in mixed and "# In Softmax:\ndef choose" in mixed
    assert "# In" not in rl.source(rl.TDLambda.begin, rl.TDLambda.learn).data
