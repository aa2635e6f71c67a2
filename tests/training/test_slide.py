"""The sliding-square trainer, run for a few steps."""

import numpy as np
import pytest

from puzzlepilot.games.slide.draw import render
from puzzlepilot.games.slide.formats import from_text
from puzzlepilot.games.slide.read import classify
from puzzlepilot.vision.network import Network
from puzzlepilot.vision.picture import Picture
from training.slide_samples import samples


def test_the_trainer_writes_weights_that_the_reader_runs(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from training.slide import train

    path = tmp_path / "squares.npy"
    train(samples(range(4)), steps=3, path=path)
    assert Network.load(path).labels == Network.load(classify.WEIGHTS).labels

    image, layout = render(from_text("P - < G\n"))
    shipped = classify.classify_boxes(Picture(image), list(layout.values()))
    monkeypatch.setattr(classify, "WEIGHTS", path)
    trained = classify.classify_boxes(Picture(image), list(layout.values()))
    for old, new in zip(shipped, trained, strict=True):
        assert sum(new.symbols.values()) == pytest.approx(1, abs=1e-4)
        assert np.isfinite(new.antennas).all() and new.symbols != old.symbols
