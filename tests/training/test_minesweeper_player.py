"""The self-play trainer of Minesweeper's networks, run for a few steps."""

import shutil

import numpy as np
import pytest

from puzzlepilot.games.minesweeper.rules import LEVELS
from puzzlepilot.games.minesweeper.solve import guess
from puzzlepilot.games.minesweeper.study.best import play_game
from training import minesweeper_selfplay as selfplay


@pytest.fixture
def trainer(tmp_path, monkeypatch):
    """The trainer cut down to two short rounds, with its C++ built quickly in `tmp_path`."""
    pytest.importorskip("torch")
    if not shutil.which("g++"):
        pytest.skip("self-play is built with g++")
    from training import minesweeper_player

    monkeypatch.setattr(selfplay, "LIBRARY", tmp_path / "selfplay.so")
    monkeypatch.setattr(selfplay, "OPTIMISATION", ("-O0",))
    short = {"ROUNDS": (15, 15), "SHORTLIST_GAMES": 10, "SHORTLIST_STEPS": 20, "ROWS_PER_STEP": 3}
    for name, value in short.items():
        monkeypatch.setattr(minesweeper_player, name, value)
    yield minesweeper_player
    selfplay._library.cache_clear()
    guess.compiled_player.cache_clear()


def test_a_short_run_writes_weights_that_the_player_can_use(
    extension, trainer, tmp_path, monkeypatch
):
    output = tmp_path / "networks.bin"
    trainer.main(["-o", str(output)])
    weights = np.fromfile(output, "<f4")
    assert weights.nbytes == guess.WEIGHTS.stat().st_size and np.isfinite(weights).all()
    # The position network ends in 32 weights that start at zero, and a bias.
    assert weights[-33:-1].any()

    monkeypatch.setattr(guess, "WEIGHTS", output)
    guess.compiled_player.cache_clear()
    assert sum(play_game(LEVELS["beginner"], seed).won for seed in range(100)) > 75
