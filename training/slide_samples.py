"""Labelled tiles for the sliding-square network, cut from sheets of invented squares.

A sheet has one style, but each of its squares has symbols of its own design.
"""

from __future__ import annotations

import string
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageDraw

from puzzlepilot.drawing.canvas import font
from puzzlepilot.games.slide.read.tiles import MARKS, cut, features
from puzzlepilot.games.slide.rules import SIDES
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture
from training.slide_art import symbols
from training.slide_art.painting import (
    Piece,
    damaged,
    facing,
    paint_ground,
    paint_piece,
)
from training.slide_art.shapes import Shape, box, disc, mask, ring
from training.slide_art.styles import Style, invent_mark, invent_style

_SIDE = 5
_KINDS = {"": 13, "clutter": 5, "blank": 9, "teleporter": 15, "player": 5, "goal": 8, "other": 9}
_KINDS |= {"key": 17, "lock": 13} | {f"portal-{side}": 2.5 for side in SIDES}
_LETTERS = "?!+#%&<>=*123457ABEFHKMNRSTWXYZaehikmnrstxz"
_LEVELS = 36
"""Features are kept as bytes, so many to a unit."""


class Samples(NamedTuple):
    features: NDArray[np.int8]
    targets: NDArray[np.int64]
    """An index into `MARKS`, then 0 or 1 for each side's antenna."""


def samples(seeds: Iterable[int]) -> Samples:
    return Samples(*map(np.concatenate, zip(*map(_sheet, seeds), strict=True)))


def batch(
    pool: Samples, chance: np.random.Generator, count: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Random samples, mirrored at random. Locks stay upright."""
    picks = chance.integers(len(pool.targets), size=count)
    inputs, targets = pool.features[picks], pool.targets[picks]
    free = targets[:, 0] != MARKS.index("lock")
    first = MARKS.index("portal-up")
    for allowed, sides, mirror in (
        (True, [0, 1, 3, 2], lambda tiles: tiles[:, :, ::-1]),
        (free, [1, 0, 2, 3], lambda tiles: tiles[:, ::-1]),
        (free, [2, 3, 0, 1], lambda tiles: tiles.swapaxes(1, 2)),
    ):
        chosen = allowed & (chance.random(count) < 0.5)
        inputs[chosen] = mirror(inputs[chosen])
        targets[chosen, 0] = np.r_[:first, first + np.array(sides)][targets[chosen, 0]]
        targets[chosen, 1:] = targets[chosen, 1:][:, sides]
    gain = chance.uniform(0.85, 1.15, (count, 1, 1, 1)).astype(np.float32)
    return inputs * (gain / _LEVELS), targets


def _sheet(seed: int) -> Samples:
    chance = Random(f"sheet {seed}")
    style = invent_style(chance, largest=chance.choice([40, 40, 60, 100]))
    if chance.random() < 0.12:  # Where a neighbour's antenna comes close.
        style = replace(style, pitch=chance.uniform(1.2, 1.5))
    if chance.random() < 0.08:
        style = replace(style, grid="through")
    if chance.random() < 0.1:  # A face that is lighter or darker than the ground.
        style = replace(style, fill=chance.uniform(-0.2, 0.3))
    if chance.random() < 0.1:  # As a hairline looks on a large square.
        style = replace(style, wall=0.6 * style.wall, smooth=True)
    pitch = style.size * style.pitch
    origin = complex(pitch, pitch)
    image = paint_ground(chance, style, (round((_SIDE + 1) * pitch),) * 2, origin)
    spots: list[tuple[complex, float, list[int]]] = []
    nothing = [0] * 5
    for row, column in product(range(_SIDE), repeat=2):
        centre = origin + complex(column, row) * pitch
        kind = chance.choices(list(_KINDS), list(_KINDS.values()))[0]
        if kind == "clutter":
            _paint_clutter(image, chance, style, centre)
        if kind in ("", "clutter"):
            scale = style.pitch if style.grid and not kind and chance.random() < 0.3 else 1
            spots += [(centre, scale, nothing)] * (kind == "clutter" or chance.random() < 0.5)
            continue
        spots.append((centre, 1, _paint_square(image, chance, style, kind, centre)))
        if chance.random() < 0.08:  # Between squares, or on part of one.
            aside = chance.choice([1, 1j, 1 + 1j]) * chance.uniform(0.35, style.pitch - 0.35)
            spots.append((centre + aside * style.size, chance.choice([1, 1, 0.5]), nothing))
    if chance.random() < 0.25:
        image = _mottled(image, chance, style.size)
    picture = Picture(damaged(image, chance, style))
    zoom = picture.width / image.width
    boxes = []
    for centre, scale, _ in spots:
        error = chance.uniform(0.93, 1.08) if chance.random() < 0.85 else chance.uniform(0.8, 1.18)
        side = style.size * zoom * scale * error
        at = centre * zoom + side * complex(chance.gauss(0, 0.02), chance.gauss(0, 0.02))
        boxes.append(Box.around((at.real, at.imag), side, side * chance.uniform(0.96, 1.04)))
    levels = (features(cut(picture, boxes)) * _LEVELS).round().clip(-127, 127).astype(np.int8)
    return Samples(levels, np.array([target for _, _, target in spots]))


def _mottled(image: Image.Image, chance: Random, size: float) -> Image.Image:
    """Unevenly lit, in patches of any size from a grain to a few squares."""
    patch = max(1, size * 2 ** chance.uniform(-4, 1.5))
    shape = int(image.height / patch) + 2, int(image.width / patch) + 2, 3
    depth = chance.uniform(5, 40)
    shade = np.random.default_rng(chance.getrandbits(32)).uniform(0, depth, (*shape[:2], 1))
    sheet = Image.fromarray(np.broadcast_to(shade, shape).astype(np.uint8))
    sheet = sheet.resize(image.size, Image.Resampling.BILINEAR)
    return ImageChops.add(image, sheet, offset=-round(depth / 2))


def _paint_square(
    image: Image.Image, chance: Random, style: Style, kind: str, centre: complex
) -> list[int]:
    base, _, side = kind.partition("-")
    mark = facing(invent_mark(chance, style, base), [side or "right"])
    if base in ("key", "lock", "goal") and chance.random() < 0.35:
        mark = _distorted(mark, chance)
    colour = style.accents.get(base, style.ink)
    if kind in ("key", "lock"):
        colour = chance.choice([style.ink, *style.key_colours])
    piece, sides = Piece(kind, centre, colour, mark, []), []
    if kind == "teleporter":
        kind = "dot" if piece.mark else "blank"
    if piece.kind == "teleporter" or chance.random() < 0.04:
        sides = chance.sample(SIDES, chance.choice([1, 1, 2, 2, 2, 3, 4]))
        piece = piece._replace(antennas=facing(invent_mark(chance, style, "antenna"), sides))
    if kind == "other" and chance.random() < 0.3:
        piece = piece._replace(glyph=(chance.choice(_LETTERS), None))
    if kind not in ("blank", "player") and chance.random() < 0.05:
        piece = piece._replace(solid=True)
    paint_piece(image, chance, style, piece)
    return [MARKS.index(kind), *(int(side in sides) for side in SIDES)]


def _distorted(mark: Shape, chance: Random) -> Shape:
    """Smaller, squeezed a little and off centre, as another designer might have it."""
    scale = chance.uniform(0.75, 1)
    squeeze = chance.uniform(-0.08, 0.08)
    shift = complex(chance.gauss(0, 0.015), chance.gauss(0, 0.015))
    return [
        ([scale * (point + squeeze * point.conjugate()) + shift for point in points], inked)
        for points, inked in mark
    ]


def _paint_clutter(image: Image.Image, chance: Random, style: Style, centre: complex) -> None:
    """Things of a square's size that are not squares: letters, circles and bars."""
    if chance.random() < 0.65:
        letters = chance.choice([string.ascii_letters + string.digits, "DOBHEU08nomu"])
        count = chance.randint(1, 4)
        face = font(
            round(style.size * chance.uniform(0.8, 1.5) * min(1, style.pitch / count * 1.2))
        )
        text = "".join(chance.choices(letters, k=count))
        ImageDraw.Draw(image).text((centre.real, centre.imag), text, style.ink, face, "mm")
        return
    bar = box(0, 1.2, chance.uniform(0.1, 0.6))
    icon = symbols.other(chance, style.line, 1.1)
    shape = chance.choice([disc(0, 0.5), ring(0, 0.5, style.wall), bar, icon])
    pixels = round(1.4 * style.size)
    corner = round(centre.real - pixels / 2), round(centre.imag - pixels / 2)
    image.paste(style.ink, corner, mask(shape, pixels, style.size, centre - complex(*corner), 2))
