import copy
import csv
import itertools
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from rlteach import backgammon as bg
from rlteach.backgammon import rules, training
from rlteach.backgammon.board import written
from rlteach.compiler import run_compiled

ROLLS = [(a, b) for a in range(1, 7) for b in range(1, 7)]


@pytest.fixture(scope="module")
def net():
    return bg.train(games=1000, seed=5)


@pytest.fixture(scope="module")
def game():
    sample = bg.Sample(bg.Pubeval(), games=1, seed=3)
    return [sample.board(i) for i in range(len(sample.positions))]


def forward(w, x):
    return np.clip(x.astype(float) @ w[:-1], 0, 1) ** 2 @ w[-1]


def test_the_raw_inputs_are_tesauros():
    x = bg.Network().inputs(bg.Board({1: 5, 2: 1, "bar": 2}, {3: 2}))
    assert x[:8].tolist() == [1, 1, 1, 1, 1, 0, 0, 0] and x[106:110].tolist() == [1, 1, 0, 0]
    assert np.allclose(x[[96, 97, 194, 195, 196]], [1, 7 / 15, 0, 13 / 15, 1])


@pytest.mark.parametrize("network", ["trained", "pretrained"])
def test_the_forward_pass_and_the_gradient(network, net, game):
    network = net if network == "trained" else bg.pretrained()
    rng = np.random.default_rng(0)
    for board in game[:-1:7]:
        x, w = network.inputs(board), network.w.astype(float)
        assert network.value(board) == pytest.approx(forward(w, x), abs=1e-5)
        for nudge in 1e-7 * rng.normal(size=(3, *w.shape)):  # finite differences, in all weights
            change = (forward(w + nudge, x) - forward(w - nudge, x)) / 2
            assert np.sum(network.gradient(board) * nudge) == pytest.approx(change, abs=1e-10)


def test_the_trace_is_the_literal_sum_of_past_gradients(net, game):
    """Δw = α (U(t+1) − U(t)) Σ λ^(t−k) ∇U(k), with every U from the first mover's view."""
    network, lam, alpha, gradients = copy.deepcopy(net), 0.7, 0.01, []
    learner = bg.SelfPlay(network, lam, np.random.default_rng())
    for t in range(len(game) - 1):
        U, U_next = (-1) ** t * network.value(game[t]), -((-1) ** t) * network.value(game[t + 1])
        gradients.append((-1) ** t * network.gradient(game[t]))
        total = sum(lam ** (t - k) * gradients[k] for k in range(t + 1))
        expected = network.w + alpha * (U_next - U) * total
        learner.learn(game[t].position, game[t + 1].position, alpha)
        assert np.allclose(network.w, expected, atol=1e-6)
    assert abs(U_next) == game[-1].points_won


def test_the_rule_that_is_shown_is_the_rule_that_trains(monkeypatch):
    assert not np.array_equal(bg.train(5).w, bg.Network().w)
    monkeypatch.setattr(bg.SelfPlay, "learn", lambda self, s, s_next, alpha: None)
    assert np.array_equal(bg.train(5).w, bg.Network().w)


def test_plain_python_learns_the_same_as_compiled():
    networks = [bg.Network(4, hand_made=True) for _ in "ab"]
    plain, compiled = (bg.SelfPlay(n, 0.5, np.random.default_rng(1)) for n in networks)
    plain.play_game(0.01)
    run_compiled(bg.SelfPlay.play_game, compiled, 0.01)
    assert np.allclose(networks[0].w, networks[1].w, atol=1e-5)
    assert not np.allclose(networks[0].w, bg.Network(4, hand_made=True).w, atol=1e-5)


def test_a_pause_changes_nothing_even_through_a_file(tmp_path):
    bg.save(bg.train(130, seed=2), tmp_path / "half")
    continued = bg.train(120, seed=2, network=bg.load(tmp_path / "half"))
    assert continued.games == 250 and np.array_equal(continued.w, bg.train(250, seed=2).w)
    assert np.array_equal(continued.w, bg.Training(2, test_games=2).run(70).run(180).network.w)
    assert not np.array_equal(continued.w, bg.train(250, seed=3).w)


def test_an_interrupt_keeps_the_network():
    def alpha(games):
        if games == 42:
            raise KeyboardInterrupt
        return 0.01

    with pytest.warns(UserWarning, match="stopped after 42"):
        stopped = bg.train(1000, alpha=alpha)
    assert np.array_equal(stopped.w, bg.train(42, alpha=0.01).w)


class Uncompiled(bg.Network):
    def U(self, after):
        return {"U": super().U(after)}["U"]


def stop_at_line(n, files):
    """A tracer that interrupts as the nth line of these files is about to run."""
    lines = itertools.count()

    def trace(frame, event, arg):
        if event == "line" and next(lines) == n:
            raise KeyboardInterrupt
        return trace if Path(frame.f_code.co_filename).name in files else None

    return trace


@pytest.mark.parametrize(
    ("kind", "files", "stride"),
    [
        (bg.Network, ["training.py"], 1),
        (bg.Network, ["calls.py"], 7),
        (Uncompiled, ["td_gammon.py"], 4001),
    ],
)
def test_a_stop_at_any_line_changes_nothing(kind, files, stride):
    unstopped, stopped_after = bg.train(2, network=kind(2)), set()
    for n in itertools.count(0, stride):
        network, tracer = kind(2), sys.gettrace()
        sys.settrace(stop_at_line(n, files))
        try:
            training.play_itself(network, 2, 0, training.USUAL_LAM, None)
            break
        except KeyboardInterrupt:
            stopped_after.add(network.games)
        finally:
            sys.settrace(tracer)
        assert np.array_equal(bg.train(2 - network.games, network=network).w, unstopped.w), n
    assert stopped_after >= {0, 1} and bool(unstopped.why_plain) == (kind is Uncompiled)


@pytest.mark.parametrize(("alpha", "lam"), [(1, 1), (0.3, 0.3)])
def test_runaway_weights_are_refused_and_put_back(net, alpha, lam):
    network = copy.deepcopy(net)
    with pytest.raises(ValueError, match="ran away"):
        bg.train(500, network=network, alpha=alpha, lam=lam)
    assert network.games == net.games and np.array_equal(network.w, net.w)


@pytest.mark.parametrize(("hidden", "lam"), [(1, 0.3), (2000, 0.3), (80, 1), (500, 1), (80, 0)])
def test_the_default_step_size_is_stable(hidden, lam):
    network = bg.train(300, network=bg.Network(hidden), lam=lam)
    assert np.abs(network.w).max() < training.RUNAWAY / 2


def test_weights_of_another_shape_are_refused():
    network = bg.Network()
    with pytest.raises(ValueError, match="must keep the shape"):
        network.w = network.w[:50]
    assert np.array_equal(network.w, bg.Network().w)


def test_a_value_depends_only_on_the_weights_and_the_board(net, game):
    network, board, rng = copy.deepcopy(net), game[9], np.random.default_rng(0)
    for in_place in (True, False):
        network.choose(board, (3, 1)), network.U(board.position), network.gradient(game[3])
        noise = rng.normal(0, 0.05, network.w.shape)
        if in_place:
            network.w[:] += noise
        else:
            network.w = np.asfortranarray(network.w + noise)
        expected = pytest.approx(forward(network.w, network.inputs(board)), abs=1e-5)
        assert network.U(board.position) == expected and network.value(board) == expected
        assert not network.why_plain


def test_no_value_is_beyond_three_points(net):
    expert, certain_gammon = bg.pretrained(), bg.Board({1: 2}, {13: 15})
    assert expert.value(certain_gammon) == expert.U(certain_gammon.position) == 3
    wild = copy.deepcopy(net)
    wild.w[-1] *= 100
    sample = bg.Sample(bg.Pubeval(), games=20)
    values = sample.values(wild)
    assert (values.min(), values.max()) == (-3, 3)
    assert abs(bg.LookAhead(wild).value(sample.board(30))) <= 3


def test_pubeval_s_value_does_not_depend_on_what_it_did_before():
    player, race = bg.Pubeval(), bg.Board({6: 3}, {6: 3})
    fresh = player.U(race.position)
    for work in (player.choose, player.rank):
        work(bg.Board(), (3, 1))
        assert player.U(race.position) == player.value(race) == fresh


def test_pubeval_ranks_as_it_chooses_when_a_move_can_end_contact():
    player, board = bg.Pubeval(), bg.Board({13: 1, 6: 4, 5: 3}, {16: 1, 3: 5})
    for dice in ROLLS:
        choice = player.choose(board, dice)
        assert player.rank(board, dice)[0][0] == written(board, board.plays(dice)[choice])


def test_choose_takes_the_first_ranked_move_or_stays_put(net, game):
    for board, dice in zip(game[:-1], ROLLS * 9, strict=False):
        board = board.turned()
        legal, choice = board.legal_moves(dice), net.choose(board, dice)
        if legal:
            assert net.value(choice) == pytest.approx(max(map(net.value, legal)), abs=1e-5)
            assert net.value(choice) == pytest.approx(net.rank(board, dice)[0][1], abs=1e-5)
    stuck = bg.Board({"bar": 1}, {6: 2})
    assert net.choose(stuck, (6, 6)) is stuck and net.rank(stuck, (6, 6)) == []


def test_looking_ahead_is_the_average_of_the_best_replies(net, game):
    for after in (game[5], game[-2]):
        replies = [net.value(net.choose(after.turned(), dice)) for dice in ROLLS]
        assert bg.LookAhead(net).value(after) == pytest.approx(-np.mean(replies), abs=1e-5)
    thinker, boards = bg.LookAhead(net), [after.turned() for after in game[:20]]
    choices = [thinker.choose(board, (4, 3)) for board in boards]
    quick = [net.choose(board, (4, 3)) for board in boards]
    assert choices != quick
    assert all(
        thinker.value(a) >= thinker.value(b) - 1e-5 for a, b in zip(choices, quick, strict=True)
    )


def test_pubeval_is_the_sum_of_weights_times_features(game):
    rows = list(csv.DictReader((Path(bg.__file__).parent / "pubeval.csv").open()))
    assert len(rows) == 122

    def feature(after, name, point):
        n = after.mover.get(point, 0)
        return {
            "opposing_blot": after.opponent.get(25 - point) == 1,
            "own_exactly_1": n == 1,
            "own_2_or_more": n >= 2,
            "own_exactly_3": n == 3,
            "own_extra": max(0, n - 3) / 2,
            "opposing_bar": after.opponent.get("bar", 0) / 2,
            "own_off": (15 - sum(after.mover.values())) / 15,
        }[name]

    columns = set()
    for after in game[:-1]:
        columns.add(column := "contact" if rules.has_contact(after.position) else "race")
        terms = [
            float(r[column]) * feature(after, r["feature"], int(r["point"] or 0)) for r in rows
        ]
        assert bg.Pubeval().value(after) == pytest.approx(sum(terms))
    assert len(columns) == 2


def test_a_match_is_even_between_equals_and_the_same_in_python():
    even = bg.match(bg.Pubeval(), games=4000)
    assert abs(even.wins - 0.5) < 4 * even.wins_error and set(abs(even.points)) == {1, 2, 3}

    class Mine:
        def choose(self, board, dice):
            return bg.Pubeval().choose(board, dice)

    assert np.array_equal(bg.match(Mine(), games=20).points, even.points[:20])


def test_a_player_is_held_to_the_rules():
    class Cheat:
        def choose(self, board, dice):
            return bg.Board({}, {6: 15})

    with pytest.raises(ValueError, match="cannot reach"):
        bg.match(Cheat())


class Halving(bg.Player):
    def U(self, after):
        return 2 ** -int(after[0, 6])


class Pips(bg.Player):
    def U(self, after):
        total = 0
        for point in range(1, 26):
            total += point * after[0, point]
        return -total


class PipsInADict(Pips):
    def U(self, after):
        return {"pips": super().U(after)}["pips"]


def test_a_learners_player_gives_python_s_result_and_says_why_it_ran_plain():
    halving, compiled, plain = Halving(), Pips(), PipsInADict()
    assert halving.value(bg.Board()) == 0.03125
    assert "`return 2 ** -int(after[0, 6])`" in halving.why_plain and "2.0" in halving.why_plain
    assert compiled.value(bg.Board()) == plain.value(bg.Board()) == -167
    assert compiled.why_plain == "" and "makes a dict" in plain.why_plain
    quick, slow = (bg.match(player, games=3) for player in (compiled, plain))
    assert np.array_equal(quick.points, slow.points)
    assert quick.why_plain == "" and "makes a dict" in slow.why_plain
    assert "subclass bg.Player" in bg.match(lambda after: 0, games=2).why_plain


def test_a_player_s_own_state_is_changed_once_however_late_python_takes_over():
    class Counter(bg.Player):
        def __init__(self):
            self.calls, self.seen = 0, np.zeros(1)

        def U(self, after):
            self.calls += 1
            self.seen[0] += 1
            return 2 ** (5 - self.calls)

    player = Counter()
    assert [value for _, value in player.rank(bg.Board(), (3, 1))] == [
        2.0 ** (4 - i) for i in range(16)
    ]
    assert player.calls == player.seen[0] == 16 and "negative power" in player.why_plain


def test_the_package_s_own_programs_compile(net, all_compiled):
    board = bg.Board()
    for player in (net, bg.pretrained(), bg.Pubeval(), bg.LookAhead(net)):
        player.choose(board, (2, 1)), player.rank(board, (2, 1)), bg.Sample(player, 1)
        bg.match(player, games=2)
    bg.train(2)
    assert all_compiled == {"_list_plays", "make_best_move", "_fill_scores", "play_game"}


def test_the_pretrained_network_is_small_and_strong():
    assert (Path(bg.__file__).parent / "pretrained.npz").stat().st_size < 1_000_000
    assert bg.match(bg.pretrained(), games=3000).ppg > 0.45


def test_a_file_of_format_1_opens():
    network = bg.load(Path(__file__).parent / "data/network-format-1.npz")
    assert (network.hidden, network.games, network.hand_made) == (3, 200, True)
    assert network.value(bg.Board()) == pytest.approx(0.0, abs=1e-5)


def test_a_damaged_file_is_named_as_such(tmp_path, net):
    path = tmp_path / "net.npz"
    bg.save(net, path)
    whole, fields = path.read_bytes(), dict(np.load(path))
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    for damaged in (b"", whole[:-100], flipped, pickle.dumps(net), b"hello"):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="damaged"):
            bg.load(path)
    changes = [{"w": net.w[1:]}, {"w": net.w * np.nan}, {"w": np.array([net], dtype=object)}]
    for change in (*changes, {"games": -1}, {"hand_made": True}):
        np.savez(path, **fields | change)
        with pytest.raises(ValueError, match="damaged"):
            bg.load(path)
    np.savez(path, **fields | {"format": 2})
    with pytest.raises(ValueError, match="format 2"):
        bg.load(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("w.npy", bytes(20_000_000))
    with pytest.raises(ValueError, match="larger than any"):
        bg.load(path)


def test_a_failed_save_leaves_the_old_file(tmp_path, net, monkeypatch):
    path = tmp_path / "net.npz"
    bg.save(net, path)
    monkeypatch.setattr(Path, "write_bytes", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bg.save(bg.Network(), path)
    assert np.array_equal(bg.load(path).w, net.w) and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "change", [lambda w: w + np.float64(0.1), np.asfortranarray, np.sign, list]
)
def test_whatever_is_saved_loads(tmp_path, net, change):
    network = copy.deepcopy(net)
    network.w = change(network.w)
    bg.save(bg.train(2, network=network), tmp_path / "net.npz")
    loaded = bg.load(tmp_path / "net.npz")
    assert np.array_equal(loaded.w, network.w) and loaded.games == network.games


def test_a_file_with_64_bit_weights_opens(tmp_path, net):
    np.savez(tmp_path / "net.npz", format=1, w=net.w.astype(float), hand_made=False, games=7)
    assert np.array_equal(bg.load(tmp_path / "net.npz").w, net.w)


@pytest.mark.parametrize(
    ("name", "value"),
    [("w", np.full((198, 80), np.nan)), ("games", -1), ("games", None), ("hand_made", True)],
)
def test_a_network_that_would_not_load_is_not_saved(tmp_path, net, name, value):
    path, broken = tmp_path / "net.npz", bg.Network()
    bg.save(net, path)
    setattr(broken, name, value)
    with pytest.raises(ValueError, match="Nothing was saved"):
        bg.save(broken, path)
    assert np.array_equal(bg.load(path).w, net.w)
