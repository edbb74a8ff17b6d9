import ast
import re

import numpy as np
import pytest

import rlteach as rl
from rlteach.worlds.maps import read_map

CLEAN = [[".", ".", ".", 1], [".", "#", ".", -1], ["S", ".", ".", "."]]
SPELLINGS = {
    "spaces": "\n   . . . +1\n\n   .  #  .  -1  \n   S . . .\n",
    "compact": "...+1\n.#.-1\nS...",
    "compact, unsigned": "...1\n.#.-1\ns...",
    "tabs": ".\t.\t.\t1\r\n.\t#\t.\t-1\r\nS\t.\t.\t.\r\n",
    "indented with tabs": "\t\t. . . +1\n\t\t. # . -1\n\t\tS . . .",
    "tabs and spaces": ".\t. . +1\n. #\t\t. -1\nS .\t.\t.",
    "commas": "., ., ., +1,\n., #, ., -1,\nS, ., ., .,\n,,,,",
    "quoted": '\ufeff".",".",".","1"\n".","#",".","-1"\n"S",".",".","."',
    "semicolons, decimal commas": ".;.;.;1,0\n.;#;.;-1,00\nS;.;.;.",
    "spaces, decimal commas": ". . . 1,0\n. # . -1,0\nS . . .",
    "empty margin": ";;;;\n;.;.;.;1\n;.;#;.;-1\n;S;.;.;.",
    "markdown": "```\n| . | . | . | +1 |\n|--|--|--|:-:|\n|.|#|.|-1|\n| S | . | . | . |\n```",
    "ruled": "+-+-+-+--+\n|.|.|.|+1|\n+-+-+-+--+\n|.|#|.|-1|\n|S|.|.|. |",
    "slide": "…\u00a0+ 1\n· █ · \u22121\nＳ · · ·",
    "rows": ["...+1", ".#.-1", "S..."],
    "cells": CLEAN,
    "array": np.array(CLEAN, dtype=object),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_ordinary_spelling_gives_the_same_map(spelling):
    assert read_map(SPELLINGS[spelling]) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (". . +1\n. .\nS . .", "ragged: row 2 from the top has 2 cells"),
        (". . +1\nS x .", "Row 2 from the top, column 2: 'x' is not a kind of cell"),
        (".\t.\t1\nS\t\t.", "Row 2 from the top, column 2: the cell is empty"),
        (".,,1\nS,,.", "Row 1 from the top, column 2: the cell is empty"),
        ("S..10", "Row 1 from the top, column 4: '10' could be one exit or several"),
        ("S . 1,000", "could be 1000 or 1.000"),
        ("1 2 3\nS . +1", "could be labels or exits"),
        ("3 . +1\n2 . .\n1 S .", "could be labels or exits"),
        ("S . nan", "not a kind of cell"),
        ("S . 1e999", "finite"),
        (" \n ", "empty"),
        ("# +1", "nowhere to stand"),
        (". C +1", "needs an S"),
        (None, "text, or a list of rows"),
        ("S" + "." * 100_000, "limit is 100,000 cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_map_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        rl.GridWorld(text)


def drawn(source, legend=None):
    return "/".join(" ".join(map(str, row)) for row in read_map(source, legend))


BLANKS = {" ": "."}


@pytest.mark.parametrize(
    ("source", "legend", "meant"),
    [
        ([[" ", " ", " "], [2, "S", 5]], None, ". . ./2.0 S 5.0"),
        ([[" ", " ", 1], ["S", "#", -1]], None, ". . 1.0/S # -1.0"),
        ("S _ 1\n# # #", None, "S . 1.0/# # #"),
        ([["S", ".", 1], [None] * 3], None, "S . 1.0/# # #"),
        (["SFG", "HHH"], None, "S . 1.0/0.0 0.0 0.0"),
        ("\n  ####\n  #S1#\n  #  #\n  ####\n  ", None, "# # # #/# S 1.0 #/# . . #/# # # #"),
        ("S  #\n # 1", BLANKS, "S . . #/. # . 1.0"),
        ("\n    S#\n\n     G\n    ", BLANKS | {"G": 5}, "S #/. ./. 5.0"),
        (["   ", "S#1"], BLANKS, ". . ./S # 1.0"),
        (",,\n2,S,", BLANKS, ". . ./2.0 S ."),
        ("| | |\n|S|1|", BLANKS, ". ./S 1.0"),
        ("| | |\n|--|--|\n|S|1|", None, "S 1.0"),
        ("S . .\n- - -\n. . +1", {"-": "#"}, "S . ./# # #/. . 1.0"),
        ("+-+\n|S1\n+ +", dict.fromkeys("+-|", "#") | BLANKS, "# # #/# S 1.0/# . #"),
        ("S01\n010\n00B", {"0": ".", "1": "#", "B": "+5"}, "S . #/. # ./. . 5.0"),
        (np.array([[0.0, 1], [0, 9]]), {0: "floor", 1: "wall"}, ". #/. 9.0"),
        ("S g G", {"g": 1, "G": "10"}, "S 1.0 10.0"),
        ("s x g", {"X": "#", "G": "−1"}, "S # -1.0"),
        ("🙂⬜🍰", {"🙂": "S", "⬜": ".", "🍰": 3}, "S . 3.0"),
        ("S -1 -1", {"-1": "-1"}, "S -1.0 -1.0"),
        ("-9 -9 -9\n 1  S 10", None, "-9.0 -9.0 -9.0/1.0 S 10.0"),
    ],
)
def test_a_map_from_elsewhere_is_read_as_meant(source, legend, meant):
    assert drawn(source, legend) == meant


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        ("S  #\n # 1", "S . . #/. # . 1.0"),
        ("S #\n  1\n## ", "S . #/. . 1.0/# # ."),
        ("#S  1#", "# S . . 1.0 #"),
        (",,\n2,S,5", ". . ./2.0 S 5.0"),
        ("S . .\n- - -\n. . +1", "S . ./. . ./. . 1.0"),
        ("S..\n---\n..1", "S . ./. . ./. . 1.0"),
        ("S . X\n. . G", "S . #/. . 1.0"),
        ([["S", 1, 0], [0, 1, 0], [0, 0, 0]], "S # ./. # ./. . ."),
        ("0010\n0110", ". . # ./. # # ."),
        ("+-+\n|S|\n+ +", "# # #/# S #/# . #"),
        ("S010", "S . # ."),
        ([["S", -1, -1, 10]], "S Floor(reward=-1.0) Floor(reward=-1.0) 10.0"),
    ],
)
def test_an_ambiguous_map_is_refused_with_a_legend_that_works(source, meant):
    with pytest.raises(ValueError, match="legend=") as refusal:
        rl.GridWorld(source)
    legend = ast.literal_eval(re.search(r"legend=({.*?})", str(refusal.value))[1])
    assert drawn(source, legend) == meant


def test_a_grid_of_rewards_is_the_4x3_world(world):
    rewards = [[-0.04, -0.04, -0.04, +1], [-0.04, None, -0.04, -1], [-0.04] * 4]
    theirs = rl.GridWorld(rewards, step_reward=5, legend={-0.04: "floor -0.04"})
    assert rl.solve(theirs).utilities == rl.solve(world).utilities


def test_floor_with_its_own_reward_pays_it_in_place_of_the_step_reward():
    world = rl.GridWorld("S M . +10", step_reward=-1, slip=0, legend={"M": "floor -3"})
    assert rl.solve(world).utilities[1, 1] == -1 - 3 - 1 + 10


def test_frozen_lake_s_letters_give_its_utilities():
    ours = rl.GridWorld(["SFFF", "FHFH", "FFFH", "HFFG"], step_reward=0, slip=2 / 3)
    assert rl.solve(ours).utilities[1, 4] == pytest.approx(14 / 17)
