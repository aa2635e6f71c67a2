import random
from itertools import combinations

import pytest

import puzzlepilot
from puzzlepilot.errors import InputError
from puzzlepilot.games.minesweeper.rules import Size
from puzzlepilot.games.minesweeper.simulate import field
from puzzlepilot.games.minesweeper.simulate.field import Field
from puzzlepilot.games.minesweeper.study import agents
from puzzlepilot.games.minesweeper.study.agent_view import AgentView, play
from puzzlepilot.games.minesweeper.study.backtrack import count_solutions

STUDY_AGENTS = ["random", "simple", "greedy", "constraints", "simple-constraints"]


@pytest.fixture
def position(monkeypatch):
    """A game from rows of `*` (a mine), `o` (open already) and `.` (safe, covered)."""

    def make(*rows, jokers=0, seed=0):
        text = "".join(rows)
        mines = {square for square, symbol in enumerate(text) if symbol == "*"}
        monkeypatch.setattr(field, "deal", lambda *_: mines)
        hidden = Field(Size(len(rows[0]), len(rows), len(mines)), 0)
        game = AgentView(hidden, jokers, random.Random(seed))
        for square, symbol in enumerate(text):
            if symbol == "o":
                game.open(square)
        return game

    return make


def positions(size, count):
    """Every turn of some games of the greedy agent."""
    for seed in range(count):
        game = AgentView(Field(size, seed), 3, random.Random(seed))
        agents.greedy(game)
        while not game.over:
            yield game
            agents.greedy(game)


def clues_of(game):
    return [(sorted(clue.covered), clue.mines) for clue in game.clues.values()]


def test_the_clues_always_agree_with_the_board():
    seen = 0
    for game in positions(Size(9, 7, 13), 30):
        symbols = "".join(game.board().rows)
        assert game.covered == {square for square, symbol in enumerate(symbols) if symbol == "#"}
        assert game.mines_left == 13 - symbols.count("F")
        expected = {
            square: (covered, int(symbols[square]) - sum(symbols[n] == "F" for n in around))
            for square, around in enumerate(game.neighbours)
            if symbols[square].isdigit() and (covered := game.covered & set(around))
        }
        assert {s: (clue.covered, clue.mines) for s, clue in game.clues.items()} == expected
        seen += 1
    assert seen > 100


def test_the_two_rules_mark_and_then_open(position):
    game = position("o*o..*.")
    assert agents.two_rules(game)
    assert game.board().rows[0] == "1F101F#"


def test_only_the_constraint_agents_solve_one_two_one(position):
    rows = ("ooo", "*.*")
    assert not agents.two_rules(position(*rows))
    for agent in (agents.constraints, agents.simple_constraints):
        game = position(*rows)
        agent(game)
        assert list(game.board().rows) == ["121", "F2F"]


def test_greedy_gives_a_square_its_worst_clue_and_the_unknown_a_half(position):
    # The 1 in the corner gives 1/3 to its neighbours, which beats the 1/2 of the far squares.
    for seed in range(10):
        game = position("o...", ".*..", "...*", jokers=1, seed=seed)
        before = set(game.covered)
        agents.greedy(game)
        assert before - game.covered <= {1, 4, 5}
        assert game.jokers == 0
    # A 2 gives 2/3, which does not.
    for seed in range(10):
        game = position("o*.*", ".*..", "..**", jokers=1, seed=seed)
        agents.greedy(game)
        assert {1, 4, 5} <= game.covered


def test_a_list_that_is_cut_short_can_lose_a_game_that_looks_certain(position):
    game = position("o*.", "...", "..*")
    agents.constraints(game, limit=1)
    assert game.over and game.numbers.count(None) > 2


def test_a_joker_is_spent_instead_if_there_is_one(position):
    game = position("o*.", "...", "..*", jokers=1)
    agents.constraints(game, limit=1)
    assert (game.over, game.jokers, len(game.covered)) == (False, 0, 7)


def test_a_joker_marks_a_mine_and_the_first_click_costs_none(position):
    game = position(".*.*.", jokers=1)
    game.open(0, joker=True)
    game.open((0, 1), joker=True)
    assert (game.board().rows[0], game.jokers, game.over) == ("1F###", 0, False)
    game.open(3, joker=True)
    assert game.over


def test_marking_a_safe_square_loses(position):
    game = position("o*.*.")
    game.mark(2)
    assert game.over


@pytest.mark.parametrize("square", [-1, 5, (1, 0), (0, 5), (0, 0, 0), "a1", 1.5, None])
def test_a_square_that_is_not_there_is_refused(position, square):
    with pytest.raises(InputError, match="there is no square"):
        position("o*.*.").open(square)


def test_an_agent_that_does_nothing_is_stopped():
    with pytest.raises(InputError, match="neither opened nor marked"):
        play(lambda game: 0, Field(Size(9, 9, 30), 1), 0, random.Random())


def test_the_solution_counts_match_brute_force(either_solver):
    checked = 0
    for game in positions(Size(4, 4, 4), 40):
        clues = clues_of(game)
        frontier = {square for around, _ in clues for square in around}
        solutions = {
            frozenset(frontier.intersection(mines))
            for mines in combinations(game.covered, game.mines_left)
            if all(len(set(around).intersection(mines)) == needed for around, needed in clues)
        }
        counts = {square: sum(square in mines for mines in solutions) for square in frontier}
        found = count_solutions(clues, game.mines_left, len(game.covered), 10**6)
        assert found == (len(solutions), False, counts)
        checked += 1
    assert checked > 80


@pytest.mark.parametrize("limit", [1, 7, 100])
def test_the_kernel_and_its_twin_stop_at_the_same_solution(extension, monkeypatch, limit):
    cases = [
        (clues_of(game), game.mines_left, len(game.covered), limit)
        for game in positions(Size(12, 12, 30), 8)
    ]
    compiled = [count_solutions(*case) for case in cases]
    monkeypatch.setenv("PUZZLEPILOT_NO_EXTENSION", "1")
    assert [count_solutions(*case) for case in cases] == compiled
    assert any(found.cut_short for found in compiled)


def test_the_agents_rank_as_expected_and_jokers_help(extension):
    results = puzzlepilot.evaluate(
        "minesweeper", STUDY_AGENTS, board="9x9/14", jokers=[0, 0.05], games=150, workers=1
    )
    plain, helped = ({r.agent: r.wins for r in half} for half in (results[:5], results[5:]))
    assert plain["random"] == 0 < plain["simple"] < plain["constraints"]
    assert all(helped[agent] > plain[agent] for agent in STUDY_AGENTS[1:])


@pytest.mark.parametrize("board", ["1x1/0", "2x1/1", "3x3/8", "1x9/2", "4x4/0"])
def test_every_agent_finishes_an_odd_board(board):
    results = puzzlepilot.evaluate(
        "minesweeper",
        STUDY_AGENTS,
        board=board,
        first_click="classic,modern",
        jokers=1,
        games=3,
        workers=1,
    )
    assert {result.wins for result in results if result.agent in ("random", "simple")} == {3}
