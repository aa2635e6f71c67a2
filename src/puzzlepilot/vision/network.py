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
_MOST_UNFOLDED = 100_000
"""Values unfolded at a time from one large picture, for the same reasons."""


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
        return Network(load_arrays(path))

    def __call__(self, inputs: Floats) -> Floats:
        """Scores, one column a label, for inputs shaped (count, height, width, channels)."""
        if not len(inputs):
            return np.zeros((0, len(self.labels)), np.float32)
        batches = range(0, len(inputs), _BATCH)
        return np.concatenate([self._run(inputs[start : start + _BATCH]) for start in batches])

    def with_embeddings(self, inputs: Floats) -> tuple[Floats, Floats]:
        """What the last layer is given for each input, and the scores that it makes of that."""
        last, batches = len(self._layers) - 1, range(0, len(inputs), _BATCH)
        parts = [self._run(inputs[start : start + _BATCH], slice(last)) for start in batches]
        embeddings = np.concatenate(parts)
        return embeddings, self._run(embeddings, slice(last, None))

    def _run(self, values: Floats, layers: slice = slice(None)) -> Floats:
        for index, (kind, *numbers) in list(enumerate(self._layers))[layers]:
            if kind == "conv":
                values = convolve(values, self._weights[f"w{index}"], *map(int, numbers))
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


def load_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """The arrays of a weights file, by name."""
    try:
        stored = np.load(path, allow_pickle=False)
    except (OSError, ValueError):
        raise SetupError(f"cannot load {path}; install puzzlepilot again") from None
    return {name: stored[name] for name in stored.dtype.names}


def softmax(scores: Floats) -> Floats:
    """Scores to probabilities, along the last axis."""
    powers: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers


def convolve(values: Floats, kernel: Floats, stride: int, pad: int) -> Floats:
    """Pictures (count, height, width, in) under a kernel (height, width, in, out)."""
    height, width, channels, outputs = kernel.shape
    count, rows, columns, _ = values.shape
    if pad:
        padded = np.zeros((count, rows + 2 * pad, columns + 2 * pad, channels), values.dtype)
        padded[:, pad:-pad, pad:-pad] = values
        values = padded
    lines = np.ascontiguousarray(values).reshape(*values.shape[:2], -1)
    windows = sliding_window_view(lines, (height, width * channels), axis=(1, 2))
    windows, matrix = windows[:, ::stride, :: stride * channels], kernel.reshape(-1, outputs)
    result = np.empty((*windows.shape[:3], outputs), np.result_type(values, kernel))
    band = max(1, _MOST_UNFOLDED // windows[0, 0].size) if count == 1 else windows.shape[1]
    for top in range(0, windows.shape[1], band):
        patches = windows[:, top : top + band].reshape(-1, len(matrix))
        np.matmul(patches, matrix, out=result[:, top : top + band].reshape(-1, outputs))
    return result
