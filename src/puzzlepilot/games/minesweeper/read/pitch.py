"""A grid's exact pitch, from the picture's own edges.

Lay a grid's columns on top of each other, and their edges add up most sharply at the true pitch.
Like cells then give equal tiles, which are read once. Some toolkits give the spare pixels of a
window to the first cells, so a grid may also be two runs whose pitches differ by one pixel.
"""

from __future__ import annotations

import numpy as np

from puzzlepilot.games.minesweeper.read.locate import edges
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Picture

_DRIFTS = np.linspace(-0.3, 0.3, 61)
"""By how many cells a grid's whole length can be off."""
_WHOLE = 0.7
"""A length this many pixels or less from that of a whole-pixel pitch is taken to be that."""
_UNEVEN = 1.1
"""How much sharper two runs must be than one. With more freedom they always gain a little."""
_SAMPLES = 8
"""Lines of pixels that are looked at in each cell."""


def with_exact_pitch(picture: Picture, grid: Grid, uneven: bool = True) -> Grid:
    """The grid, with its middle where it was. `uneven` allows two runs of cells."""
    left, top, right, bottom = grid.box.grown(2).whole_pixels(picture.image.size)
    area, step = picture.grey[top:bottom, left:right], max(1, int(min(grid.pitch) / _SAMPLES))
    if not area.size:
        return grid
    axes = []
    for grey, lines, start in (area[::step], grid.xs, left), (area.T[::step], grid.ys, top):
        profile = np.abs(edges(grey)[..., 0]).mean(axis=0)
        axes.append(tuple((_lines(profile, np.array(lines) - start, uneven) + start).tolist()))
    return Grid(*axes)


def _lines(profile: Floats, lines: Floats, uneven: bool) -> Floats:
    """The lines along one axis at which this profile of edge strength repeats most sharply."""
    count, pitch = len(lines) - 1, float(np.diff(lines).mean())
    steps, offsets = np.arange(count + 1.0), np.arange(0, pitch, 0.5)

    def best(trials: Floats) -> tuple[Floats, float]:
        trials = trials - trials.mean(axis=1, keepdims=True) + round(lines.mean() * 16) / 16
        places = trials[:, :-1, None] + offsets
        folded = np.interp(places, np.arange(len(profile)), profile, profile.mean(), profile.mean())
        sharpness = folded.mean(axis=1).var(axis=1)
        return trials[sharpness.argmax()], float(sharpness.max())

    drifts = _DRIFTS[np.abs(_DRIFTS).argsort()] * (count > 3)
    even, sharpness = best(pitch * (1 + drifts[:, None] / count) * steps)
    pitch = float(even[1] - even[0])
    if abs(pitch - round(pitch)) * count < _WHOLE:
        even = best(round(pitch) * steps[None])[0]
    if uneven and count > 6:
        wider = np.minimum(steps, steps[1:-1, None])
        extra = np.vstack([wider, steps - wider])
        bent, gain = best(round(pitch) * steps + np.vstack([extra, -extra]))
        if gain > _UNEVEN * sharpness:
            return bent
    return even
