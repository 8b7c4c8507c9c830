"""Patterns as values: algebra, lifelib's conventions, arrays and pickles."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import lifekit
from lifekit import Pattern

GLIDER, BLOCK = Pattern("bo$2bo$3o!"), Pattern("2o$2o!")
FADE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n"


def test_operators_are_those_of_sets():
    a, b = set(GLIDER), set(BLOCK)
    assert [set(it) for it in (GLIDER + BLOCK, GLIDER | BLOCK, GLIDER & BLOCK)] == [a | b, a | b, a & b]
    assert [set(GLIDER - BLOCK), set(GLIDER ^ BLOCK)] == [a - b, a ^ b]
    assert GLIDER & BLOCK < BLOCK <= BLOCK
    assert not GLIDER >= BLOCK
    assert not GLIDER - GLIDER
    assert sum([GLIDER, BLOCK], Pattern()) == GLIDER + BLOCK


def test_equality_goes_by_cells_rule_and_future_but_not_by_notes():
    assert len({GLIDER(1, 1), GLIDER[4], Pattern("glider")(1, 1), GLIDER[8][-4]}) == 1
    assert Pattern(GLIDER, "HighLife") != GLIDER
    assert GLIDER != "bo$2bo$3o!"
    dot = Pattern("o!", "B018/S")
    assert (set(dot[1]), dot[1] == dot, dot[2] == dot) == (set(dot), False, True)
    with pytest.raises(lifekit.InputError, match="even and odd"):
        dot + dot[1](9, 9)
    with pytest.raises(lifekit.RuleError):
        dot + BLOCK
    assert (Pattern() + dot).rule == "B018/S"
    with pytest.raises(AttributeError):
        GLIDER.name = "Mine"


@pytest.mark.parametrize(
    ("names", "place"),
    [
        ("identity", (5, 2)),
        ("rot90 rccw", (2, -5)),
        ("rot180 flip", (-5, -2)),
        ("rot270 rcw", (-2, 5)),
        ("flip_x", (-5, 2)),
        ("flip_y", (5, -2)),
        ("transpose swap_xy", (2, 5)),
        ("swap_xy_flip", (-2, -5)),
    ],
)
def test_turns_are_about_the_origin_and_named_as_in_lifelib(names, place):
    for name in names.split():
        assert list(Pattern("o!")(5, 2)(name)) == [place]
        assert GLIDER(name, 3, 4) == GLIDER.transform(name).shift(3, 4)


def test_indexes_advance_look_and_crop():
    assert (GLIDER[-4].bounding_box, GLIDER[np.int64(8)].generation) == ([-1, -1, 3, 3], 8)
    assert (GLIDER[1, 0], GLIDER[0, 0], (2, 1) in GLIDER) == (1, 0, True)
    assert set(GLIDER[:2, 1:]) == {(0, 2), (1, 2)}
    assert (GLIDER[:, :], GLIDER[2:1, :], GLIDER[-(2**70) : 2**70, :]) == (GLIDER, Pattern(), GLIDER)
    assert GLIDER[np.array([[1, 0], [9, 9]])].tolist() == [1, 0]
    assert Pattern("gosper")[2**60].population > 2**57


def test_matching_and_stamping_undo_each_other():
    places = Pattern.from_coords([(0, 0), (7, 1)])
    field = places.convolve(BLOCK) + Pattern("3o$3o!")(20, 0)
    assert field.match(BLOCK, halo="3o$3o$3o!") == places
    assert field.match("2o$2o!").population == 4
    assert [it.population for it in field.components()] == [4, 6, 4]
    assert len(field.components(Pattern.from_coords([(6, 0), (1, 0), (0, 1)]))) == 2
    assert GLIDER.digest() == GLIDER(4, 9).digest() != GLIDER("rcw").digest()
    assert GLIDER.octodigest() == GLIDER("rcw").octodigest() != BLOCK.octodigest()


def test_states_count_in_matches_and_subsets():
    wire, copper = Pattern("AB3C!", "WireWorld"), Pattern("5C!", "WireWorld")
    assert list(wire.match("BC!")) == list(wire.match("B!")) == [(1, 0)]
    assert wire[2:, :] < copper
    assert not wire <= copper


def test_a_board_on_a_bounded_grid_comes_back_whole():
    board = np.zeros((5, 8), int)
    board[1, 2:5] = 1
    assert (Pattern.from_numpy(board, "B3/S23:T8,5")[2].to_numpy() == board).all()


def test_arrays_go_by_row_and_then_column():
    states = np.random.default_rng(1).integers(1, 4, (70, 130)) * (np.arange(130) % 7 != 2)
    for array in (states, states.T, states[::2, ::-1], states.astype(float)):
        pattern = Pattern.from_numpy(array, "345/2/4")
        assert (pattern.to_numpy() == array).all()
        assert (pattern.coords() == np.argwhere(array)[:, ::-1]).all()
        assert Pattern.from_coords(pattern.coords(), "345/2/4", states=array[array > 0]) == pattern
    assert BLOCK.to_numpy((-1, 1, 3, 2)).tolist() == [[0, 1, 1], [0, 0, 0]]
    assert (Pattern().to_numpy().shape, Pattern().coords().shape) == ((0, 0), (0, 2))
    assert Pattern.from_numpy(np.ones((4, 6), bool), "B3/S23:T6,4").bounding_box == [-3, -2, 6, 4]
    assert Pattern.from_coords(set(GLIDER)) == GLIDER


@pytest.mark.parametrize(
    "array", [[[0.5]], [[256]], [[-1]], [[2]], [1, 0], [["1"]], [[np.nan]], [[1], [1, 1]]]
)
def test_an_array_is_never_rounded_or_wrapped(array):
    with pytest.raises(lifekit.InputError):
        Pattern.from_numpy(array)


def test_a_pickle_keeps_everything():
    Path("rules").mkdir()
    Path("rules/Fade.rule").write_text(FADE)
    Path("rules/dot.rle").write_text("x = 1, y = 1, rule = Fade\nA!")
    patterns = [
        Pattern(),
        Pattern("gosper")[7](-(2**40), 3),
        GLIDER.with_notes(name='two\nlines "', comments=["#N x"]),
        Pattern("soup:20x20", "345/2/4:T20,20")[5],
        Pattern("o!", "B0/S")[1],
        Pattern("rules/dot.rle")(1, 1),
        Pattern("gosper")[2**50],
    ]
    for pattern in patterns:
        for again in (pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern)):
            assert (again, again[1], hash(again)) == (pattern, pattern[1], hash(pattern))
            for key in ("name", "author", "comments", "generation"):
                assert getattr(again, key) == getattr(pattern, key)
    assert pickle.loads(pickle.dumps(GLIDER.identify())) == GLIDER.identify()
