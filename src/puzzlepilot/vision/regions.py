"""Connected parts of a graph or of a mask, without a loop over pixels."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def connect(count: int, ones: Indices, others: Indices) -> Indices:
    """For each of `count` nodes the lowest node of its part, given the edges' two ends."""
    roots = np.arange(count)
    while len(ones):
        roots[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        ones, others = roots[ones], roots[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return roots


def blobs(mask: Mask, gap: int = 0) -> Indices:
    """Left, top, right and bottom of each part. Pixels `gap` apart in a row count as touching."""
    stride = mask.shape[1] + gap + 2
    flat = np.zeros((len(mask), stride), bool)
    flat[:, 1 : mask.shape[1] + 1] = mask
    line = flat.ravel()
    changes = np.flatnonzero(line[1:] != line[:-1])
    if not len(changes):
        return np.zeros((0, 4), np.intp)
    starts, ends = changes[::2], changes[1::2]
    wide = starts[1:] - ends[:-1] > gap
    starts, ends = starts[np.r_[True, wide]], ends[np.r_[wide, True]]
    # Each run of pixels touches a range of the runs in the next row.
    first = np.searchsorted(ends, starts + stride)
    counts = np.searchsorted(starts, ends + stride, "right") - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first - counts.cumsum() + counts, counts)
    roots = connect(len(starts), upper, lower)
    order = roots.argsort(kind="stable")
    heads = np.flatnonzero(np.diff(roots[order], prepend=-1))
    rows, lefts = np.divmod(starts[order], stride)
    rights = lefts + (ends - starts)[order]
    least, most = np.minimum.reduceat, np.maximum.reduceat
    edges = least(lefts, heads), rows[heads], most(rights, heads), most(rows, heads) + 1
    return np.stack(edges, axis=1)
