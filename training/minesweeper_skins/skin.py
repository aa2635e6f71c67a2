"""A random skin, which draws any board, and the damage that a screenshot suffers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from training.damage import jpeg, rescaled
from training.minesweeper_skins import fonts, glyphs, trims
from training.minesweeper_skins.glyphs import BLACK, WHITE, Colour, any_colour, ink_on, mixed

_SIDE = 64
"""Tiles are drawn at this size and scaled to the skin's."""

_USUAL_INKS: list[Colour] = [
    *[(90, 90, 90), (0, 0, 255), (0, 128, 0), (255, 0, 0), (0, 0, 128)],
    *[(128, 0, 0), (0, 128, 128), (0, 0, 0), (128, 128, 128)],
]
VARIANTS = {"i": "1", "f": "F", "q": "?", "m": "*", "!": "~"}
_STYLES = ["bevel", "bevel", "bevel", "gaps", "gaps", "lines", "checks", "glossy"]


class Skin:
    """Cells are written as in a board file. `z` is a printed zero, and `~` a foreign mark.

    The keys of `VARIANTS` draw a cell a second time, in another shape.
    """

    def __init__(self, seed: int, size: int | None = None) -> None:
        self._random = random = Random(seed)
        self.size = size or round(math.exp(random.uniform(math.log(13), math.log(56))))
        self.style = random.choice(_STYLES)
        self._covered = any_colour(random)
        if random.random() < 0.3:
            self._covered = mixed(BLACK, WHITE, random.uniform(0.68, 0.92))
        self._open = any_colour(random)
        if self.style == "bevel" and random.random() < 0.7:
            self._open = mixed(self._covered, BLACK, random.choice([0, random.uniform(0, 0.3)]))
        while self.style != "bevel" and math.dist(self._open, self._covered) < 35:
            self._open = any_colour(random)
        self.ground = self._between_tiles()
        self._gap = random.triangular(0.7, 8, 2) if self.style in ("gaps", "glossy") else 0
        self._radius = random.choice([0, random.uniform(2, 10), random.uniform(2, 24)])
        self._bevel = random.uniform(3, 10)
        self._shine, self._shade = random.uniform(0.2, 1), random.uniform(0.2, 0.6)
        self._line = random.choice([1, 1, 1, 2]) * _SIDE / max(16, self.size)
        self._lined = self.style == "lines" or (self.style == "bevel" and random.random() < 0.3)
        self._check = random.uniform(0.03, 0.09)
        self._grain = random.uniform(1, 7) * (random.random() < 0.12)
        self._slope = random.uniform(0.1, 0.5) * (random.random() < 0.15)
        self._typeface = fonts.typeface(random)
        height = random.triangular(0.18, 0.92, 0.62 if random.random() < 0.85 else 0.2)
        self.glyph_height = min(0.85, max(height, 6 / self.size))
        self._dither = random.randint(25, 110) * (random.random() < 0.04)
        self._outline = random.choice([BLACK, BLACK, WHITE]), random.randint(2, 7)
        self._stretch = random.choice([1, 1, random.uniform(0.8, 1.35)])
        self._shift = random.gauss(0, 0.02), random.gauss(0, 0.03)
        self._inks = random.choice(["usual", "any", "any", "one"])
        self._ink = ink_on(random, self._open, *random.choice([[WHITE], [BLACK], []]))
        self._tinted = random.random() < 0.15
        self._edge = random.choice([None] * 7 + ["shadow", "outline", "outline"])
        self._sheen = random.uniform(0.2, 0.6) * (random.random() < 0.15)
        self._trims = [random.getrandbits(32) * (random.random() < odds) for odds in (0.2, 0.6)]
        self._sprites: dict[tuple[str, bool], Image.Image] = {}
        self._glyphs: dict[str, tuple[Colour, Image.Image | None]] = {}

    def draw(self, rows: Sequence[str]) -> Image.Image:
        """The cells, and nothing around them."""
        image = Image.new("RGB", (len(rows[0]) * self.size, len(rows) * self.size))
        for row, line in enumerate(rows):
            for column, cell in enumerate(line):
                key = cell, self.style == "checks" and (row + column) % 2 == 1
                if key not in self._sprites:
                    self._sprites[key] = self._sprite(*key)
                image.paste(self._sprites[key], (column * self.size, row * self.size))
        if not self._grain and not self._slope:
            return image
        levels = np.asarray(image, np.float32)
        across = np.linspace(0, self._slope, image.width)[:, None]
        down = np.linspace(0, self._slope / 2, image.height)[:, None, None]
        noise = np.random.default_rng(self.size).normal(0, self._grain, (*levels.shape[:2], 1))
        return Image.fromarray(
            (levels * (1 - across) * (1 - down) + noise).clip(0, 255).astype("B")
        )

    def _between_tiles(self) -> Colour:
        random = self._random
        while True:
            shade = mixed(
                self._open, random.choice([BLACK, BLACK, WHITE]), random.uniform(0.1, 0.7)
            )
            colour = random.choice([shade, shade, any_colour(random)])
            faces = self._open, self._covered
            if all(abs(glyphs.brightness(colour) - glyphs.brightness(f)) > 14 for f in faces):
                return colour

    def _sprite(self, cell: str, odd: bool) -> Image.Image:
        if cell not in self._glyphs:
            self._glyphs[cell] = self._glyph(cell)
        face, glyph = self._glyphs[cell]
        if odd:
            face = mixed(face, BLACK if glyphs.brightness(face) > 110 else WHITE, self._check)
        cell = VARIANTS.get(cell, cell)
        raised = cell in "#F?" or (cell in "X*~" and self._random.random() < 0.4)
        tile = self._tile(face, raised).resize((self.size, self.size), Image.Resampling.BOX)
        if self._dither and raised:
            tile = trims.dithered(tile, self._dither)
        if glyph:
            share = self.glyph_height
            if not cell.isdigit() and cell != "z":
                share = min(0.88, max(share * self._random.uniform(0.9, 1.3), 8 / self.size))
            wide = glyph.width * self._stretch
            scale = self.size * min(share / glyph.height, 0.86 / wide)
            size = max(2, round(wide * scale)), max(2, round(glyph.height * scale))
            smooth = (
                Image.Resampling.BOX if self._random.random() < 0.6 else Image.Resampling.LANCZOS
            )
            glyph = glyph.resize(size, smooth)
            x = round((self.size - size[0]) / 2 + self._shift[0] * self.size)
            y = round((self.size - size[1]) / 2 + self._shift[1] * self.size)
            tile.paste(glyph, (x, y), glyph)
        return tile

    def _glyph(self, cell: str) -> tuple[Colour, Image.Image | None]:
        """The colour of the cell's face, and what is drawn on it."""
        random = self._random
        typeface = fonts.typeface(random) if cell in VARIANTS else self._typeface
        cell = VARIANTS.get(cell, cell)
        face = self._covered if cell in "#F?" else self._open
        if cell in "#0":
            return face, None
        if cell in "*X~" and random.random() < 0.5:
            face = random.choice([self._covered, (255, 0, 0), any_colour(random)])
        elif cell in "F?" and random.random() < 0.1:
            face = any_colour(random)
        elif self._tinted and cell.isdigit():
            face = mixed(face, any_colour(random), random.uniform(0.2, 0.6))
        painters = {"F": glyphs.flag, "*": glyphs.mine, "X": glyphs.crossed, "~": glyphs.foreign}
        choice = random.random()
        if cell == "?" and choice < 0.36:
            glyph = (glyphs.doubted_flag if choice < 0.2 else glyphs.printed_flag)(random, face)
        elif cell == "?" and choice < 0.48:
            glyph = glyphs.inked(glyphs.doubled(random, typeface(cell)), ink_on(random, face))
        elif cell in "F*" and choice < 0.05:
            glyph = glyphs.typed(random, face, cell)
        elif cell == "*" and choice < 0.1:
            glyph = glyphs.flower(random, face)
        elif cell in painters:
            glyph = painters[cell](random, face)
        else:
            cell = cell.replace("z", "0")
            usual = _USUAL_INKS[int(cell)] if cell.isdigit() else BLACK
            liked = {"usual": [usual], "one": [self._ink], "any": []}[self._inks]
            glyph = glyphs.inked(typeface(cell), ink_on(random, face, *liked))
            if self._edge == "outline" and self._outline[1] > 3 and random.random() < 0.4:
                fill = mixed(any_colour(random), WHITE, 0.4)  # Only the outline stands out.
                if glyphs.brightness(face) > 110 and self.size * self.glyph_height > 10:
                    return face, glyphs.edged(glyphs.inked(typeface(cell), fill), BLACK, 5, False)
        if self._sheen:
            glyph = glyphs.shaded(glyph, face, self._sheen)
        if self._edge and self.size * self.glyph_height > 10:
            glyph = glyphs.edged(glyph, *self._outline, self._edge == "shadow")
        return face, glyph

    def _tile(self, face: Colour, raised: bool) -> Image.Image:
        tile = Image.new("RGB", (_SIDE, _SIDE), self.ground if self._gap else face)
        pen = ImageDraw.Draw(tile)
        near, far = self._gap, _SIDE - 1 - self._gap
        if self._gap:
            pen.rounded_rectangle((near, near, far, far), self._radius, face)
        if self.style == "glossy":
            self._gloss(tile, face, raised)
        if self.style == "bevel" and raised:
            inner = self._bevel, self._bevel, far - self._bevel, far - self._bevel
            pen.polygon([(0, 0), (far, 0), (0, far)], mixed(face, WHITE, self._shine))
            pen.polygon([(far, far), (far, 0), (0, far)], mixed(face, BLACK, self._shade))
            pen.rectangle(inner, face)
        if seed := self._trims[raised]:
            trims.trim(Random(seed), tile, self._gap, self._radius)
        if self._lined or (self.style == "bevel" and not raised):
            thick = max(0, round(self._line) - 1)
            pen.rectangle((0, 0, _SIDE, thick), self.ground)
            pen.rectangle((0, 0, thick, _SIDE), self.ground)
        return tile

    def _gloss(self, tile: Image.Image, face: Colour, raised: bool) -> None:
        """Light that falls unevenly on a covered tile, or the shadow inside an open one."""
        near, far = self._gap, _SIDE - 1 - self._gap
        light = Image.new("L", tile.size)
        pen = ImageDraw.Draw(light)
        kind = round(self._bevel * 10) % 4
        if not raised:
            pen.line([(near, far), (near, near), (far, near)], 110, round(self._bevel * 1.5))
        elif kind == 0:
            light = Image.linear_gradient("L").resize(tile.size).point(lambda v: (255 - v) // 2)
        elif kind == 1:
            pen.ellipse((14, 14, 50, 50), 110)
        elif kind == 2:
            pen.rounded_rectangle((near + 3, near + 3, far - 3, 30), 6, 90)
        else:
            pen.line([(near + 4, far), (near + 4, near + 4), (far, near + 4)], 170, 4)
            pen.polygon([(near, near), (44, near), (near, 40)], 60)
        light = light.filter(ImageFilter.BoxBlur(7 if kind == 1 else self._shade * 5))
        inside = Image.new("L", tile.size)
        strength = round(255 * self._shine)
        ImageDraw.Draw(inside).rounded_rectangle((near, near, far, far), self._radius, strength)
        tile.paste(WHITE if raised else BLACK, mask=ImageChops.multiply(light, inside))


def damaged(random: Random, image: Image.Image, least_scale: float) -> Image.Image:
    """The picture after zooming, blur, JPEG or a GIF palette, or none of them."""
    if random.random() < 0.5:
        smoothing = random.choice(list(Image.Resampling))
        lowest = 1 if smoothing == Image.Resampling.NEAREST else min(1, max(0.5, least_scale))
        image = rescaled(image, random.uniform(lowest, 1.4), resample=smoothing)
    if random.random() < 0.1:
        image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 0.8)))
    choice = random.random()
    if choice < 0.35:
        return jpeg(image, random.randint(40, 92))
    if choice < 0.45:
        palette = image.quantize(random.choice([32, 64, 128]), Image.Quantize.FASTOCTREE)
        dither = random.choice([Image.Dither.NONE, Image.Dither.FLOYDSTEINBERG])
        return image.quantize(palette=palette, dither=dither).convert("RGB")
    return image
