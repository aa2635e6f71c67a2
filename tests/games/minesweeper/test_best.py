import signal

import pytest

import puzzlepilot
from puzzlepilot.games.minesweeper import MOST_EFFORT, Settings
from puzzlepilot.games.minesweeper.rules import LEVELS, Size
from puzzlepilot.games.minesweeper.simulate.field import Field
from puzzlepilot.games.minesweeper.solve import solve
from puzzlepilot.games.minesweeper.solve.guess import EFFORTS, player
from puzzlepilot.games.minesweeper.study.best import play_game


def wins(size, games, **options):
    return sum(play_game(size, seed, **options).won for seed in range(games))


@pytest.mark.parametrize("modern", [False, True])
def test_solve_shown_only_the_board_plays_the_same_games(extension, modern):
    """So the compiled game deals as `Field` does, and its player sees no hidden mine."""
    size, settings = Size(16, 12, 36), Settings(first_click="modern" if modern else "classic")
    same = 0
    for seed in range(40):
        field = Field(size, seed, modern=modern)
        while not (field.won or field.lost):
            solution = solve(field.board(), settings)
            for row, column in solution.moves:
                field.open(row * size.width + column)
            assert not (field.lost and solution.safe)
        same += (field.won, field.revealed) == play_game(size, seed, modern=modern)
    assert same >= 32  # Moves of equal worth may be taken in another order.


def test_looking_ahead_beats_the_safest_cell(extension):
    size = Size(10, 10, 21)
    assert wins(size, 2500, effort=1) > wins(size, 2500, effort=0)


def test_expert_is_won_about_as_often_as_the_manual_says(extension):
    assert 0.36 < wins(LEVELS["expert"], 600, effort=1) / 600 < 0.47


@pytest.mark.parametrize("effort", range(MOST_EFFORT + 1))
def test_odd_boards_at_every_effort(either_solver, effort):
    """The compiled game raises an error if a cell that it proved safe holds a mine."""
    for size in (Size(1, 1, 0), Size(1, 9, 3), Size(2, 2, 3), Size(5, 5, 24), Size(10, 19, 71)):
        for seed in range(4):
            won, revealed = play_game(size, seed, modern=bool(seed % 2), effort=effort)
            assert won == (revealed == size.width * size.height - size.mines)


def test_a_large_board_is_played(extension):
    assert play_game(Size(100, 100, 1500), 1, modern=True, jokers=100).won


def test_jokers_help_and_enough_of_them_always_win(either_solver):
    size = Size(9, 9, 20)
    assert wins(size, 60) < wins(size, 60, jokers=2) < wins(size, 60, jokers=81) == 60


def test_the_kernel_refuses_what_it_cannot_play(extension):
    for size, start in (((0, 3, 0), 0), ((3, 3, 9), 0), ((3, 3, 1), 9)):
        with pytest.raises(ValueError, match=r"range|dealt"):
            player().play(size, start, False, 1, EFFORTS[1], 0)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_long_search_gives_way_to_ctrl_c(extension):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    endless = EFFORTS[1]._replace(layouts=2**22)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            player().advise("#" * 30, 6, 7, endless)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_more_workers_give_the_same_result(extension):
    def run(workers):
        (line,) = puzzlepilot.evaluate(
            "minesweeper", agents="best", board="intermediate", games=80, seed=5, workers=workers
        )
        return line.wins, line.measures["revealed"]

    assert run(1) == run(2)
