"""A small convolutional network, run in numpy. `training/` fits the ones that we ship.

A weights file is an `.npy` of one record, whose fields are plain arrays: that loads in a tenth of
the time of an `.npz`. `labels` names the outputs, and `layers` lists the steps in order:

    conv STRIDE PAD   with `wN` (height, width, in, out) and `bN`, N being the step's index
    dense             with `wN` (in, out) and `bN`
    relu, pool (2x2 maximum), mean (over the picture), flatten
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from puzzlepilot.errors import SetupError
from puzzlepilot.vision.picture import Floats

_BATCH = 32
"""Inputs per pass. It bounds memory, and keeps the unfolded patches in the cache."""


class Network:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.labels: tuple[str, ...] = tuple(arrays["labels"].tolist())
        self._layers: list[list[str]] = [line.split() for line in arrays["layers"].tolist()]
        self._weights = {
            name: arrays[name].astype(np.float32) for name in arrays if name[0] in "wb"
        }

    @staticmethod
    @cache
    def load(path: Path) -> Network:
        try:
            stored = np.load(path, allow_pickle=False)
        except (OSError, ValueError):
            raise SetupError(f"cannot load {path}; install puzzlepilot again") from None
        return Network({name: stored[name] for name in stored.dtype.names})

    def __call__(self, inputs: Floats) -> Floats:
        """Scores, one column a label, for inputs shaped (count, height, width, channels)."""
        if not len(inputs):
            return np.zeros((0, len(self.labels)), np.float32)
        batches = range(0, len(inputs), _BATCH)
        return np.concatenate([self._run(inputs[start : start + _BATCH]) for start in batches])

    def _run(self, values: Floats) -> Floats:
        for index, (kind, *numbers) in enumerate(self._layers):
            if kind == "conv":
                values = _convolve(values, self._weights[f"w{index}"], *map(int, numbers))
                values += self._weights[f"b{index}"]
            elif kind == "dense":
                values = values @ self._weights[f"w{index}"] + self._weights[f"b{index}"]
            elif kind == "relu":
                np.maximum(values, 0, out=values)  # Always a layer's own result, never the input.
            elif kind == "pool":
                values = np.maximum(values[:, 0:-1:2], values[:, 1::2])
                values = np.maximum(values[:, :, 0:-1:2], values[:, :, 1::2])
            elif kind == "mean":
                values = values.mean(axis=(1, 2))
            else:
                values = values.reshape(len(values), -1)
        return values


def softmax(scores: Floats) -> Floats:
    """Scores to probabilities, along the last axis."""
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def _convolve(values: Floats, kernel: Floats, stride: int, pad: int) -> Floats:
    height, width, _, outputs = kernel.shape
    if pad:
        values = np.pad(values, ((0, 0), (pad, pad), (pad, pad), (0, 0)))
    windows = sliding_window_view(values, (height, width), axis=(1, 2))[:, ::stride, ::stride]
    patches = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, kernel.size // outputs)
    result: Floats = patches @ kernel.reshape(-1, outputs)
    return result.reshape(*windows.shape[:3], outputs)
