from puzzlepilot import MinesweeperBoard
from puzzlepilot.game import Reading
from puzzlepilot.games.minesweeper import Settings
from puzzlepilot.games.minesweeper.controls import player


def keys_tried(playing, times):
    won = Reading(MinesweeperBoard(["F1"], 1), {})
    return [playing.restart(won).actions[0].key for _ in range(times)]


def test_a_key_that_started_a_game_gets_a_second_try():
    first = player(Settings())
    assert keys_tried(first, 2) == ["f2", "n"]
    assert keys_tried(first.successor(), 4) == ["n", "n", "ctrl+r", "f2"]
