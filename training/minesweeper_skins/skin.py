"""Random skins, which draw any position: one of tiles and sprites, and one for a terminal."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial
from random import Random

from PIL import Image, ImageDraw, ImageFilter

from training.damage import jpeg, rescaled
from training.minesweeper_skins import faces, fonts, glyphs
from training.minesweeper_skins.faces import Face, grey, other_colour, shade_of
from training.minesweeper_skins.glyphs import BLACK, WHITE, Colour, any_colour, ink_on, mixed
from training.minesweeper_skins.positions import Position, neighbours

FOREIGN = "~"
"""The symbol of a mark that is no part of Minesweeper. Capital letters stand for further ones."""

_USUAL_INKS: list[Colour] = [
    *[(90, 90, 90), (0, 0, 255), (0, 128, 0), (255, 0, 0), (0, 0, 128)],
    *[(128, 0, 0), (0, 128, 128), (0, 0, 0), (128, 128, 128)],
]
_RED = (235, 30, 30)


class Skin(ABC):
    """A cell's size in pixels, the colour behind the cells, and a sprite for each symbol."""

    width: int
    height: int
    ground: Colour
    writes_zeros = False
    shows_covered_cells = True
    """False if covered cells merge, so that an untouched board is one plain shape."""
    transparent = False
    """Whether the page shows through the cells."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._sprites: dict[tuple[str, str, bool], Image.Image] = {}
        self._chequered = False

    def draw(self, position: Position, page: Image.Image, left: int, top: int) -> None:
        """Paint the cells onto a page, from this corner on."""
        for cell, (symbol, state) in enumerate(
            zip(position.symbols, self._states(position), strict=True)
        ):
            row, column = divmod(cell, position.columns)
            key = symbol, state, self._chequered and (row + column) % 2 == 1
            if key not in self._sprites:
                self._sprites[key] = self._sprite(*key)
            sprite = self._sprites[key]
            page.paste(sprite, (left + column * self.width, top + row * self.height), sprite)

    @abstractmethod
    def _sprite(self, symbol: str, state: str, odd: bool) -> Image.Image:
        """One cell as RGBA. `odd` is true on every second cell of a chequered board."""

    def _states(self, position: Position) -> list[str]:
        """For each cell `fatal`, `shown` (at the end), `met` (by flags), `hover`, `held` or ``."""
        symbols, random = position.symbols, self._random
        states = [""] * len(symbols)
        if random.random() < 0.08:
            for cell, near in enumerate(neighbours(position.rows, position.columns)):
                if symbols[cell] == str(sum(symbols[n] == "F" for n in near)) != "0":
                    states[cell] = "met"
        if random.random() < 0.4:
            for cell in position.shown_at_end:
                states[cell] = "shown"
        if random.random() < 0.3:
            states[random.randrange(len(states))] = "held" if random.random() < 0.15 else "hover"
        if position.fatal is not None and random.random() < 0.7:
            states[position.fatal] = "fatal"
        return states


class TileSkin(Skin):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        choose, between = random.choice, random.uniform
        self.style = random.choices(list(faces.STYLES), list(faces.STYLES.values()))[0]
        side = self.width = self.height = round(math.exp(between(math.log(14), math.log(62))))
        if random.random() < (0.45 if self.style in ("buttons", "table") else 0.13):
            longer = round(side * choose([between(1, 1.3), between(1, 1.7), between(1, 2.7)]))
            self.width, self.height = (longer, side) if random.random() < 0.75 else (side, longer)
        self._covered, self._open, self.ground = faces.any_faces(random, self.style, side)
        self.transparent = self.style == "glass" or (
            self.style == "unruled" and random.random() < 0.6
        )
        self.shows_covered_cells = self.style != "merged"
        self._chequered = self.style == "checks" or random.random() < 0.04
        self._chequer = between(0.025, 0.09)
        self.writes_zeros = random.random() < {"table": 1, "buttons": 0.25}.get(self.style, 0.08)
        if self.writes_zeros and random.random() < 0.25:
            self._open = self._covered
        self._typeface = fonts.typeface(random)
        small = self.style in ("buttons", "table") or random.random() < 0.2
        height = between(0.15, 0.5) if small else random.triangular(0.3, 0.9, 0.58)
        self._glyph_height = max(height * side, between(6.5, 9))
        self._stretch = choose([1, 1, 1, between(0.8, 1.35)])
        self._shift = random.gauss(0, 0.025), random.gauss(0, 0.035)
        if random.random() < (0.25 if self.width > 1.2 * self.height else 0.08):  # Not centred.
            self._shift = choose([0, -between(0, 0.45), -between(0, 0.45)]), between(-0.25, 0.15)
        # Small text is hinted to whole pixels, and looks unlike large text that has been shrunk.
        self._hinted = self._glyph_height < 15 and random.random() < 0.5
        if self._hinted:
            font = fonts.load(fonts.text_font(random), round(1.38 * self._glyph_height))
            self._typeface = partial(_hinted, font, random.random() < 0.25)
        self._inks = choose(["usual", "usual", "any", "any", "one", "one"])
        self._ink = choose([WHITE, BLACK, BLACK, grey(random), any_colour(random)])
        self._strength = between(0.2, 0.6) if random.random() < 0.12 else 1
        self._number_faces = choose([""] * 14 + ["each", "each", "all", "all", "covered"])
        self._number_colour = other_colour(random, self._covered.colour)
        self._edge = choose([None] * 12 + ["shadow", "outline", "outline"])
        self._outline = choose([BLACK, BLACK, WHITE]), random.randint(2, 6)
        self._marks: dict[str, tuple[Face, Image.Image | None]] = {}

    def _sprite(self, symbol: str, state: str, odd: bool) -> Image.Image:
        random = self._random
        if symbol not in self._marks:
            self._marks[symbol] = self._mark(symbol)
        face, glyph = self._marks[symbol]
        if state == "fatal":
            face = face.tinted(random.choice([_RED, _RED, any_colour(random)]))
        elif state == "shown":
            face = self._marks.setdefault("shown", (self._shown_face(), None))[0]
        elif state == "held" and symbol == "#" and self.style == "bevel":
            face = self._open
        elif state == "hover":
            tint = mixed(face.colour, any_colour(random), random.uniform(0.05, 0.25))
            ring = replace(face, line=random.randint(1, 2), line_colour=any_colour(random))
            face = random.choice([replace(face, colour=tint), replace(ring, line_sides="all")])
        if odd:
            light = self._chequer if glyphs.brightness(face.colour) < 110 else -self._chequer
            face = replace(face, colour=faces.lit(face.colour, light))
        sprite = face.draw(self.width, self.height)
        if glyph:
            strength = 0.3 if state == "met" else self._strength if symbol.isdigit() else 1
            glyph = glyph.copy()
            glyph.putalpha(glyph.getchannel("A").point(lambda level: round(level * strength)))
            corner = [
                min(max(round((room - size) / 2 + shift * room), 1), room - size)
                for room, size, shift in zip(sprite.size, glyph.size, self._shift, strict=True)
            ]
            sprite.alpha_composite(glyph, (corner[0], corner[1]))
        return sprite

    def _shown_face(self) -> Face:
        """The face of the cells that the game shows when it ends."""
        random = self._random
        if self.writes_zeros and random.random() < 0.5:
            return self._covered
        return self._open.tinted(shade_of(random, self._open.colour, 10, 50))

    def _mark(self, symbol: str) -> tuple[Face, Image.Image | None]:
        """The symbol's face, and what is drawn on it, at its final size."""
        random, side = self._random, min(self.width, self.height)
        face = self._face(symbol)
        ground = mixed(self.ground, face.colour, face.opacity / 255)
        height = self._glyph_height
        glyph: Image.Image | None
        if symbol in "12345678" or (symbol == "0" and self.writes_zeros):
            glyph = self._digit(symbol, ground)
            if self._hinted and glyph.height < self.height and glyph.width < self.width:
                return face, glyph
        elif symbol in "#0":
            glyph, height = _filler(random, symbol, ground, side)
        elif symbol in "F*" and random.random() < (0.1 if symbol == "F" else 0.025):
            taken = self._covered.colour, self._open.colour, self._number_colour
            colour = random.choice([_RED, (255, 220, 0), other_colour(random, *taken)])
            if all(math.dist(colour, other) > 45 for other in taken):
                return face.tinted(colour), None
            glyph = _marker(random, symbol, ground)
        else:
            glyph = _marker(random, symbol, ground)
            larger = random.choice(
                [height * random.uniform(0.9, 1.4), side * random.uniform(0.4, 0.9)]
            )
            height = max(larger, 8)
        if glyph is None:
            return face, None
        wide = glyph.width * self._stretch
        scale = min(min(height, 0.92 * self.height) / glyph.height, 0.9 * self.width / wide)
        size = max(1, round(wide * scale)), max(1, round(glyph.height * scale))
        return face, glyph.resize(
            size, random.choice([Image.Resampling.BOX, Image.Resampling.LANCZOS])
        )

    def _face(self, symbol: str) -> Face:
        random, covered, opened = self._random, self._covered, self._open
        if symbol in "12345678" and self._number_faces:
            if self._number_faces == "covered" and covered != opened:
                return covered
            own = mixed(opened.colour, any_colour(random), random.uniform(0.25, 1))
            badge = opened if opened.opacity else covered
            return badge.tinted(own if self._number_faces == "each" else self._number_colour)
        if symbol in "F?":
            return random.choice(
                [covered] * 7 + [opened, *[covered.tinted(any_colour(random))] * 2]
            )
        if symbol.isdigit() or symbol == "#":
            return covered if symbol == "#" else opened
        tinted = opened.tinted(random.choice([_RED, any_colour(random)]))
        return random.choice([opened, opened, opened, covered, covered, tinted])

    def _digit(self, symbol: str, ground: Colour) -> Image.Image:
        liked = {"usual": [_USUAL_INKS[int(symbol)]], "one": [self._ink, BLACK, WHITE], "any": []}
        glyph = glyphs.inked(
            self._typeface(symbol), ink_on(self._random, ground, *liked[self._inks])
        )
        if self._edge and self._glyph_height > 11 and not self._hinted:
            glyph = glyphs.edged(glyph, *self._outline, self._edge == "shadow")
        return glyph


class TerminalSkin(Skin):
    """Each cell is one character, with up to three more to part it from the next."""

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        choose = random.choice
        family = choose(["DejaVuSansMono", "LiberationMono", "FiraCode", "Inconsolata", "FreeMono"])
        upright = [f for f in fonts.files(family) if "Ita" not in f.name and "Obl" not in f.name]
        self.font = fonts.load(choose(upright or [None]), size := random.randint(12, 30))
        self._advance = round(self.font.getlength("0"))
        self._pattern = choose(
            ["x", "x", "x ", "x ", "x ", " x ", " x ", "[x]", " x |", "x|", " x  "]
        )
        self._ruled = self._pattern.endswith("|") and random.random() < 0.6
        self.width = self._advance * len(self._pattern)
        self._line = round(size * random.uniform(1.1, 1.45))
        self.height = self._line * (2 if self._ruled and len(self._pattern) > 2 else 1)
        self.ground = choose([BLACK, grey(random, 0, 0.2), mixed(BLACK, any_colour(random), 0.3)])
        self.ground = grey(random, 0.7) if random.random() < 0.15 else self.ground
        self.ink = ink_on(random, self.ground, grey(random, 0.7), BLACK)
        self.transparent = True
        zero = choose("    ...00--_/·*")
        taken = zero
        self._characters = {"0": zero}
        options = {"#": "###...■■■██▒░□--_?*Xo+~· ", "F": "FFFFFP!>X*M?f⚑#@", "*": "****XXM@#Bx¤o"}
        for symbol, characters in (options | {"?": "?¿q", "X": "Xx!%&"}).items():
            free = [character for character in characters if character not in taken] or ["$"]
            self._characters[symbol] = choose(free)
            taken += self._characters[symbol]
        self.writes_zeros = zero == "0"
        self._coloured = random.random() < 0.6
        lighter = shade_of(random, self.ground, 25, 180)
        self._backs = choose([(None, None)] * 4 + [(lighter, None), (None, lighter)])
        if self._characters["#"] == " " and random.random() < 0.6:
            self._backs = choose([(lighter, None), (None, lighter)])
        self.shows_covered_cells = self._characters["#"] not in " █"
        self._inks: dict[str, Colour] = {}

    def _sprite(self, symbol: str, state: str, odd: bool) -> Image.Image:
        random = self._random
        back = self._backs[symbol not in "#F?"]
        if state in ("hover", "fatal"):
            back = any_colour(random)
        ground = back or self.ground
        if symbol not in self._inks:
            liked = [] if self._coloured and symbol not in "#0" else [self.ink]
            self._inks[symbol] = ink_on(random, ground, *liked)
        sprite = Image.new("RGBA", (self.width, self.height), (*ground, 255 if back else 0))
        pen, character = ImageDraw.Draw(sprite), self._characters.get(symbol, symbol)
        font = self.font
        if not character.isascii() and (wide := fonts.files("DejaVuSansMono.")):
            font = fonts.load(wide[0], int(font.size))
        for place, shown in enumerate(self._pattern):
            middle = (place + 0.5) * self._advance, self._line / 2
            if shown == "x":
                pen.text(middle, character, self._inks[symbol], font, "mm")
            elif shown == "|" and self._ruled:
                pen.line((middle[0], 0, middle[0], self.height), self.ink)
                y = self.height - 1 if self.height == self._line else 1.5 * self._line
                pen.line((0, y, self.width, y), self.ink)
            elif shown != " ":
                pen.text(middle, shown, self.ink, self.font, "mm")
        return sprite

    @property
    def offset(self) -> tuple[float, float]:
        """How far a character stands from the middle of its sprite. A cell is centred on it."""
        place = self._pattern.index("x") + 0.5
        return place * self._advance - self.width / 2, (self._line - self.height) / 2


def _hinted(font: fonts.Font, sharp: bool, character: str) -> Image.Image:
    """A character at the font's own size; if `sharp`, with no shades of grey."""
    mask = Image.new("L", (40, 40))
    pen = ImageDraw.Draw(mask)
    pen.fontmode = "1" if sharp else "L"
    pen.text((4, 2), character, 255, font)
    return mask.crop(mask.getbbox())


def _filler(
    random: Random, symbol: str, ground: Colour, side: int
) -> tuple[Image.Image | None, float]:
    """What a few games draw on each covered or empty cell, and its height."""
    choice = random.random()
    if choice < 0.02:
        return Image.new("RGBA", (8, 8), ink_on(random, ground)), max(
            2, side * random.uniform(0.05, 0.14)
        )
    if choice < 0.035 and symbol == "#":
        return _letter(random, ground, "??#+"), side * random.uniform(0.3, 0.6)
    if choice < 0.05:
        return fonts.emoji(random.choice("🌱🌿🌊💎🍀🌳⬜🟦🧱🐟✅")), side * random.uniform(0.5, 0.9)
    return None, 0


def _letter(random: Random, ground: Colour, characters: str, *liked: Colour) -> Image.Image:
    mask = fonts.printed(
        fonts.text_font(random), random.choice(characters), random.choice([0, 0, 1, 2])
    )
    return glyphs.inked(mask, ink_on(random, ground, *random.choice([liked, [BLACK], []])))


def _shape(random: Random, ground: Colour, corners: int) -> Image.Image:
    """A plain disc, if there are no corners, or a regular polygon."""
    image = Image.new("RGBA", (64, 64))
    pen, ink = ImageDraw.Draw(image), ink_on(random, ground, *random.choice([[_RED], [BLACK], []]))
    if corners:
        pen.regular_polygon((32, 32, 31), corners, random.choice([0, 30, 45, 90]), ink)
    else:
        pen.ellipse((0, 0, 63, 63), ink)
    return image.crop(image.getbbox())


def _thinly_crossed(random: Random, ground: Colour) -> Image.Image:
    """A mine or a flag under a thin red cross, as the classic game marks a wrong flag."""
    image = random.choice([glyphs.mine, glyphs.mine, glyphs.flag])(random, ground).resize((60, 60))
    for line in (2, 4, 58, 58), (2, 58, 58, 4):
        ImageDraw.Draw(image).line(line, (255, 0, 0), random.randint(4, 7))
    return image


def _marker(random: Random, symbol: str, ground: Colour) -> Image.Image:
    """A flag, a question mark, a mine, a crossed-out flag or a foreign mark."""
    choice = random.random()
    if symbol == "F":
        if choice < 0.16:
            return _letter(random, ground, "FFFFFFPP!!!XMÞ>", _RED)
        if choice < 0.22:
            return _shape(random, ground, random.choice([0, 3, 3, 3, 4]))
        emoji = (
            fonts.emoji(random.choice("🚩" * 14 + "⚠❗📍📌🛑🚧⛔🔺🪧")) if choice < 0.34 else None
        )
        return emoji or glyphs.flag(random, ground)
    if symbol == "*":
        if choice < 0.12:
            return _letter(random, ground, "****XXMB@", _RED)
        if choice < 0.2:
            return _shape(random, ground, 0)
        if choice < 0.25:
            return random.choice([glyphs.flower, glyphs.foreign])(random, ground)
        emoji = fonts.emoji(random.choice("💣💣💣💣💣💥💀☠🔥")) if choice < 0.38 else None
        return emoji or glyphs.mine(random, ground)
    if symbol == "?":
        if choice < 0.25:
            return random.choice([glyphs.doubted_flag, glyphs.printed_flag])(random, ground)
        mark = fonts.typeface(random)("?")
        return glyphs.inked(
            glyphs.doubled(random, mark) if choice < 0.3 else mark, ink_on(random, ground)
        )
    if symbol == "X":
        return _thinly_crossed(random, ground) if choice < 0.35 else glyphs.crossed(random, ground)
    return (
        _shape(random, ground, random.choice([0, 0, 4, 6]))
        if choice < 0.15
        else glyphs.foreign(random, ground)
    )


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
