"""The trainer of the digit reader, and the lines that it learns from."""

from random import Random

import numpy as np
import pytest

from puzzlepilot.geometry import Box
from puzzlepilot.vision.digits import recognise
from puzzlepilot.vision.network import Network
from puzzlepilot.vision.picture import Picture
from training.minesweeper_skins import counters, fonts


def test_every_generated_line_can_be_spelled():
    for seed in range(300):
        image, ink, says = counters.any_line(Random(seed))
        assert says and set(says) <= set(recognise.LABELS)
        assert Box(0, 0, *image.size).contains(ink.centre)


def test_the_shipped_weights_have_these_labels():
    assert Network.load(recognise.WEIGHTS).labels == recognise.LABELS


def test_a_few_steps_give_weights_that_the_reader_runs(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from training import digits

    monkeypatch.setattr(fonts, "require_fonts", lambda: None)
    digits.main(["--rows", "8", "--steps", "5", "--output", str(tmp_path / "weights.npy")])
    monkeypatch.setattr(recognise, "WEIGHTS", tmp_path / "weights.npy")
    image, ink, _ = counters.printed(Random(0), "Mines: 12")
    (text,) = recognise.spell(Picture(image), [ink])
    assert len(text.characters) == len(text.chances) == len(text.xs)
    assert np.isfinite(text.chances).all()
