import json
import sys

import pytest

from puzzlepilot.games.sigmar.draw import artwork
from puzzlepilot.games.sigmar.read import classify, locate
from puzzlepilot.games.sigmar.read.detection import Detection
from puzzlepilot.games.sigmar.rules import KINDS, marbles_of
from puzzlepilot.games.sigmar.simulate import deal
from puzzlepilot.vision.network import Network
from puzzlepilot.vision.picture import Picture


def test_a_short_run_writes_weights_that_the_reader_uses(tmp_path, monkeypatch, capsys):
    pytest.importorskip("torch")
    from training import sigmar

    board = deal(7)
    image, layout = artwork.render(board)
    image.save(tmp_path / "shot.png", compress_level=1)
    (tmp_path / "shot.json").write_text(json.dumps(board.to_dict()))
    cell, kind = next(iter(marbles_of(board).items()))
    (tmp_path / kind).mkdir()
    image.crop(layout[cell].whole_pixels(image.size)).save(tmp_path / kind / "marble.png")

    weights = tmp_path / "marbles.npy"
    monkeypatch.setattr(sys, "argv", ["sigmar", str(tmp_path), "-o", str(weights), "--steps", "20"])
    sigmar.main()
    assert "left out" not in capsys.readouterr().err

    assert Network.load(weights).labels == classify.OUTPUTS
    picture = Picture(image)
    kinds = Detection.of(picture, locate.find_axes(picture), weights).predictions.kinds
    right = kinds.argmax(1) == [KINDS.index(kind) for kind in board.labels().values()]
    assert right.mean() > 2 / len(KINDS), "twenty steps are enough to beat chance"
