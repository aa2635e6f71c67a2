"""Drops buttons and icons that are about as large as the squares, even on the squares' lattice.

Only what lies outside the box around the trusted squares is suspected. It is left out if the board
has no use for it or it stands in a row of icons, and it is doubted if only its size is odd.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from puzzlepilot.games.slide.read.classify import Detection
from puzzlepilot.games.slide.read.outlines import fit_to_frames
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture

_ICON_SYMBOLS = ("blank", "player", "other", "nothing")
"""What the network takes the icons of a title bar or a task bar for."""
_FEWEST_TRUSTED = 3
"""Fewer trusted squares say too little about where the board ends, so nothing is dropped."""
_ICON_DISTANCE = 1.5
"""Square sizes from the trusted squares' box to an icon's centre. Anything nearer may well be the
board's next row, which lies one pitch less half a square away."""
_SAME_ROW = 0.2
"""Square sizes by which the tops of icons in one bar may differ, as their sizes do."""
_LIKELY_SYMBOL = 0.7
"""The probability from which a symbol outside the board is believed: a known one then keeps its
odd-sized square, and `other` makes it a button. It is well above even, as both decide silently."""
_SIZE_SHARE, _SIZE_PIXELS = 0.06, 1.3
"""A size is odd if it is further from the usual one than this share and this many pixels. The share
catches a button a tenth larger; the pixels allow for the rounding of a small square's edges."""
_SIZE_QUANTILE, _SIZE_SPREADS = 0.7, 1.5
"""It must also be off by this many times the error that this share of the squares stay within,
since glow and wobbly lines make every measurement uneven. A higher share would count the icons."""


def without_buttons(picture: Picture, detections: Sequence[Detection]) -> list[Detection]:
    """The detections less the buttons and icons, with those that may be either marked doubtful."""
    odd_sized, surplus = _odd_sized(picture, detections), _surplus_symbols(detections)
    trusted = [
        d.box
        for d in detections
        if d.is_recognised
        and (d.has_antenna or (d.box not in odd_sized and d.symbol not in surplus))
    ]
    if len(trusted) < _FEWEST_TRUSTED:
        return list(detections)
    board, size = Box.enclosing(trusted), trusted[0].width
    outside = [d for d in detections if not board.contains(d.box.centre)]
    suspects = [d for d in outside if d.box in odd_sized]
    icons = [
        d.box
        for d in suspects
        if d.symbol in _ICON_SYMBOLS and _distance(d, board) > _ICON_DISTANCE * size
    ]
    rows = [{o for o in icons if abs(o.top - box.top) < _SAME_ROW * size} for box in icons]
    # Empty outlines alone may be squares that were measured badly, so those are only doubted.
    blanks = {d.box for d in suspects if d.symbol == "blank"}
    dropped = {box for row in rows if len(row) > 1 and row - blanks for box in row}
    dropped |= _unknown_symbols_outside(detections, outside)
    # Of several players or goals, the board's own is the nearest.
    by_distance = sorted(detections, key=lambda d: _distance(d, board))
    needed = [next((d.box for d in by_distance if d.symbol == s), None) for s in ("player", "goal")]
    dropped |= {
        d.box
        for d in suspects
        if d.box not in needed and (d.symbol in surplus or d.probability < _LIKELY_SYMBOL)
    }
    kept = [d for d in detections if d.box not in dropped]
    return [_doubted(d) if d.box in icons and d.box in blanks else d for d in kept]


def _odd_sized(picture: Picture, detections: Sequence[Detection]) -> set[Box]:
    """The boxes whose frames differ in size from the recognised squares by more than those vary."""
    sizes = {d.box: _frame_size(picture, d.box) for d in detections}
    known = np.array([sizes[d.box] for d in detections if d.is_recognised and sizes[d.box]])
    if not len(known):
        return set()
    usual = float(np.median(known))
    spread = float(np.quantile(abs(known - usual), _SIZE_QUANTILE))
    tolerance = max(_SIZE_SHARE * usual, _SIZE_PIXELS, _SIZE_SPREADS * spread)
    return {box for box, size in sizes.items() if abs(size - usual) > tolerance}


def _unknown_symbols_outside(
    detections: Sequence[Detection], outside: Sequence[Detection]
) -> set[Box]:
    """The boxes with unknown symbols, if all lie outside a board that is complete without them."""
    counts = Counter(d.symbol for d in detections if d.is_recognised)
    complete = counts["player"] and counts["goal"] and counts["key"] == counts["lock"]
    unknown = {d.box for d in detections if d.symbol == "other"}
    if not complete or unknown - {d.box for d in outside}:
        return set()
    return {d.box for d in outside if d.symbols["other"] > _LIKELY_SYMBOL}


def _distance(detection: Detection, board: Box) -> float:
    """Pixels from the board's box to the detection's centre; negative inside the box."""
    x, y = detection.box.centre
    return max(board.left - x, x - board.right, board.top - y, y - board.bottom)


def _frame_size(picture: Picture, box: Box) -> float:
    """The measured side of the frame at this box, or 0 if that frame is not square."""
    return next(((frame.width + frame.height) / 2 for frame in fit_to_frames(picture, [box])), 0)


def _surplus_symbols(detections: Sequence[Detection]) -> set[str]:
    """The symbols of which there are more than a board needs, not counting teleporters."""
    counts = Counter(d.symbol for d in detections if not (d.is_recognised and d.has_antenna))
    needs = {"player": 1, "goal": 1, "key": counts["lock"], "lock": counts["key"]}
    return {"other", "nothing", "dot"} | {s for s in needs if counts[s] > needs[s]}


def _doubted(detection: Detection) -> Detection:
    """The detection with half of its probability moved to `nothing`, so that it reads as unsure."""
    symbols = {symbol: probability / 2 for symbol, probability in detection.symbols.items()}
    return detection._replace(symbols=symbols | {"nothing": symbols["nothing"] + 0.5})
