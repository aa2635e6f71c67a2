"""Labelled tiles for the sliding-square network, cut from sheets of invented squares.

A *sheet* is a picture of a small grid of squares. It has one style, but
each of its squares has symbols of its own design.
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
from puzzlepilot.games.slide.read.classify import SYMBOLS
from puzzlepilot.games.slide.read.tiles import cut_tiles, features
from puzzlepilot.games.slide.rules import SIDES
from puzzlepilot.geometry import Box
from puzzlepilot.vision.picture import Picture
from training.slide_art import symbols
from training.slide_art.painting import (
    Sprite,
    degraded,
    facing,
    paint_background,
    paint_sprite,
)
from training.slide_art.shapes import Shape, box, disc, mask, ring
from training.slide_art.styles import Style, invent_style, invent_symbol

_SHEET_SIDE = 5
"""Cells along each side of a sheet."""
_FREQUENCIES = {"": 13, "clutter": 5, "blank": 9, "teleporter": 15, "player": 5, "goal": 8}
_FREQUENCIES |= {"other": 9, "key": 17, "lock": 13} | {f"portal-{side}": 2.5 for side in SIDES}
"""How often a cell holds each thing. "" is an empty cell."""
_LETTERS = "?!+#%&<>=*123457ABEFHKMNRSTWXYZaehikmnrstxz"
_STEPS_PER_UNIT = 36
"""Features are stored as bytes to save memory, multiplied by this."""


class Samples(NamedTuple):
    """The network's inputs for some tiles, and the right answers."""

    features: NDArray[np.int8]
    targets: NDArray[np.int64]
    """An index into `SYMBOLS`, then 0 or 1 for each side's antenna."""


def samples(seeds: Iterable[int]) -> Samples:
    """The tiles of one sheet for each seed."""
    return Samples(*map(np.concatenate, zip(*map(_sheet, seeds), strict=True)))


def batch(
    pool: Samples, rng: np.random.Generator, count: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Random samples, mirrored at random. Locks stay upright."""
    picks = rng.integers(len(pool.targets), size=count)
    inputs, targets = pool.features[picks], pool.targets[picks]
    free = targets[:, 0] != SYMBOLS.index("lock")
    first = SYMBOLS.index("portal-up")
    for allowed, sides, mirror in (
        (True, [0, 1, 3, 2], lambda tiles: tiles[:, :, ::-1]),
        (free, [1, 0, 2, 3], lambda tiles: tiles[:, ::-1]),
        (free, [2, 3, 0, 1], lambda tiles: tiles.swapaxes(1, 2)),
    ):
        chosen = allowed & (rng.random(count) < 0.5)
        inputs[chosen] = mirror(inputs[chosen])
        targets[chosen, 0] = np.r_[:first, first + np.array(sides)][targets[chosen, 0]]
        targets[chosen, 1:] = targets[chosen, 1:][:, sides]
    gain = rng.uniform(0.85, 1.15, (count, 1, 1, 1)).astype(np.float32)
    return inputs * (gain / _STEPS_PER_UNIT), targets


def _sheet(seed: int) -> Samples:
    """Paint one sheet and cut it into tiles, with errors of place and size like the reader's."""
    rng = Random(f"sheet {seed}")
    style = invent_style(rng, largest=rng.choice([40, 40, 60, 100]))
    if rng.random() < 0.12:  # Where a neighbour's antenna comes close.
        style = replace(style, pitch=rng.uniform(1.2, 1.5))
    if rng.random() < 0.08:
        style = replace(style, grid="through")
    if rng.random() < 0.1:  # A face that is lighter or darker than the background.
        style = replace(style, fill=rng.uniform(-0.2, 0.3))
    if rng.random() < 0.1:  # As a hairline looks on a large square.
        style = replace(style, frame_width=0.6 * style.frame_width, smooth=True)
    pitch = style.size * style.pitch
    origin = complex(pitch, pitch)
    image = paint_background(rng, style, (round((_SHEET_SIDE + 1) * pitch),) * 2, origin)
    crops: list[tuple[complex, float, list[int]]] = []
    nothing = [SYMBOLS.index("nothing"), *(0 for _ in SIDES)]
    for row, column in product(range(_SHEET_SIDE), repeat=2):
        centre = origin + complex(column, row) * pitch
        kind = rng.choices(list(_FREQUENCIES), list(_FREQUENCIES.values()))[0]
        if kind == "clutter":
            _paint_clutter(image, rng, style, centre)
        if kind in ("", "clutter"):
            scale = style.pitch if style.grid and not kind and rng.random() < 0.3 else 1
            crops += [(centre, scale, nothing)] * (kind == "clutter" or rng.random() < 0.5)
            continue
        crops.append((centre, 1, _paint_square(image, rng, style, kind, centre)))
        if rng.random() < 0.08:  # Between squares, or on part of one.
            aside = rng.choice([1, 1j, 1 + 1j]) * rng.uniform(0.35, style.pitch - 0.35)
            crops.append((centre + aside * style.size, rng.choice([1, 1, 0.5]), nothing))
    if rng.random() < 0.25:
        image = _unevenly_lit(image, rng, style.size)
    picture = Picture(degraded(image, rng, style))
    zoom = picture.width / image.width
    boxes = []
    for centre, scale, _ in crops:
        error = rng.uniform(0.93, 1.08) if rng.random() < 0.85 else rng.uniform(0.8, 1.18)
        side = style.size * zoom * scale * error
        at = centre * zoom + side * complex(rng.gauss(0, 0.02), rng.gauss(0, 0.02))
        boxes.append(Box.around((at.real, at.imag), side, side * rng.uniform(0.96, 1.04)))
    levels = (
        (features(cut_tiles(picture, boxes)) * _STEPS_PER_UNIT)
        .round()
        .clip(-127, 127)
        .astype(np.int8)
    )
    return Samples(levels, np.array([target for _, _, target in crops]))


def _unevenly_lit(image: Image.Image, rng: Random, size: float) -> Image.Image:
    """The image shaded in patches of any size from a grain to a few squares."""
    patch = max(1, size * 2 ** rng.uniform(-4, 1.5))
    shape = int(image.height / patch) + 2, int(image.width / patch) + 2, 3
    depth = rng.uniform(5, 40)
    shade = np.random.default_rng(rng.getrandbits(32)).uniform(0, depth, (*shape[:2], 1))
    layer = Image.fromarray(np.broadcast_to(shade, shape).astype(np.uint8))
    layer = layer.resize(image.size, Image.Resampling.BILINEAR)
    return ImageChops.add(image, layer, offset=-round(depth / 2))


def _paint_square(
    image: Image.Image, rng: Random, style: Style, kind: str, centre: complex
) -> list[int]:
    """Paint one square of this kind, and return its row of `Samples.targets`."""
    base, _, side = kind.partition("-")
    symbol = facing(invent_symbol(rng, style, base), [side or "right"])
    if base in ("key", "lock", "goal") and rng.random() < 0.35:
        symbol = _distorted(symbol, rng)
    colour = style.accents.get(base, style.foreground)
    if kind in ("key", "lock"):
        colour = rng.choice([style.foreground, *style.key_colours])
    sprite, sides = Sprite(kind, centre, colour, symbol, []), []
    if kind == "teleporter":
        kind = "dot" if sprite.symbol else "blank"
    if sprite.kind == "teleporter" or rng.random() < 0.04:
        sides = rng.sample(SIDES, rng.choice([1, 1, 2, 2, 2, 3, 4]))
        sprite = sprite._replace(antennas=facing(invent_symbol(rng, style, "antenna"), sides))
    if kind == "other" and rng.random() < 0.3:
        sprite = sprite._replace(glyph=(rng.choice(_LETTERS), None))
    if kind not in ("blank", "player") and rng.random() < 0.05:
        sprite = sprite._replace(solid=True)
    paint_sprite(image, rng, style, sprite)
    return [SYMBOLS.index(kind), *(int(side in sides) for side in SIDES)]


def _distorted(symbol: Shape, rng: Random) -> Shape:
    """The symbol smaller, squeezed a little and off centre, as another designer might have it."""
    scale = rng.uniform(0.75, 1)
    squeeze = rng.uniform(-0.08, 0.08)
    shift = complex(rng.gauss(0, 0.015), rng.gauss(0, 0.015))
    return [
        ([scale * (point + squeeze * point.conjugate()) + shift for point in points], filled)
        for points, filled in symbol
    ]


def _paint_clutter(image: Image.Image, rng: Random, style: Style, centre: complex) -> None:
    """Things of a square's size that are not squares: letters, circles and bars."""
    if rng.random() < 0.65:
        letters = rng.choice([string.ascii_letters + string.digits, "DOBHEU08nomu"])
        count = rng.randint(1, 4)
        face = font(round(style.size * rng.uniform(0.8, 1.5) * min(1, style.pitch / count * 1.2)))
        text = "".join(rng.choices(letters, k=count))
        ImageDraw.Draw(image).text((centre.real, centre.imag), text, style.foreground, face, "mm")
        return
    bar = box(0, 1.2, rng.uniform(0.1, 0.6))
    icon = symbols.other(rng, style.line, 1.1)
    shape = rng.choice([disc(0, 0.5), ring(0, 0.5, style.frame_width), bar, icon])
    pixels = round(1.4 * style.size)
    corner = round(centre.real - pixels / 2), round(centre.imag - pixels / 2)
    image.paste(
        style.foreground, corner, mask(shape, pixels, style.size, centre - complex(*corner), 2)
    )
