"""Shapes of characters: from installed fonts, from pen strokes, and from small bitmaps."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

PACKAGES = """fonts-cantarell fonts-comfortaa fonts-comic-neue fonts-crosextra-caladea
fonts-crosextra-carlito fonts-dejavu-core fonts-dejavu-extra fonts-dseg fonts-firacode
fonts-font-awesome fonts-freefont-ttf fonts-inconsolata fonts-inter fonts-jura fonts-lato
fonts-league-spartan fonts-liberation fonts-material-design-icons-iconfont fonts-noto-color-emoji
fonts-open-sans fonts-oxygen fonts-play fonts-quicksand fonts-roboto-unhinted fonts-symbola
fonts-urw-base35"""
"""The Debian packages that the shipped weights were trained with."""

_FOLDER = Path("/usr/share/fonts")
_FAMILIES = """Cantarell Comfortaa ComicNeue Caladea Carlito DejaVuSans DejaVuSansMono DejaVuSerif
FiraCode FreeMono FreeSans FreeSerif Inconsolata Inter- Jura Lato LeagueSpartan LiberationMono
LiberationSans LiberationSerif OpenSans Oxygen Play- Quicksand Roboto- RobotoCondensed C059
NimbusSans NimbusRoman P052 URWBookman URWGothic"""

Font = ImageFont.FreeTypeFont
Typeface = Callable[[str], Image.Image]
"""From a character to its mask, cut to the ink."""


@cache
def files(prefix: str) -> list[Path]:
    """The installed fonts whose file names start so, but for the hairline ones."""
    return [
        path
        for path in _installed()
        if path.name.startswith(prefix)
        and not any(word in path.name for word in ("Thin", "Hair", "ExtraLight"))
    ]


@cache
def _installed() -> list[Path]:
    return sorted(_FOLDER.glob("*type/**/*.[ot]tf"))


def require_fonts() -> None:
    others = ["DSEG7", "Symbola", "NotoColorEmoji", "FontAwesome", "MaterialIcons"]
    if missing := [name for name in [*_FAMILIES.split(), *others] if not files(name)]:
        raise SystemExit(f"no font {missing[0]}; apt-get install {' '.join(PACKAGES.split())}")


@cache
def load(path: Path | None, size: int) -> Font:
    """A font; with no path, the one inside Pillow."""
    if path is None:
        return ImageFont.load_default(size)  # type: ignore[return-value]
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def text_font(random: Random) -> Path | None:
    """Any text font, and seldom a slanted one."""
    found = files(random.choice(_FAMILIES.split()))
    upright = [path for path in found if "Ita" not in path.name and "Obl" not in path.name]
    return random.choice(found if random.random() < 0.1 else upright) if upright else None


@cache
def printed(path: Path | None, text: str, weight: int = 0) -> Image.Image:
    mask = Image.new("L", (64 * len(text) + 48, 112))
    ImageDraw.Draw(mask).text((16, 16), text, 255, load(path, 56), stroke_width=weight)
    return mask.crop(mask.getbbox())


@cache
def emoji(character: str) -> Image.Image | None:
    """A colour emoji, if the font is installed and has it."""
    for path in files("NotoColorEmoji"):
        image = Image.new("RGBA", (140, 132))
        ImageDraw.Draw(image).text((0, 0), character, font=load(path, 109), embedded_color=True)
        if box := image.getbbox():
            return image.crop(box).reduce(2)
    return None


def typeface(random: Random) -> Typeface:
    """A way to write the digits and the question mark."""
    choice = random.random()
    if choice < 0.6:
        return partial(printed, text_font(random), weight=random.choice([0, 0, 0, 1, 2]))
    if choice < 0.66:
        return partial(_coarse, text_font(random), random.randint(10, 17))
    if choice < 0.68 and files("DSEG7"):
        path = random.choice(files("DSEG7"))
        return lambda character: printed(None if character == "?" else path, character)
    if choice < 0.78:
        return partial(_bitmap, random.choice([_HEAVY, _HEAVY, _LIGHT]), random.random() < 0.3)
    return partial(_stroked, random.getrandbits(32))


def _coarse(path: Path | None, size: int, character: str) -> Image.Image:
    """A font as an old screen shows it: whole pixels, on or off."""
    mask = Image.new("L", (32, 32))
    pen = ImageDraw.Draw(mask)
    pen.fontmode = "1"
    pen.text((4, 4), character, 255, load(path, size))
    return _blocky(mask)


def _blocky(mask: Image.Image) -> Image.Image:
    mask = mask.crop(mask.getbbox())
    return mask.resize((mask.width * 5, mask.height * 5), Image.Resampling.NEAREST)


def _bitmap(sheet: str, bold: bool, character: str) -> Image.Image:
    index = "012345678?".index(character)
    rows = [line.split()[index] + "." for line in sheet.strip().splitlines()]
    dots = np.array([[dot == "#" for dot in row] for row in rows])
    if bold and sheet is _LIGHT:
        dots |= np.roll(dots, 1, axis=1)
    return _blocky(Image.fromarray(dots.astype(np.uint8) * 255))


def _stroked(seed: int, character: str) -> Image.Image:
    """A squarish character, drawn with a broad pen."""
    random = Random(seed)
    width, across, down = random.uniform(22, 42), random.uniform(2, 8), random.uniform(2, 5)
    if character == "1" and random.random() < 0.5:
        return _wedged_one(random, across, down)
    cut, coarse = random.choice([0, 0.08, 0.15, 0.22]), random.random() < 0.4
    forms = _STROKES[character]
    mask = Image.new("L", (72, 72))
    pen = ImageDraw.Draw(mask)
    for stroke in Random(f"{seed}{character}").choice(forms).split():
        points = [np.array([int(pair[0]), int(pair[1])]) / 8 for pair in stroke.split("-")]
        path = [points[0]]
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            path += [
                corner + (end - corner) * min(0.5, cut / np.hypot(*(end - corner)))
                for end in (before, after)
            ]
        path.append(points[-1])
        for start, end in zip(path, path[1:], strict=False):  # noqa: RUF007
            for x, y in np.linspace(start, end, 12) * (width, 44) + 12:
                pen.rectangle((x - across, y - down, x + across, y + down), 255)
    if coarse:
        return _blocky(mask.reduce(5).point(lambda level: 255 * (level > 110)))
    return mask.crop(mask.getbbox())


def _wedged_one(random: Random, across: float, down: float) -> Image.Image:
    """The heavy 1 of many games: a solid wedge on a stem, most often on a foot."""
    mask = Image.new("L", (72, 72))
    pen = ImageDraw.Draw(mask)
    across, reach, drop = max(across, 4), random.uniform(7, 14), random.uniform(12, 24)
    pen.rectangle((36 - across, 10, 36 + across, 62), 255)
    left, slant = 36 - across - reach, random.uniform(0, across)
    pen.rectangle((0, 0, 36, 10 + drop), 0)
    pen.polygon(
        [(36 - slant, 10), (36, 10), (36, 11 + drop), (left, 11 + drop), (left, 7 + drop)], 255
    )
    if random.random() < 0.8:
        pen.rectangle((left, 62 - 2.4 * down, 72 - left, 62), 255)
    return mask.crop(mask.getbbox())


# Each stroke is a chain of points, x then y, from 0 to 8.
_STROKES = {
    "0": ["40-80-88-08-00-40"],
    "1": ["40-48", "22-40 40-48", "12-40 40-48 18-78", "20-40 40-48 18-78"],
    "2": ["00-80-84-04-08 08-88", "02-00-80-83-06-08 08-88", "01-00-80-83-08 08-88"],
    "3": ["00-80-84-34 34-84-88-08", "01-00-80-84-34 34-84-88-08-07", "00-80 80-43 43-84-88-08"],
    "4": ["00-04-84 80-88", "20-04 04-84 60-68", "60-05 05-85 60-68", "00-05 05-85 62-68"],
    "5": ["80-00 00-04 04-84-88-08", "80-00 00-03 03-83-88-08-07"],
    "6": ["70-00-08-88-84-04", "81-80-00-08-88-84-04", "50-03-08-88-84-04"],
    "7": ["00-80 80-88", "00-80 80-38", "00-80 80-82-45-48", "02-00 00-80 80-83-48"],
    "8": ["44-04-00-80-84-44 44-04-08-88-84-44"],
    "?": ["12-10-70-73-44-45 48-48", "01-00-80-84-34-35 38-38", "00-80-84-24-25 28-28"],
}

_HEAVY = """
.#######. ...##.. .#######. ########. ..###.###. ######### .#######. ######### .#######. .####.
######### ..###.. ######### ######### ..###.###. ######### ########. ######### ######### ##..##
###...### .####.. ###...### ......### .###..###. ###...... ###...... ......### ###...### ##..##
###...### #####.. ......### ......### .###..###. ###...... ###...... ......### ###...### ....##
###...### ..###.. ....####. ...#####. ########## ########. ########. .....###. .#######. ...##.
###...### ..###.. ..#####.. ...#####. ########## ######### ######### .....###. .#######. ..##..
###...### ..###.. #####.... ......### ......###. ......### ###...### ....###.. ###...### ..##..
###...### ..###.. ###...... ......### ......###. ......### ###...### ....###.. ###...### ......
######### ####### ######### ######### ......###. ######### ######### ...###... ######### ..##..
.#######. ####### ######### ########. ......###. ########. .#######. ...###... .#######. ..##..
"""

_LIGHT = """
.###. .#. .###. .###. ...#. ##### ..##. ##### .###. .###.
#...# ##. #...# #...# ..##. #.... .#... ....# #...# #...#
#...# .#. ....# ....# .#.#. ####. #.... ...#. #...# ....#
#...# .#. ...#. ..##. #..#. ....# ####. ..#.. .###. ...#.
#...# .#. ..#.. ....# ##### ....# #...# .#... #...# ..#..
#...# .#. .#... #...# ...#. #...# #...# .#... #...# .....
.###. ### ##### .###. ...#. .###. .###. .#... .###. ..#..
"""
