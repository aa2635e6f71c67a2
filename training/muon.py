"""Muon (Jordan and others, 2024): momentum, with each weight matrix's step made orthogonal.

It learns about twice as much from each example as Adam does, which matters on two cores.
PyTorch's own works in bfloat16, which most processors only emulate, and takes no convolutions.
"""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import nn

_MOMENTUM = 0.93
_QUINTIC = 3.4445, -4.775, 2.0315
"""The polynomial of the Newton-Schulz iteration, which drives all singular values toward one."""


class Muon(torch.optim.AdamW):
    """Muon for the inner weight matrices, and AdamW for the rest, at one learning rate."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: float, decay: float) -> None:
        everything = list(parameters)
        self._matrices = [one for one in everything if one.ndim > 1][:-1]
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        self._decay = decay
        others = [one for one in everything if all(one is not m for m in self._matrices)]
        super().__init__(others, rate, weight_decay=0)

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        super().step()
        rate = self.param_groups[0]["lr"]
        for matrix, momentum in zip(self._matrices, self._momenta, strict=True):
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = matrix.grad.lerp(momentum, _MOMENTUM).reshape(len(matrix), -1)
            size = 0.2 * max(direction.shape) ** 0.5  # That of a usual step of Adam's.
            matrix.mul_(1 - rate * self._decay)
            matrix.sub_(_orthogonal(direction).reshape(matrix.shape), alpha=rate * size)
            matrix.grad = None


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        powers = torch.addmm(gram, gram, gram, beta=_QUINTIC[1], alpha=_QUINTIC[2])
        matrix = torch.addmm(matrix, powers, matrix, beta=_QUINTIC[0])
    return matrix
