"""A board's unsure cells stay with it, in every game."""

import copy
import pickle
from dataclasses import dataclass, replace

import pytest

import puzzlepilot
from puzzlepilot._registry import games
from puzzlepilot.game import Board, Reading
from puzzlepilot.inputs.item import item_from_reading


@pytest.fixture(params=games(), ids=lambda game: game.name)
def board(request):
    """A board with three unsure cells, as `parse --json` would hand it on."""
    dealt = request.param.simulate.deal(1)
    return puzzlepilot.parse({"board": dealt.to_dict(), "unsure": list(dealt.labels())[:3]})


def test_an_edit_clears_only_its_own_cells_doubt(board):
    labels, (first, second, third) = board.labels(), board.unsure
    assert board.edited(second, labels[second]).unsure == (first, third)
    last = list(labels)[-1]
    assert board.edited(last, labels[last]).unsure == board.unsure == (first, second, third)


def test_doubt_survives_every_kind_of_copy(board):
    copies = replace(board), copy.copy(board), copy.deepcopy(board)
    for other in (*copies, pickle.loads(pickle.dumps(board))):
        assert (other, other.unsure) == (board, board.unsure)
    assert replace(board, unsure=()).unsure == ()


def test_doubt_is_no_part_of_equality_or_of_the_board_file(board):
    same = puzzlepilot.parse(board.to_dict())
    assert (same, hash(same), same.unsure) == (board, hash(board), ())


def test_doubt_reaches_the_answer(board):
    first, *rest = board.unsure
    answer = puzzlepilot.solve(board.edited(first, board.labels()[first]))
    assert answer.unsure == answer.board.unsure == tuple(rest)
    assert answer.to_dict()["unsure"] == list(map(list, rest))
    assert pickle.loads(pickle.dumps(answer)).unsure == tuple(rest)


def test_doubt_reaches_an_answer_whose_board_a_setting_completed():
    board = replace(puzzlepilot.MinesweeperBoard(["1#", "##"]), unsure=((0, 0),))
    answer = puzzlepilot.solve(board, mines=1)
    assert (answer.board.mines, answer.unsure) == (1, ((0, 0),))


@pytest.mark.parametrize("slots", [False, True])
def test_an_outside_board_with_its_own_init_needs_no_code_for_doubt(slots):
    @dataclass(frozen=True, init=False, slots=slots)
    class Row(Board):
        text: str
        to_dict = __str__ = labels = choices = None

        def __init__(self, text):
            object.__setattr__(self, "text", text.lower())

        def edited(self, cell, label):
            return replace(self, text=self.text[: cell[1]] + label + self.text[cell[1] + 1 :])

    assert Row("AB").unsure == ()
    edited = replace(Row("AB"), unsure=((0, 0), (0, 1))).edited((0, 1), "C")
    assert (edited.text, edited.unsure) == ("ac", ((0, 0),))


@pytest.mark.parametrize("make", [dataclass, dataclass(slots=True), lambda plain: plain])
def test_an_outside_board_need_not_be_a_frozen_dataclass(make):
    @make
    class Row(Board):
        text: str
        to_dict = __str__ = labels = choices = None

        def __init__(self, text):
            self.text = text

        def edited(self, cell, label):
            return type(self)(self.text[: cell[1]] + label + self.text[cell[1] + 1 :])

    class Longer(Row):
        pass

    for kind in (Row, Longer):
        assert kind("ab").unsure == ()
        reading = Reading(kind("ab"), {}, unsure=((0, 0), (0, 1)))
        edited = item_from_reading(games()[0], None, reading, None).board.edited((0, 1), "c")
        assert (edited.text, edited.unsure) == ("ac", ((0, 0),))


def test_a_dataclass_that_is_not_frozen_keeps_doubt_out_of_equality():
    @dataclass
    class Row(Board):
        text: str
        to_dict = __str__ = labels = choices = edited = None

    doubted = replace(Row("ab", unsure=((0, 1),)), text="cd")
    assert (doubted, doubted.unsure) == (Row("cd"), ((0, 1),))
