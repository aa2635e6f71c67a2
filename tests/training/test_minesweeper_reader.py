"""The three trainers of Minesweeper's reader, for a few steps, and the scenes that they use."""

from random import Random

import numpy as np
import pytest

from puzzlepilot.games.minesweeper.read import classify, locate
from puzzlepilot.games.minesweeper.read.deduction import deduce
from puzzlepilot.vision.network import Network
from training.minesweeper_skins.positions import any_position
from training.minesweeper_skins.scenes import real_screenshots


def test_dealt_positions_obey_the_rules_and_show_every_symbol():
    positions = [any_position(Random(seed), 9, 12) for seed in range(200)]
    for position in positions:
        assert not deduce(np.reshape(position.symbols, (9, 12))).conflicts.any()
    assert {symbol for one in positions for symbol in one.symbols} == set(classify.SYMBOLS)


def test_the_scoring_folder_is_never_trained_on():
    with pytest.raises(SystemExit, match="only for scoring"):
        real_screenshots("screens,wild-test")


def train(module, path):
    module.main(["--scenes=12", "--steps=3", "--real=", "--any-fonts", f"--output={path}"])
    return path


def test_the_lattice_trainer(tmp_path):
    pytest.importorskip("torch")
    from training import minesweeper_lattice

    network = Network.load(train(minesweeper_lattice, tmp_path / "lattice.npy"))
    answers = network(locate.edges(np.eye(64, dtype=np.uint8) * 99)[None])
    assert answers.shape == (1, 8, 8, len(locate.OUTPUTS)) and np.isfinite(answers).all()


def test_the_board_network_runs_in_numpy_as_it_was_trained(tmp_path):
    torch = pytest.importorskip("torch")
    from training import minesweeper_board, minesweeper_cells

    cells = train(minesweeper_cells, tmp_path / "cells.npy")
    assert train(minesweeper_board, tmp_path / "board.npy").exists()
    examples = [minesweeper_board.example_of(seed, [], cells) for seed in range(4)]
    model = minesweeper_board.fit(examples, 3)
    model.save(tmp_path / "again.npy")

    parts, members, visible, _, shape, marked = examples[0]
    described = classify.Described(*(part.astype(np.float32) for part in parts))
    nothing = np.zeros((len(members), len(classify.SYMBOLS)))
    given = classify.inputs(described.features[members], visible, nothing, marked)
    ours = classify.name_cells(described, members, given, shape[1], tmp_path / "again.npy")
    alike, nearest = classify.likeness(described, members, np.arange(len(members)))
    batch = np.hstack([given, nearest[members]]).reshape(1, *shape, -1), alike[None][:, :, members]
    theirs = model(*map(torch.from_numpy, batch), torch.ones(1, *shape, 1)).detach().numpy()
    assert ours == pytest.approx(theirs.reshape(ours.shape), abs=0.02)
