import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from rlteach import backgammon as bg
from rlteach.backgammon import hand_made, rules
from rlteach.backgammon.board import written
from rlteach.backgammon.position_id import write_id

# GNU Backgammon and two separate generators agree on every one of these.
CASES = [json.loads(x) for x in (Path(__file__).parent / "data/legal_moves.jsonl").open()]
START = "4HPwATDgc/ABMA"


def test_legal_moves_agree_with_gnu_backgammon():
    assert len({tag for case in CASES for tag in case["tags"]}) == 17
    for case in CASES:
        board = bg.Board.from_id(case["pos"])
        assert board.id == case["pos"]
        for dice in (case["dice"], case["dice"][::-1]):
            assert sorted(x.id for x in board.legal_moves(dice)) == sorted(case["results"]), case


def test_each_listed_play_leads_to_its_result():
    for case in CASES[::10]:
        board = bg.Board.from_id(case["pos"])
        for result, steps in board.plays(case["dice"]).items():
            after = board
            for step in steps:
                after = after.moved(*step)
            assert after == result


def test_a_roll_with_very_many_moves_is_listed_whole():
    spread = bg.Board(dict.fromkeys(range(10, 25), 1), {24: 1})
    in_python = rules.afterstates(spread.position, (1, 1))
    assert len(in_python) == len(spread.legal_moves((1, 1))) > 1600


def test_moves_are_written_as_players_write_them():
    board = bg.Board({"bar": 1, 3: 1}, {3: 1})
    assert written(board, [(25, 3), (22, 6)]) == "bar/22* 22/16"
    assert written(bg.Board({3: 1}, {1: 1}), [(3, 6)], turned=True) == "22/off"


@pytest.mark.parametrize(
    ("loser", "points"),
    [({6: 14}, 1), ({"bar": 14}, 1), ({18: 15}, 2), ({6: 14, 19: 1}, 3), ({6: 14, "bar": 1}, 3)],
)
def test_gammons_and_backgammons(loser, points):
    board = bg.Board({}, loser)
    assert (board.points_won, board.turned().points_won) == (points, -points)
    assert board.turned().legal_moves((2, 1)) == []


def test_the_opening_roll_is_fair_and_never_a_double():
    rng = np.random.default_rng(0)
    rolls = Counter(rules.opening_roll(rng) for _ in range(30_000))
    assert len(rolls) == 30 and all(a != b and 850 < n < 1150 for (a, b), n in rolls.items())


@pytest.mark.parametrize(
    "text",
    [
        f"  {START}\r\n",
        f"{START}==",
        f'"{START}"',
        f"Position ID: {START}",
        f"GNU Backgammon  Position ID: {START}",
        f"{START}:cAkAAAAAAAAA",
        f"GNUbg ID: {START}:cAkAAAAAAAAA",
        f"Position ID: {START} Match ID: cAkAAAAAAAAA",
        f" GNU Backgammon  Position ID: {START}\r\n   Match ID   : cAkAAAAAAAAA\r\n +13-14-15-+",
        f"{START}\nMatch ID   : cAkAAAAAAAAA",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10\n\nX:Player 1   O:Player 2",
        "-b----E-C---eE---c-e----B-:0:0:-1:52:0:0:0:0:10",
        f"\ufeff{START}\u00a0",
    ],
)
def test_an_id_is_read_as_people_paste_it(text):
    assert bg.Board.from_id(text) == bg.Board()


def test_an_xgid_says_who_is_on_roll():
    board = bg.Board({1: 3, "bar": 1}, {2: 4, "bar": 2})
    assert bg.Board.from_id("XGID=bC---------------------d-A:0:0:1:00:0:0:0:0:10") == board
    assert (
        bg.Board.from_id("XGID=bC---------------------d-A:1:-1:-1:31:0:0:0:0:10") == board.turned()
    )


def id_of(mover, opponent):
    position = np.zeros((2, 26), dtype=np.int8)
    for row, side in zip(position, (mover, opponent), strict=True):
        row[list(side)] = list(side.values())
    return write_id(position)


CLOSED = dict.fromkeys(range(1, 7), 2) | {25: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START[:-1], "has 13"),
        ("", "has 0"),
        (START.replace("/", "-"), "not '-'"),
        (START[:-1] + "B", "ends in"),
        ("/" * 13 + "w", "too many"),
        (id_of({6: 16}, {6: 1}), "mover has 16"),
        (id_of({6: 1}, {19: 1}), "point 6"),
        (id_of({}, {}), "only one can"),
        (id_of(CLOSED, CLOSED), "closed board"),
        ("XGID=-b----E-C---eE---c-e----B:0:0:1:00", "An XGID is 26"),
        ("XGID=-P------------------------:0:0:1:00", "mover has 16"),
        (None, "text of 14"),
        ("A" * 10**6, "text of 14"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_id_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        bg.Board.from_id(text)


@pytest.mark.parametrize("dice", [(1, 3), [3, 1], "3-1", "3 1", " 3,1 ", "31", 31, "(3, 1)"])
def test_dice_can_be_written_in_many_ways(dice):
    assert set(bg.Board().legal_moves(dice)) == set(bg.Board().legal_moves((3, 1)))


@pytest.mark.parametrize("dice", [(0, 1), (7, 1), (3,), (3, 1, 1), "311", "ab", None, (2.5, 1)])
def test_bad_dice_are_refused(dice):
    with pytest.raises(ValueError, match=r"die|dice"):
        bg.Board().legal_moves(dice)


def test_the_hand_made_shot_counts_are_the_textbook_ones():
    # The rolls out of 36 that hit a blot 1, 2, 3, ... points away on an open board.
    shots = [11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3]
    for distance, expected in enumerate(shots, 1):
        board = bg.Board({20: 1}, {5 + distance: 1})
        assert hand_made.threats(board.position, rules.MOVER)[0] == expected
    shut_out = bg.Board({"bar": 1, 10: 1}, dict.fromkeys(range(1, 7), 2) | {16: 1})
    assert hand_made.threats(shut_out.position, rules.MOVER) == (0, 0, 36, 6)
