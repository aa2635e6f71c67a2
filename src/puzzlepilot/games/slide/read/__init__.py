"""A screenshot to a board, in any theme.

1. `outlines` finds empty square outlines; those that the network accepts suggest a size.
2. It finds every outline of that size, and the network says what each holds (`sights`).
3. `chrome` drops buttons and icons, and `lattice` gives the rest their rows and columns.
4. `naming` pairs teleporters, keys and locks, and decides what is unknown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import ImageChops

from puzzlepilot._words import counted, place
from puzzlepilot.errors import InputError, NoBoardError
from puzzlepilot.game import Reading
from puzzlepilot.games.slide.read import lattice
from puzzlepilot.games.slide.read.buttons import without_chrome
from puzzlepilot.games.slide.read.classify import MEMORY, Sight, look_at, look_closer
from puzzlepilot.games.slide.read.labelling import name_squares
from puzzlepilot.games.slide.read.lattice import Placing
from puzzlepilot.games.slide.read.outlines import Outlines, apart, calmed, empty_boxes, outermost
from puzzlepilot.games.slide.read.tiles import SPAN, contrast, cut, features
from puzzlepilot.games.slide.rules import MOST_LOCKS, SlideBoard, labelled, ranks, tidied
from puzzlepilot.geometry import Box, Cell
from puzzlepilot.vision.memory import Examples
from puzzlepilot.vision.picture import Picture

_MOST_SIZES = 4
_BATCH = 64
_WHOLE = 3
"""The evidence that a player and a goal give. Each clear square adds one."""
_MOST_CHANGES = 8
"""Squares that one move may change, with their neighbours. More are taken for a new level."""


class _Frame(NamedTuple):
    """What a reading keeps for the next one."""

    picture: Picture
    sights: Sequence[Sight]


def read(picture: Picture, previous: Reading[SlideBoard] | None = None) -> Reading[SlideBoard]:
    picture = calmed(picture)
    if previous and (sights := _after_move(picture, previous.details)):
        return _reading(picture, sights, _placed(sights))
    best: tuple[int, list[Sight], Placing] | None = None
    for sights in _sights_by_size(picture):
        placing = _placed(sights)
        evidence = _evidence(placing)
        if evidence > (best[0] if best else 0):
            best = evidence, sights, placing
        if evidence >= max(8, _WHOLE + len(placing.sights)):
            break
    if best is None:
        raise NoBoardError("no board found: no sparse grid of squares with a player or a goal")
    return _reading(picture, *best[1:])


def _sights_by_size(picture: Picture) -> Iterator[list[Sight]]:
    """The squares of each size that the picture suggests, the likeliest size first."""
    # Grain makes every outline look full, and is gone from a smaller copy.
    for factor in (1, 3) if min(picture.image.size) >= 100 else (1,):
        boxes = [box.scaled(factor) for box in empty_boxes(picture.reduced(factor))]
        seeds = [sight for sight in look_at(picture, boxes) if sight.is_familiar]
        players = [sight.box for sight in seeds if sight.mark == "player"]
        for models in _by_size([sight.box for sight in seeds]):
            if sights := _sights_like(picture, models, players):
                # The models may have been icons of nearly the right size, or a frame's inner edge.
                true = list(outermost(picture, [s.box for s in sights if s.is_familiar]))
                ratio = np.median([box.width for box in true]) / sights[0].box.width if true else 1
                if abs(ratio - 1) > 0.07:
                    sights = _sights_like(picture, true, players) or sights
                sights = without_chrome(picture, look_closer(picture, sights))
                if sum(sight.is_familiar for sight in sights) >= 2:
                    yield sights


def _sights_like(picture: Picture, models: Sequence[Box], players: Sequence[Box]) -> list[Sight]:
    """The squares of the models' size, or none if too few are familiar."""
    outlines = Outlines(picture, models)
    boxes = outlines.strongest()
    if not boxes:
        return []
    width, height = boxes[0].width, boxes[0].height
    # The player may be drawn a little smaller or larger than the frames.
    odd = [box for box in players if 0.05 < abs(box.width / width - 1) < 0.27]
    boxes = apart([*(Box.around(box.centre, width, height) for box in odd), *boxes])
    sights: list[Sight] = []
    for start in range(0, len(boxes), _BATCH):
        more = [s for s in look_at(picture, boxes[start : start + _BATCH]) if s.is_square]
        sights += more
        if start and not any(sight.is_familiar for sight in more):
            break  # The strongest came first, so the rest is texture.
    if sum(sight.is_familiar for sight in sights) < 2:
        return []
    return _with_overlooked(picture, outlines, sights)


def _with_overlooked(picture: Picture, outlines: Outlines, sights: list[Sight]) -> list[Sight]:
    """Adds the squares that were missed or misplaced, where the others' lattice points to them."""
    placing = lattice.place(sights)
    if not placing.axes:
        return sights
    known = [s.box for s in placing.sights.values() if s.is_familiar and s.is_clear]
    boxes = outlines.on_lattice(placing.axes)[: len(sights) + _BATCH]
    vacant = [box for box in boxes if not any(other.contains(box.centre) for other in known)]
    found = [sight for sight in look_at(picture, vacant) if sight.is_familiar]
    return [s for s in sights if not any(f.box.contains(s.box.centre) for f in found)] + found


def _by_size(boxes: list[Box]) -> Iterator[list[Box]]:
    for _ in range(_MOST_SIZES):
        groups = [[b for b in boxes if abs(b.width - a.width) < 1 + 0.05 * a.width] for a in boxes]
        if not groups:
            return
        largest = max(groups, key=len)
        boxes = [box for box in boxes if box not in largest]
        yield largest


def _placed(sights: Sequence[Sight]) -> Placing:
    """The sights on their lattice, less the faint outlines that some themes put in empty cells."""
    placing = lattice.place(sights)
    blanks = [sight for sight in placing.sights.values() if sight.mark == "blank"]
    if blanks and _density(placing) > 0.9:
        strengths = contrast(np.stack([sight.tile for sight in blanks]))
        limit = 0.55 * strengths.max()
        faint = {s.box for s, strength in zip(blanks, strengths, strict=True) if strength < limit}
        if faint and len(placing.sights) - len(faint) >= 2:
            kept = [sight for sight in placing.sights.values() if sight.box not in faint]
            return lattice.place(kept)
    return placing


def _density(placing: Placing) -> float:
    rows, columns = (int(max(axis)) + 1 for axis in zip(*placing.sights, strict=True))
    return len(placing.sights) / (rows * columns)


def _evidence(placing: Placing) -> int:
    """How much the squares look like this puzzle and not like a form, a table or some icons."""
    familiar = {cell: sight for cell, sight in placing.sights.items() if sight.is_familiar}
    marks = Counter(sight.mark for sight in familiar.values())
    if marks["lock"] > MOST_LOCKS or 2 * len(familiar) < len(placing.sights):
        return 0
    if marks["player"] == 1 and marks["goal"] and (placing.axes or len(familiar) > 5):
        return _WHOLE + sum(sight.marks[sight.mark] > 0.9 for sight in familiar.values())
    # A level that is won hides its goal, and a strange theme may hide either that or the player.
    rows, columns = (len(set(axis)) for axis in zip(*familiar, strict=True))
    # A table or a form is as dense as a small level, but has none of its symbols.
    densest = 0.85 if len(marks.keys() - {"blank", "dot", "other"}) >= 3 else 0.6
    scattered = placing.axes and min(rows, columns) >= 3 and _density(placing) < densest
    return int(bool(scattered and len(familiar) >= 5 and (marks["player"] == 1 or marks["goal"])))


def _after_move(picture: Picture, before: _Frame) -> list[Sight] | None:
    """The earlier sights brought up to date, if nothing has changed but a few of them."""
    if picture.image.size != before.picture.image.size:
        return None
    difference = ImageChops.difference(picture.image, before.picture.image)
    views = {s.box: s.box.grown((SPAN - 1) / 2 * s.box.width) for s in before.sights}
    areas = {box: view.whole_pixels(difference.size) for box, view in views.items()}
    changed = [box for box, area in areas.items() if difference.crop(area).getbbox()]
    for box in changed:
        difference.paste(0, box.grown(0.3 * box.width).whole_pixels(difference.size))
    if len(changed) > _MOST_CHANGES or difference.getbbox():
        return None
    fresh = {sight.box: sight for sight in look_at(picture, changed)}
    sights = [s for s in (fresh.get(old.box, old) for old in before.sights) if s.is_square]
    return sights if sum(sight.is_familiar for sight in sights) >= 2 else None


def _reading(picture: Picture, sights: Sequence[Sight], placing: Placing) -> Reading[SlideBoard]:
    names = name_squares(placing.sights)
    layout = {cell: sight.box for cell, sight in placing.sights.items()}
    squares = []
    for cell, box in layout.items():
        bbox = round(box.left), round(box.top), round(box.width), round(box.height)
        squares.append(replace(labelled(cell, names[cell].label), bbox=bbox))
    unsure = tuple(cell for cell in layout if names[cell].doubt)
    doubts = tuple(f"{place(cell)} {names[cell].doubt}" for cell in unsure)
    notes = list(doubts)
    if placing.ignored:
        notes.append(f"left out {counted(placing.ignored, 'outline')} beside the board's grid")
    if not placing.axes:
        notes.append("the squares are not evenly spaced, so empty rows and columns are left out")
    seen = features(np.stack([sight.tile for sight in placing.sights.values()]))[..., 0]
    return Reading(
        SlideBoard(tidied(squares), doubts),
        layout,
        confidence={cell: name.confidence for cell, name in names.items()},
        unsure=unsure,
        notes=tuple(notes),
        axes=placing.axes,
        features=dict(zip(layout, seen, strict=True)),
        details=_Frame(picture, sights),
    )


def examples(picture: Picture, board: SlideBoard) -> dict[str, Examples]:
    """Each square's tile, and as `nothing` the tiles of outlines that the board file lacks."""
    picture = calmed(picture)
    boxes, strays = _matched(picture, board)
    labels = dict.fromkeys(strays, "nothing")
    for square in board.squares:
        if square.type == "unknown":
            raise InputError(f'the square at {place(square.pos)} is unknown; edit its "type" first')
        mark = square.label if square.side else square.type
        labels[boxes[square.pos]] = "blank" if mark in ("normal", "portal") else mark
    return {MEMORY: Examples(cut(picture, list(labels)), list(labels.values()))}


def _matched(picture: Picture, board: SlideBoard) -> tuple[dict[Cell, Box], list[Box]]:
    """Where the board's squares are in the picture, and the other outlines of their size."""
    given = {
        square.pos: Box(x, y, x + width, y + height)
        for square in board.squares
        for x, y, width, height in ([square.bbox] if square.bbox else [])
        if min(width, height) >= 8
        and Box(0, 0, *picture.image.size).contains((x, y))
        and max(width, height) <= min(picture.image.size)
    }
    if len(given) < 2:
        wanted = ranks(board.labels())
        for sights in _sights_by_size(picture):
            seen = _placed(sights).sights
            found = {rank: seen[cell].box for cell, rank in ranks(seen).items()}
            if found.keys() == set(wanted.values()):
                return {cell: found[rank] for cell, rank in wanted.items()}, []
        raise InputError(
            "the board's squares are not the ones in the picture; start from the file that"
            " 'parse' writes, or give two distant squares a \"_pixel_bbox\": [x, y, width, height]"
        )
    outlines = Outlines(picture, list(given.values())).strongest()
    boxes = {}
    for cell, guess in _filled_in(given, board).items():
        near = guess.grown(-0.3 * guess.width)
        boxes[cell] = next((box for box in outlines if near.contains(box.centre)), given.get(cell))
        if boxes[cell] is None:
            raise InputError(f"the picture has no square where {place(cell)} should be")
    known = {cell: box for cell, box in boxes.items() if box}
    if 2 * sum(box in outlines for box in known.values()) < len(known):
        raise InputError('the "_pixel_bbox" values are not where this picture has its squares')
    others = apart([*known.values(), *outlines[: len(known) + _BATCH]])[len(known) :]
    return known, [sight.box for sight in look_at(picture, others) if sight.is_square]


def _filled_in(given: dict[Cell, Box], board: SlideBoard) -> dict[Cell, Box]:
    """A box for every square: those that the user has added lie on the lattice of the rest."""
    cells = np.array(list(given), float)[:, ::-1]
    centres = np.array([box.centre for box in given.values()])
    spread, moved = cells - cells.mean(0), centres - centres.mean(0)
    shared = (spread * moved).sum() / (spread**2).sum()
    pitch = [s @ m / (s @ s) if s.any() else shared for s, m in zip(spread.T, moved.T, strict=True)]
    model = next(iter(given.values()))
    boxes = {}
    for cell in board.labels():
        x, y = centres.mean(0) + (cell[::-1] - cells.mean(0)) * pitch
        boxes[cell] = given.get(cell) or Box.around((x, y), model.width, model.height)
    return boxes
