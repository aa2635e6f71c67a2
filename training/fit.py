"""Fit a small network in PyTorch, and save it in the form that `vision.network` runs."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from puzzlepilot._files import replacing
from training.muon import Muon

Batch = tuple[NDArray[np.float32], NDArray[Any]]
"""Inputs shaped (count, height, width, channels), and their targets."""
Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def conv(
    inputs: int, outputs: int, size: int = 3, stride: int = 1, pad: bool = True
) -> list[nn.Module]:
    """A convolution, normalised and rectified. Padding keeps the picture's size at stride 1."""
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2 if pad else 0, bias=False)
    return [layer, nn.BatchNorm2d(outputs), nn.ReLU()]


def fit(
    build: Callable[[], nn.Sequential],
    next_batch: Callable[[], Batch],
    steps: int,
    *,
    loss: Loss = nn.functional.cross_entropy,
    rate: float = 4e-3,
    decay: float = 0.02,
    seed: int = 0,
    bfloat16: bool = False,
    muon: bool = False,
) -> nn.Sequential:
    """Train the network that `build` returns, with AdamW and a one-cycle learning rate.

    It uses one core, so that a seed gives the same weights on any machine of a kind.
    """
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    model = build().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay)
    if muon:
        optimiser = Muon(model.parameters(), rate, decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    recent = []
    for step in range(1, steps + 1):
        inputs, targets = map(torch.from_numpy, next_batch())
        with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
            scores = model(inputs.permute(0, 3, 1, 2))
        error = loss(scores.float(), targets)
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        recent.append(error.item())
        if step % max(1, steps // 10) == 0:
            print(f"step {step}/{steps}: loss {np.mean(recent):.4f}", file=sys.stderr)
            recent.clear()
    return model.eval()


def export(model: nn.Sequential, labels: Sequence[str], path: Path) -> None:
    """Save at half precision, with each normalisation folded into the layer before it."""
    layers: list[str] = []
    weights: dict[str, NDArray[Any]] = {}
    channels = 0  # Of the last convolution, until a dense layer has taken its output.
    for module in model:
        own = {
            name: value.numpy().astype(np.float64) for name, value in module.state_dict().items()
        }
        if isinstance(module, nn.Conv2d | nn.Linear):
            weight = own["weight"]
            if isinstance(module, nn.Conv2d):
                kind = f"conv {module.stride[0]} {module.padding[0]}"
                weight, channels = weight.transpose(2, 3, 1, 0), module.out_channels
            else:
                kind = "dense"
                if channels:  # PyTorch flattens channel by channel, and we pixel by pixel.
                    weight = weight.reshape(len(weight), channels, -1).transpose(0, 2, 1)
                weight, channels = weight.reshape(len(weight), -1).T, 0
            weights[f"w{len(layers)}"] = weight
            weights[f"b{len(layers)}"] = own.get("bias", np.zeros(weight.shape[-1]))
            layers.append(kind)
        elif isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d):
            last = len(layers) - 1
            gain = own["weight"] / np.sqrt(own["running_var"] + module.eps)
            weights[f"w{last}"] = weights[f"w{last}"] * gain
            weights[f"b{last}"] = (weights[f"b{last}"] - own["running_mean"]) * gain + own["bias"]
        elif not isinstance(module, nn.Dropout):
            layers.append(_PLAIN_LAYERS[type(module)])
    halves = {name: value.astype(np.float16) for name, value in weights.items()}
    save_arrays({"layers": np.array(layers), "labels": np.array(labels), **halves}, path)


def save_arrays(arrays: dict[str, NDArray[Any]], path: Path) -> None:
    """Write a weights file: one record, with a field for each array."""
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    with replacing(path) as stream:
        np.save(stream, np.array(tuple(arrays.values()), fields))


_PLAIN_LAYERS = {
    nn.ReLU: "relu",
    nn.MaxPool2d: "pool",
    nn.AdaptiveAvgPool2d: "mean",
    nn.Flatten: "flatten",
}
