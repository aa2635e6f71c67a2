"""Synthetic Bookworm grids, on which the tile network is trained.

Of the corpus they use the *blanks*, which are tiles without a letter, and the letters of one source
of crops. Glows, chains, countdown digits, gaps and frames are drawn here, so the real ones remain a
fair test.
"""

from __future__ import annotations

import colorsys
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageFont

from puzzlepilot.games.bookworm.draw import artwork
from puzzlepilot.games.bookworm.rules.board import (
    GEMS,
    LETTERS,
    TAUGHT_KINDS,
    WEIGHTLESS,
    WILDCARD,
    Tile,
)
from puzzlepilot.games.bookworm.rules.screen import STEP, TILE

SIDE, MARGIN = 6, 80
"""Tiles along a side of a generated grid, and pixels around it."""
SQUARE = (TILE, TILE)
FONTS = [
    Path("/usr/share/fonts", name)
    for name in (
        "truetype/vollkorn/Vollkorn-Black.ttf",
        "truetype/vollkorn/Vollkorn-ExtraBold.ttf",
        "opentype/urw-base35/URWBookman-Demi.otf",
        "opentype/urw-base35/C059-Bold.otf",
    )
]
GLOWS = {
    "amethyst": (220, 40, 240),
    "emerald": (10, 230, 40),
    "garnet": (255, 140, 10),
    "sapphire": (30, 90, 255),
    "ruby": (255, 20, 20),
    "crystal": (255, 110, 170),
    "diamond": (240, 240, 240),
    "rainbow": (240, 240, 240),
}
"""The colour that each shining kind throws on its neighbours."""
KIND_FREQUENCIES = dict.fromkeys([*GEMS, *WEIGHTLESS], 1.0) | {
    "normal": 6,
    "locked": 3,
    "rainbow": 0.6,
    "unknown": 5,
    "empty": 3,
}
"""How often each kind is drawn, relative to one gem."""


class GridGenerator:
    """Draws random grids, with the letters of one `source` of the corpus's crops."""

    def __init__(self, corpus: Path, source: int, random: Random) -> None:
        self.random = random
        self.noise = np.random.default_rng(random.getrandbits(32))
        self.blanks = {path.stem: _open_rgb(path) for path in sorted(corpus.glob("blanks/*.png"))}
        crops = [_open_rgb(corpus / f"tiles/normal/{letter}_{source}.png") for letter in LETTERS]
        self.glyphs = {
            letter: _extract_glyph(crop, self.blanks["normal"])
            for letter, crop in zip(LETTERS, crops, strict=True)
        }
        self.chains = [self._chains() for _ in range(300)]

    def grid(self) -> tuple[Image.Image, dict[tuple[int, int], Tile]]:
        """A framed grid, and its tiles by their top left corners."""
        random = self.random
        own_artwork = random.random() < 0.13
        sparse = random.random() < 0.15
        frequencies = KIND_FREQUENCIES | ({"empty": 30} if sparse else {})
        image = self._frame()
        tiles = {}
        for index, kind in enumerate(
            random.choices([*frequencies], [*frequencies.values()], k=SIDE**2)
        ):
            corner = MARGIN + index % SIDE * STEP[0], MARGIN + index // SIDE * STEP[1]
            letter = random.choice([*LETTERS, WILDCARD] if kind == "locked" else LETTERS)
            tile = Tile({"empty": None, "rainbow": WILDCARD}.get(kind, letter), kind)
            if own_artwork and kind == "unknown":
                drawn = Tile(letter, random.choice([*TAUGHT_KINDS, kind]))
                image.paste(artwork.tile_image(drawn, TILE), corner)
            else:
                image.paste(
                    artwork.tile_image(tile, TILE) if own_artwork else self._tile(tile), corner
                )
            tiles[corner] = tile
        for corner, tile in tiles.items():
            if tile.kind in GLOWS and not own_artwork and random.random() < 0.75:
                self._glow(image, corner, GLOWS[tile.kind])
            if tile.kind == "unknown" and random.random() < 0.15:
                self._glow(image, corner, self._random_colour())
            if random.random() < 0.04:
                self._pointer(image, corner)
        return image, tiles

    def _tile(self, tile: Tile) -> Image.Image:
        """A tile from the game's blanks, with its letter, and a dot or a countdown."""
        random = self.random
        if tile.letter is None:
            return self._gap()
        if tile.kind == "unknown":
            image = self._unknown_background()
        elif tile.kind == "locked":
            under = random.choice([*self.blanks]) if random.random() < 0.15 else "normal"
            image = self.blanks[under].copy()
        else:
            image = self.blanks[tile.kind].copy()
        if tile.kind in GLOWS and random.random() < 0.5:
            shine = tuple(round(part * random.uniform(0, 0.16)) for part in GLOWS[tile.kind])
            image = ImageChops.add(image, Image.new("RGB", SQUARE, shine))
        ink, halo = self._glyph(tile.letter)
        image.paste((255, 255, 255), mask=halo.point(_gain_table(random.randrange(3, 12) / 10)))
        image.paste((random.randrange(14),) * 3, mask=ink)
        pen = ImageDraw.Draw(image)
        if tile.kind == "locked":
            chains = random.choice(self.chains)
            image.paste(chains, mask=chains)
            if random.random() < 0.5:
                pen.rectangle((0, 0, TILE - 1, TILE - 1), None, (random.randint(110, 200),) * 3)
        countdown_chance = (
            0.85 if tile.kind in (*WEIGHTLESS, "locked") else 0.5 * (tile.kind == "unknown")
        )
        if random.random() < countdown_chance:
            at = 43 + random.randint(-1, 1), 43 + random.randint(-1, 1)
            typeface = ImageFont.load_default(random.randint(16, 20))
            digit = random.choice("123456789")
            pen.text(at, digit, (30, 10, 10), typeface, "mm", stroke_width=2)
            pen.text(at, digit, (240, 10, 10), typeface, "mm", stroke_width=random.randint(0, 1))
        elif random.random() < 0.85:
            dot = random.choice([(190, 125, 65), (200, 200, 205), (240, 220, 20)])
            pen.ellipse((40, 40, 48, 48), dot, (120, 100, 70))
        return image

    def _glyph(self, letter: str) -> tuple[Image.Image, Image.Image]:
        """The masks of a letter's ink and halo: mostly the real ones, and else from a font."""
        random = self.random
        if letter in self.glyphs and random.random() < 0.75:
            return self.glyphs[letter]
        return _typeset(letter, random.choice(FONTS), random.randint(21, 25), random.randint(0, 2))

    def _chains(self) -> Image.Image:
        """A random pair of crossed chains, to lay over a locked tile."""
        random = self.random
        image = Image.new("RGBA", (200, 200))
        pen = ImageDraw.Draw(image)
        radius, step = random.uniform(6, 14), random.randint(11, 24)
        ends, middle = random.randint(120, 220), random.randint(50, 170)
        for rising in (False, True):
            for link, along in enumerate(range(random.randint(0, 8), 200, step)):
                x, y = along, 200 - along if rising else along
                grey = middle + (ends - middle) * abs(along - 100) / 100 + random.gauss(0, 18)
                light, dark = (round(grey),) * 3, (round(grey * random.uniform(0.3, 0.7)),) * 3
                if link % 2:
                    dx, dy = step * 0.7, step * (-0.7 if rising else 0.7)
                    pen.line((x - dx, y - dy, x + dx, y + dy), dark, round(radius * 1.3))
                    pen.line((x - dx, y - dy, x + dx, y + dy), light, round(radius * 0.6))
                else:
                    box = (x - radius, y - radius, x + radius, y + radius)
                    pen.ellipse(box, dark if random.random() < 0.6 else None, dark, 6)
                    pen.ellipse(
                        [n + d for n, d in zip(box, (2, 2, -2, -2), strict=True)], None, light, 3
                    )
        image = image.resize(SQUARE, Image.Resampling.LANCZOS)
        links = image.getchannel("A").point(_gain_table(random.randint(7, 12) / 10))
        shadow = ImageChops.offset(links, 0, random.randint(0, 3)).filter(ImageFilter.BLUR)
        under = Image.new("RGBA", SQUARE)
        under.putalpha(shadow.point(_gain_table(random.randint(0, 12) / 10)))
        image.putalpha(links)
        image = Image.alpha_composite(under, image)
        # Over the letter they may be half transparent.
        fade = Image.radial_gradient("L").resize(SQUARE).point(_gain_table(1.8))
        fade = ImageChops.lighter(fade, Image.new("L", SQUARE, random.randint(110, 255)))
        image.putalpha(ImageChops.multiply(image.getchannel("A"), fade))
        return image

    def _gap(self) -> Image.Image:
        """An empty slot: dark wood with a grain."""
        random = self.random
        grain = self._smooth_noise(random.randint(1, 3), random.randint(4, 25)) * random.uniform(
            4, 36
        )
        slope = np.linspace(random.uniform(0, 16), random.uniform(0, 16), TILE)[:, None]
        tint = np.array([1, random.uniform(0.55, 0.95), random.uniform(0, 0.4)])
        slope[: random.randint(0, 2)] += random.uniform(0, 50)  # The edge of a shelf.
        slope += random.choice([0, random.uniform(0, 20)])
        return Image.fromarray(((grain + slope)[..., None] * tint).astype(np.uint8))

    def _unknown_background(self) -> Image.Image:
        """Clouds, stripes and shapes in any colours, or a blank in a colour not its own."""
        random = self.random
        style = random.random()
        if style < 0.12:
            hue, *rest = self.blanks[random.choice(["normal", "plague"])].convert("HSV").split()
            hue = ImageChops.add_modulo(hue, Image.new("L", SQUARE, random.randint(60, 210)))
            return Image.merge("HSV", [hue, *rest]).convert("RGB")
        if style < 0.3:
            kind = random.choice(["normal", "normal", "smashed", "plague", "diamond"])
            while np.ptp(colour := self._random_colour()) < 90 or _resembles(
                colour, self.blanks[kind]
            ):
                pass
            grey = ImageEnhance.Brightness(self.blanks[kind].convert("L")).enhance(1.25)
            return ImageChops.multiply(grey.convert("RGB"), Image.new("RGB", SQUARE, colour))
        first = np.array(self._random_colour())
        second = (
            np.array(self._random_colour())
            if random.random() < 0.6
            else first * random.uniform(0.4, 1)
        )
        if random.random() < 0.3:  # A gem's colours without its facets: fire must be no garnet.
            gem = self.blanks[random.choice(["garnet", "ruby", *list(GEMS)[:5]])]
            spots = [(random.randrange(TILE), random.randrange(TILE)) for _ in range(2)]
            first, second = (np.array(gem.getpixel(spot)) for spot in spots)
            first = first * random.uniform(0.6, 1)
        if style < 0.7:
            share = self._smooth_noise(random.randint(1, 16), random.randint(1, 16))
        else:
            y, x = np.mgrid[-1 : 1 : TILE * 1j, -1 : 1 : TILE * 1j]
            phase = random.choice(
                [x, y, x + y, x - y, np.hypot(x, y), np.arctan2(x, y) + np.hypot(x, y)]
            )
            share = 0.5 + np.sin(phase * random.uniform(1, 18) + random.uniform(0, 6)) / 2
        share = share.round() if random.random() < 0.25 else share
        image = Image.fromarray((first + (second - first) * share[..., None]).astype(np.uint8))
        if random.random() < 0.4:
            image = Image.blend(image, self.blanks["normal"], random.uniform(0.1, 0.4))
        pen = ImageDraw.Draw(image)
        if random.random() < 0.3:
            pen.rectangle(
                (0, 0, TILE - 1, TILE - 1), None, self._random_colour(), random.randint(1, 4)
            )
        for _ in range(random.choice([0, 0, 0, 3, 6])):
            pen.polygon([random.randrange(TILE) for _ in range(6)], self._random_colour())
        return image

    def _smooth_noise(self, across: int, down: int) -> np.ndarray:
        """A tile of values from 0 to 1, enlarged from so many random ones."""
        coarse = Image.fromarray(self.noise.integers(0, 256, (down, across), np.uint8))
        return np.asarray(coarse.resize(SQUARE, Image.Resampling.BICUBIC)) / 255

    def _random_colour(self) -> tuple[int, ...]:
        random = self.random
        hue = random.uniform(0, 0.14) if random.random() < 0.2 else random.random()
        parts = colorsys.hsv_to_rgb(hue, random.random() ** 0.5, random.uniform(0.3, 1))
        return tuple(round(255 * part) for part in parts)

    def _frame(self) -> Image.Image:
        """The background of a grid: wooden borders, and the seams between the rows."""
        random = self.random
        width, height = (SIDE * step + 2 * MARGIN for step in STEP)
        background = random.choice(
            [(0, 0, 0), (50, 0, 0), (10, 10, 50), (255,) * 3, self._random_colour()]
        )
        image = Image.new("RGB", (width, height), background)
        pen = ImageDraw.Draw(image)
        reach = random.choice([0, 12, 20, 30, 40, 50])
        while reach > 0:
            level = random.uniform(10, 170)
            wood = round(level), round(level * random.uniform(0.4, 0.9)), round(level * 0.15)
            inset = MARGIN - reach
            pen.rectangle((inset, inset, width - inset, height - inset), wood)
            reach -= random.randint(1, 8)
        seam = random.uniform(10, 95)
        inside = (MARGIN, MARGIN, width - MARGIN - 1, height - MARGIN - 1)
        pen.rectangle(inside, (round(seam), round(0.7 * seam), round(0.15 * seam)))
        return image

    def _glow(self, image: Image.Image, corner: tuple[int, int], colour: tuple[int, ...]) -> None:
        """Add a ring of light around the tile at `corner`."""
        random = self.random
        ring = _ring(random.randint(25, 32), random.randint(6, 11))
        light = Image.new("RGB", ring.size)
        light.paste(colour, mask=ring.point(_gain_table(random.randint(1, 9) / 10)))
        box = (corner[0] - 30, corner[1] - 30, corner[0] + 80, corner[1] + 80)
        image.paste(ImageChops.add(image.crop(box), light), box)

    def _pointer(self, image: Image.Image, corner: tuple[int, int]) -> None:
        """Draw a mouse pointer over the tile at `corner`."""
        x, y = (edge + self.random.randint(0, 45) for edge in corner)
        fill = self.random.choice([(70, 190, 40), (230, 220, 80), (255, 255, 255)])
        arrow = [x, y, x + 22, y + 11, x + 13, y + 14, x + 10, y + 24]
        ImageDraw.Draw(image).polygon(arrow, fill, (90, 70, 10))


def _open_rgb(path: Path) -> Image.Image:
    return Image.open(path).convert("RGB")


def _resembles(colour: tuple[int, ...], blank: Image.Image) -> bool:
    """Whether a colour has nearly the hue of a blank, whatever its brightness."""
    mean = np.asarray(blank).mean(axis=(0, 1))
    return bool(np.abs(np.array(colour) / max(colour) - mean / mean.max()).max() < 0.3)


def _extract_glyph(crop: Image.Image, blank: Image.Image) -> tuple[Image.Image, Image.Image]:
    """A real letter's ink and halo as masks, from where its crop is darker than the blank."""
    seen, bare = np.asarray(crop, np.float32), np.asarray(blank, np.float32)
    ink = np.clip((bare[..., 0] - seen[..., 0] - 16) / (bare[..., 0] - 24), 0, 1)
    ink[:9] = ink[44:] = ink[:, :5] = ink[:, 46:] = ink[40:, 39:] = 0
    mask = Image.fromarray((255 * ink).astype(np.uint8))
    return mask, _halo(mask)


@cache
def _typeset(letter: str, font: Path, height: int, drop: int) -> tuple[Image.Image, Image.Image]:
    """A letter's ink and halo from a font, `height` pixels high and moved down by `drop`."""
    typeface = ImageFont.truetype(font, 100)
    typeface = typeface.font_variant(
        size=round(400 * height / -typeface.getbbox("H", anchor="ls")[1])
    )
    text = letter.capitalize()
    left, _, right, _ = typeface.getbbox(text, anchor="ls")
    width = max(200, round((right - left) * 1.35))
    mask = Image.new("L", (width, 200))
    at = (width - left - right) / 2, 100 + 2 * height + 4 * drop
    ImageDraw.Draw(mask).text(at, text, 255, typeface, "ls", stroke_width=drop)
    mask = mask.resize(SQUARE, Image.Resampling.LANCZOS)
    return mask, _halo(mask)


def _halo(ink: Image.Image) -> Image.Image:
    return ink.filter(ImageFilter.MaxFilter(3)).filter(ImageFilter.GaussianBlur(1))


@cache
def _ring(radius: int, spread: int) -> Image.Image:
    y, x = np.mgrid[-54.5:55, -54.5:55]
    level = np.exp(-(((np.hypot(x, y) - radius) / spread) ** 2))
    return Image.fromarray((255 * level).astype(np.uint8))


@cache
def _gain_table(factor: float) -> list[int]:
    """The table for `Image.point` that multiplies levels by a factor."""
    return [min(255, round(level * factor)) for level in range(256)]
