"""The rules, the search and the dealer."""

import random
from collections import deque
from itertools import product

import pytest

import puzzlepilot
from puzzlepilot.games.slide import Settings
from puzzlepilot.games.slide.formats import from_dict, from_text
from puzzlepilot.games.slide.rules import SIDES, Maze, SlideBoard, Square
from puzzlepilot.games.slide.simulate.dealer import deal
from puzzlepilot.games.slide.solve import solve
from tests.support.slide import corpus_puzzles, plain_search


def solved(grid, **settings):
    return solve(from_text(grid.replace("/", "\n")), Settings(**settings))


def replayed(board, moves, solid_locks=False):
    """The types of the squares on which the moves end."""
    maze, labels, ends = Maze(board, solid_locks), board.labels(), []
    state = maze.start
    for move in moves:
        slide = maze.slide(state, move)
        state = slide.end, slide.opened
        ends.append(labels.get(slide.end))
    return ends


def test_every_corpus_puzzle_gets_a_route_of_the_known_length(corpus):
    assert len(corpus_puzzles()) == 60
    for entry in corpus_puzzles():
        board = from_dict(entry)
        solution = solve(board, Settings())
        if entry["shortest"] is None:
            assert solution.status == "unsolvable", entry["id"]
            continue
        assert len(solution.moves) == entry["shortest"], entry["id"]
        for moves in (solution.moves, entry["moves"]):
            assert replayed(board, moves).index("goal") == len(moves) - 1, entry["id"]


@pytest.mark.parametrize(
    ("grid", "moves"),
    [
        pytest.param("P - . - G", "right right", id="a move ends on the first square"),
        pytest.param("P - / - G", None, id="flying off is death"),
        pytest.param("P < < - G", "right", id="portals are passed through their side"),
        pytest.param("P > - G", "right right", id="another face is a landing"),
        pytest.param("P < / - G", None, id="a portal with nothing beyond"),
        pytest.param("P T1 - - / - - T1 G", "right right", id="a teleporter leaves one at rest"),
        pytest.param("P T1 T1 G", "right right", id="arriving does not trigger the partner"),
        pytest.param("P K1 L1 G", "right right", id="an opened lock is empty"),
        pytest.param("P L1 - / - G - / - - K1", "right down", id="a closed lock is a landing"),
        pytest.param("P K1 L1 / - - G", None, id="a key destroys a turning point"),
    ],
)
def test_rule(grid, moves):
    solution = solved(grid)
    assert solution.status == ("ok" if moves else "unsolvable")
    assert list(solution.moves) == (moves or "").split()


@pytest.mark.parametrize(
    ("grid", "usual", "solid"),
    [
        ("P L1 G / K1 - -", 2, 3),
        ("P - - L1 / - - G -", None, 2),
        ("P - L1 / - - G", 2, None),
    ],
)
def test_both_readings_of_a_closed_lock(grid, usual, solid):
    assert (len(solved(grid).moves) or None) == usual
    assert (len(solved(grid, solid_locks=True).moves) or None) == solid


def random_board(seed):
    rng = random.Random(seed)
    pieces = [("player",), ("goal",), *[("normal",)] * rng.randint(0, 6)]
    pieces += [("portal", rng.choice(SIDES)) for _ in range(3)] + [("teleporter", None, 1)] * 2
    pieces += [(kind, None, link) for link in range(4) for kind in ("key", "lock")]
    cells = rng.sample(list(product(range(9), range(9))), len(pieces))
    return SlideBoard([Square(cell, *piece) for cell, piece in zip(cells, pieces, strict=True)])


def distances(maze):
    """Moves to every place, by trying every state."""
    moves, queue, found = {maze.start: 0}, deque([maze.start]), {}
    while queue:
        state = queue.popleft()
        found.setdefault(state[0], moves[state])
        for slide in maze.slides(state):
            if (after := (slide.end, slide.opened)) not in moves:
                moves[after] = moves[state] + 1
                queue.append(after)
    return found


@pytest.mark.parametrize("solid_locks", [False, True])
def test_the_bounded_search_agrees_with_trying_everything(solid_locks):
    statuses = set()
    for board in map(random_board, range(300)):
        maze, solution = Maze(board, solid_locks), solve(board, Settings(solid_locks))
        found, (goal,) = distances(maze), maze.goals
        assert (len(solution.moves) or None) == found.get(goal)
        assert solid_locks or plain_search(board) == found.get(goal)
        if solution.status == "unsolvable":
            assert set(solution.reachable) == set(found)
        statuses.add(solution.status)
    assert statuses == {"ok", "unsolvable"}


def test_past_the_budget_it_is_undecided(cli):
    outcome = cli("solve", "-", "--json", "--max-states", 2, stdin="P.....G")
    assert (outcome.status, outcome.lines[0]["status"]) == (1, "undecided")


def test_an_unsolvable_puzzle_shows_what_can_be_reached(cli):
    grid = "P - .\n- G -\n"
    outcome = cli("solve", "-", stdin=grid)
    assert outcome.status == 1 and "P*" in outcome.out and "G*" not in outcome.out
    assert cli("solve", "-", "--json", stdin=grid).lines[0]["reachable"] == [[0, 0], [0, 2]]


def test_hints_name_teleports_and_opened_locks():
    assert [hint.text for hint in solved("P T1 - - - - / - - T1 K1 L1 G").hints()] == [
        "→ right to (0,1), teleport to (1,2)",
        "→ right to (1,3), the key opens (1,4)",
        "→ right to (1,5), the goal",
    ]


@pytest.mark.parametrize("length", [1, 2, 12, 25])
def test_a_deal_has_the_wanted_length(length):
    assert plain_search(deal(3, length)) == length


@pytest.mark.parametrize("length", [0, 61])
def test_a_length_out_of_range_is_refused(length):
    with pytest.raises(puzzlepilot.InputError, match="from 1 to 60"):
        deal(0, length)
