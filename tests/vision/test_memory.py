from pathlib import Path

import numpy as np
import pytest

from puzzlepilot import InputError
from puzzlepilot.vision.memory import Examples, Memory, model_path, save_model

TILES = np.stack([np.full((2, 2, 3), level, np.uint8) for level in (10, 200)])


def memory():
    return Memory("toy", "cells", lambda tiles: tiles.mean(axis=(1, 2)).astype(np.float32), 5)


def store(**arrays):
    model_path("toy").parent.mkdir(parents=True)
    np.savez(model_path("toy"), **arrays)


def test_only_tiles_like_the_taught_ones_are_recalled():
    taught = memory()
    assert taught.recall(TILES) == [None, None]
    save_model("toy", {"cells": Examples(TILES, ["dark", "light"])})
    assert taught.recall(np.concatenate([TILES + 1, TILES + 30])) == ["dark", "light", None, None]


def test_format_1_still_opens():
    store(**{"format": 1, "cells.tiles": TILES, "cells.labels": np.array(["dark", "light"])})
    assert memory().recall(TILES) == ["dark", "light"]


def test_a_later_format_asks_for_an_upgrade():
    store(format=2)
    with pytest.raises(InputError, match="format 2; upgrade"):
        memory().recall(TILES)


def test_a_model_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "sprung",)

    store(**{"format": 1, "cells.tiles": np.array([Trap()]), "cells.labels": np.array(["a"])})
    with pytest.raises(InputError, match="is damaged; run 'puzzlepilot train toy'"):
        memory().recall(TILES)
    assert not (tmp_path / "sprung").exists()
