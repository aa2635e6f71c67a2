"""Paints the background and the squares in a style, and degrades the finished picture."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from puzzlepilot.drawing.canvas import font
from training.slide_art.shapes import Shape, box, frame, mask, placed, polygon, stroke
from training.slide_art.styles import Colour, Style, mixed

_TURNS = {"up": -1j, "down": 1j, "left": -1, "right": 1}
_SPRITE_SPAN = 2.1
"""The width of the image on which one square is drawn, in squares."""


class Sprite(NamedTuple):
    """One square to paint. `glyph` is a character, with its font file, to draw as its symbol."""

    kind: str
    centre: complex
    colour: Colour
    symbol: Shape
    antennas: Shape
    glyph: tuple[str, str | None] | None = None
    solid: bool = False


def facing(shape: Shape, sides: Sequence[str]) -> Shape:
    """A copy on each of these sides of a shape that was designed for the right side."""
    return [part for side in sides for part in placed(shape, _TURNS[side])]


def paint_background(
    rng: Random, style: Style, size: tuple[int, int], origin: complex
) -> Image.Image:
    """An empty screen, with its gradient, grid and specks. `origin` is the middle of one cell."""
    ys, xs = np.mgrid[0:1:24j, 0:1:24j]
    share = rng.choice([ys, xs, (xs + ys) / 2, np.hypot(xs - 0.5, ys - 0.5) * 1.4])[..., None]
    if style.background == style.far_background:
        image = Image.new("RGB", size, style.background)
    else:
        coarse = (1 - share) * style.background + share * style.far_background
        image = Image.fromarray(coarse.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR)
    pen = ImageDraw.Draw(image, "RGBA")
    if style.grid:
        _paint_grid(rng, style, pen, size, origin)
    if style.specks:
        for _ in range(int(size[0] * size[1] / style.size**2 / 5)):
            x, y = rng.uniform(0, size[0]), rng.uniform(0, size[1])
            width = style.size * rng.uniform(0, 0.05)
            pen.ellipse((x, y, x + width, y + width), (*style.foreground, rng.randint(20, 110)))
    if style.family == "wallpaper":
        step, slant = style.size * rng.uniform(0.5, 3), size[1] * rng.uniform(0.4, 1.5)
        for x in np.arange(-slant, size[0], 2 * step):
            band = [(x, 0), (x + step, 0), (x + step + slant, size[1]), (x + slant, size[1])]
            pen.polygon(band, (*style.foreground, 22))
    return image


def _paint_grid(
    rng: Random, style: Style, pen: ImageDraw.ImageDraw, size: tuple[int, int], origin: complex
) -> None:
    pitch = style.pitch * style.size / (rng.randint(2, 4) if style.grid == "fine" else 1)
    shift = 0 if style.grid in ("through", "dots") else pitch / 2
    xs = np.arange((origin.real + shift) % pitch - pitch, size[0], pitch).round()
    ys = np.arange((origin.imag + shift) % pitch - pitch, size[1], pitch).round()
    colour = (*style.foreground, round(255 * style.grid_strength))
    width = max(1, round(style.frame_width * style.size * rng.uniform(0.2, 0.8)))
    if style.grid in ("dots", "checks"):
        for column, x in enumerate(xs):
            for row, y in enumerate(ys):
                if style.grid == "dots":
                    pen.ellipse((x - width, y - width, x + width, y + width), colour)
                elif (row + column) % 2:
                    pen.rectangle(
                        (x, y, x + pitch - 1, y + pitch - 1), (*style.foreground, colour[3] // 3)
                    )
        return
    for x in xs:
        pen.line((x, 0, x, size[1]), colour, width)
    for y in ys:
        pen.line((0, y, size[0], y), colour, width)


def paint_sprite(image: Image.Image, rng: Random, style: Style, sprite: Sprite) -> None:
    """Paint one square with its symbol, antennas, shadow and glow."""
    pixels = math.ceil(_SPRITE_SPAN * style.size)
    corner = round(sprite.centre.real - pixels / 2), round(sprite.centre.imag - pixels / 2)
    centre = sprite.centre - complex(*corner)

    def drawn(shape: Shape) -> Image.Image:
        samples = 4 if style.size < 32 else 2 if style.size < 90 else 1 + style.smooth
        if style.smooth:
            return mask(shape, pixels, style.size, centre, samples)
        fine = mask(shape, pixels * samples, style.size * samples, centre * samples, 1)
        return fine.resize((pixels, pixels), Image.Resampling.NEAREST)

    edge = (
        style.foreground
        if style.coloured == "symbol" and sprite.kind != "player"
        else sprite.colour
    )
    inner = style.foreground if style.coloured == "frame" else sprite.colour
    outline = sprite.symbol if sprite.kind == "player" else _outline(rng, style, sprite.solid)
    layers = [(drawn(outline + sprite.antennas), edge)]
    if sprite.solid:
        layers = [(layers[0][0], sprite.colour)]
        inner = rng.choice([style.background, mixed(style.foreground, style.background, 0.9)])
    if sprite.glyph:
        layers.append(
            (_glyph(*sprite.glyph, pixels, style.symbol_width * style.size, centre), inner)
        )
    elif sprite.symbol and sprite.kind != "player":
        layers.append((drawn(sprite.symbol), inner))
    if style.shadow:
        soft = layers[0][0].filter(ImageFilter.BoxBlur(style.size / 20)).point(_gain_table(0.45))
        drop = round(style.size / 16)
        image.paste((0, 0, 0), (corner[0] + drop, corner[1] + drop), soft)
    if style.fill:
        image.paste(
            mixed(style.background, edge, style.fill),
            corner,
            drawn(box(0, 0.98, 0.98, style.corner)),
        )
    for layer, colour in layers[: 1 if sprite.solid else 2] if style.glow else ():
        halo = layer.filter(ImageFilter.GaussianBlur(style.glow * style.size))
        image.paste(colour, corner, halo.point(_gain_table(0.7 + 4 * style.glow, 150)))
    for layer, colour in layers:
        image.paste(colour, corner, layer)
    if style.family == "bevel":
        lower = ImageChops.darker(
            drawn(outline), drawn(polygon([0.6 - 0.6j, 0.6 + 0.6j, -0.6 + 0.6j]))
        )
        if sprite.kind != "player":
            image.paste(mixed(edge, style.background, 0.45), corner, lower)


def _gain_table(factor: float, most: int = 255) -> list[int]:
    """A table for `Image.point` that multiplies each level, up to `most`."""
    return np.minimum(np.arange(256) * factor, most).astype(int).tolist()


def _outline(rng: Random, style: Style, solid: bool) -> Shape:
    if solid:
        return box(0, 1, 1, style.corner)
    if style.family == "chamfer":
        return frame(0, 1, 1, style.frame_width, 0.12 + style.corner / 3, steps=1)
    if style.family == "sketch":
        steps = (0.5 + 0.5j, 0.5j, -0.5 + 0.5j, -0.5, -0.5 - 0.5j, -0.5j, 0.5 - 0.5j, 0.5)
        points = [
            step * (1 - style.frame_width) + complex(rng.gauss(0, 0.012), rng.gauss(0, 0.012))
            for step in steps
        ]
        return stroke([*points, *points[:2]], style.frame_width)
    return frame(0, 1, 1, style.frame_width, style.corner)


def _glyph(text: str, file: str | None, pixels: int, extent: float, centre: complex) -> Image.Image:
    """A mask with one character, scaled to nearly `extent` pixels."""
    face = font(64).font_variant(font=file) if file else font(64)
    large = Image.new("L", (160, 160))
    ImageDraw.Draw(large).text((80, 80), text, 255, face, "mm")
    large = large.crop(large.getbbox())
    size = [max(1, round(side * 0.9 * extent / max(large.size))) for side in large.size]
    layer = Image.new("L", (pixels, pixels))
    corner = round(centre.real - size[0] / 2), round(centre.imag - size[1] / 2)
    layer.paste(large.resize((size[0], size[1]), Image.Resampling.LANCZOS), corner)
    return layer


def degraded(image: Image.Image, rng: Random, style: Style) -> Image.Image:
    """The picture after the style's scaling, noise, dithering and JPEG. Its size may change."""
    if style.family == "pixel":
        factor = rng.randint(2, 4)
        image = image.resize(
            (image.width * factor, image.height * factor), Image.Resampling.NEAREST
        )
    elif style.zoom != 1:
        size = round(image.width * style.zoom), round(image.height * style.zoom)
        image = image.resize(
            size, rng.choice([Image.Resampling.BILINEAR, Image.Resampling.BICUBIC])
        )
    if style.family == "scanlines":
        pen = ImageDraw.Draw(image, "RGBA")
        for y in range(0, image.height, 3):
            pen.line((0, y, image.width, y), (0, 0, 0, 30))
    if style.noise:
        grain = np.random.default_rng(rng.getrandbits(32)).normal(128, style.noise, (256, 256, 3))
        repeats = (image.height // 256 + 1, image.width // 256 + 1, 1)
        layer = np.tile(grain.astype(np.uint8), repeats)[: image.height, : image.width]
        image = ImageChops.add(image, Image.fromarray(layer), offset=-128)
    if style.family == "palette":
        return image.convert("P", dither=Image.Dither.FLOYDSTEINBERG).convert("RGB")
    if style.jpeg:
        stream = io.BytesIO()
        image.save(stream, "JPEG", quality=style.jpeg)
        image = Image.open(stream).convert("RGB")
    return image
