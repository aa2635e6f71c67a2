"""What stands around a board: counters, clocks, words and icons."""

from __future__ import annotations

import re
import string
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageOps

from puzzlepilot.geometry import Box
from training.minesweeper_skins import fonts, glyphs
from training.minesweeper_skins.glyphs import BLACK, WHITE, any_colour, ink_on, mixed

_WORDS = """Mines mines Bombs left Flags Marked Time Score Game Help Options Settings Easy Hard
Expert Level Best New File View Pause Start Over Display Controls Solve Board Size sec of Go Is"""
_LIT = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
_SEGMENTS = dict(zip(string.digits, _LIT, strict=True)) | {"-": "g", " ": ""}


class Line(NamedTuple):
    image: Image.Image
    ink: Box
    says: str
    """As `puzzlepilot.games.minesweeper.read.text` spells it."""


def any_line(random: Random) -> Line:
    choice = random.random()
    if choice < 0.3:
        number = str(random.choice([_number(random)] * 9 + [-random.randint(1, 99)]))
        width = random.choice([3, 3, 3, 3, 2, 4])
        return display(random, number.zfill(width) if choice < 0.27 else number.rjust(width))
    return _icon(random) if choice < 0.38 else printed(random, _phrase(random))


def printed(random: Random, words: str) -> Line:
    font = fonts.text_font(random)
    size, sharp = random.choice([10, 11, 12, 13, 14, 16, 20, 28]), random.random() < 0.1
    mask = Image.new("L", (size * (len(words) + 4), 3 * size))
    x, spacing = float(size), random.choice([0, 0, random.uniform(-0.02, 0.12) * size])
    for character in words:
        shape, advance = _character(font, size, character, sharp)
        mask.paste(255, (round(x) - 4, size - 4), shape)
        x += advance + spacing
    ground = random.choice([any_colour(random), mixed(BLACK, WHITE, random.random())])
    image = Image.new("RGB", (int(x) + size, mask.height), ground)
    ink = ink_on(random, ground, *random.choice([[BLACK, WHITE], [WHITE, BLACK], []]))
    if random.random() < 0.1:
        image.paste(BLACK, (1, 1), mask)
    image.paste(ink, (0, 0), mask)
    says = re.sub(r"[^\d/: -]+", "a", words)
    return Line(image, Box(*(mask.getbbox() or (size, size, 2 * size, 2 * size))), says)


def display(random: Random, number: str) -> Line:
    """Seven segments a digit, on a panel. The unlit ones may show, plain or dotted."""
    between = random.uniform
    width, thick, gap, space = between(22, 36), between(3, 10), between(0, 2.2), between(3, 11)
    style, pad = random.choice(["mitred", "mitred", "pointed", "square"]), between(2, 9)
    size = round(len(number) * (width + space) - space + 2 * pad), round(60 + 2 * pad)
    lit, unlit = Image.new("L", size), Image.new("L", size)
    for place, digit in enumerate(number):
        for name, corners in _segments(width, thick, gap, style).items():
            moved = [(pad + place * (width + space) + x, pad + y) for x, y in corners]
            ImageDraw.Draw(lit if name in _SEGMENTS[digit] else unlit).polygon(moved, 255)
    height = random.choice([random.randint(15, 28), random.randint(20, 44)])
    small = round(size[0] * height / size[1]), height
    smoothing = random.choice([Image.Resampling.BOX, Image.Resampling.NEAREST])
    lit, unlit = lit.resize(small, smoothing), unlit.resize(small, smoothing)
    ghost = random.choice([0, between(0.1, 0.36), between(0.1, 0.36), between(0.3, 0.55)])
    if ghost > 0.36:
        dots = bytes(255 * ((x + y) % 2) for y in range(height) for x in range(small[0]))
        unlit = ImageChops.multiply(unlit, Image.frombytes("L", small, dots))
    dark = mixed(BLACK, any_colour(random), random.choice([0, 0, 0.2]))
    ground = dark if random.random() < 0.8 else any_colour(random)
    red = random.randint(130, 255), random.choice([0, 0, 50]), random.choice([0, 0, 40])
    ink = ink_on(random, ground, *random.choice([[red], [red], [red], [(0, 255, 0)], []]))
    panel = Image.new("RGB", small, ground)
    panel.paste(mixed(ground, ink, ghost), mask=unlit)
    panel.paste(ink, mask=lit)
    frame = random.choice([mixed(BLACK, WHITE, between(0.25, 0.9))] * 3 + [any_colour(random)])
    edged = ImageOps.expand(panel, 1, mixed(frame, random.choice([BLACK, WHITE]), between(0, 0.6)))
    box = Box(0, 0, *small).grown(-pad * height / size[1]).moved(height + 1, height + 1)
    return Line(ImageOps.expand(edged, height, frame), box, number.strip())


def _segments(
    width: float, thick: float, gap: float, style: str
) -> dict[str, list[tuple[float, float]]]:
    """The corners of each segment of a digit 60 high."""

    def bar(start: float, end: float, outer: bool) -> list[tuple[float, float]]:
        """Along and across. `start` and `end` are the middles of the joints."""
        start, end, half = start + gap, end - gap, thick / 2
        if style == "square":
            start, end = start - half + gap, end + half - gap
            return [(start, -half), (end, -half), (end, half), (start, half)]
        flare = -half if style == "mitred" and outer else half
        back = [(start + flare, -half), (end - flare, -half)]
        return [(start, 0), *back, (end, 0), (end - half, half), (start + half, half)]

    near, far, foot = thick / 2, width - thick / 2, 60 - thick / 2
    upper, lower, level = bar(near, 30, True), bar(30, foot, True), bar(near, far, True)
    if style == "mitred":  # Only the corners of the digit are mitred, not its waist.
        upper[2], lower[1] = (30 - gap, -near), (30 + gap, -near)
    return {
        "a": [(along, near + across) for along, across in level],
        "d": [(along, foot - across) for along, across in level],
        "g": [(along, 30 + across) for along, across in bar(near, far, False)],
        "f": [(near + across, along) for along, across in upper],
        "e": [(near + across, along) for along, across in lower],
        "b": [(far - across, along) for along, across in upper],
        "c": [(far - across, along) for along, across in lower],
    }


@cache
def _character(
    font: Path | None, size: int, character: str, sharp: bool
) -> tuple[Image.Image, float]:
    mask = Image.new("L", (size + 12, size * 3 // 2 + 8))
    pen = ImageDraw.Draw(mask)
    pen.fontmode = "1" if sharp else "L"
    pen.text((4, 4), character, 255, fonts.load(font, size))
    return mask, fonts.load(font, size).getlength(character)


def _number(random: Random) -> int:
    return random.randrange(random.choice([10, 100, 100, 100, 1000]))


def _phrase(random: Random) -> str:
    one, other = _number(random), _number(random)
    word = random.choice(_WORDS.split())
    if random.random() < 0.5:
        word = "".join(random.choices(string.ascii_lowercase, k=random.randint(2, 5))).title()
    word = word.upper() if random.random() < 0.1 else word
    clock, tail = f"{random.randrange(20)}:{random.randrange(60):02}", word[-3:]
    return random.choice([
        *(f"{one}", f"{one}", f"{one:03}", f"-{one}", f"{one} {other}", f"{one}.{other}"),
        *(f"{one}/{other}", f"{one}/{other}", f"{one} / {other}", f"{one} / {other}"),
        *(f"{tail}: {one}", f"{tail}:{one}", f"{tail} {one}", f"{one} {word[:3]}"),
        *(f"{tail[1:]}: {one}/{other}", f"{one}x{other}", f"{one}{random.choice('s%')}"),
        *(f": {one} / {other}", f"{one}/{other}", f"{clock}] {word[:2]}", f"{word[:3]}:{one:03}"),
        *(clock, f"0{clock}", f"[{clock}]", f"({one})", word, word, f"{tail} {word[:3]}"),
    ])  # fmt: skip


def _icon(random: Random) -> Line:
    """A flag, a mine or some other small picture, alone or before a number."""
    line = printed(random, str(_number(random)))
    ground = line.image.getpixel((0, 0))
    shape = random.choice([glyphs.flag, glyphs.mine, glyphs.crossed, _round])(random, ground)
    side = round(line.ink.height * random.uniform(1, 1.7))
    shape = ImageOps.contain(shape, (side, side), Image.Resampling.BOX)
    image = ImageOps.expand(line.image, 2 * side, ground)
    ink = line.ink.moved(2 * side, 2 * side)
    x = round(ink.left - shape.width - random.uniform(0.3, 1) * ink.height)
    y = round(ink.centre[1] - shape.height / 2)
    image.paste(shape, (x, y), shape)
    box = Box(x, y, x + shape.width, y + shape.height)
    if random.random() < 0.5:
        return Line(image, Box.enclosing([box, ink]), f"a {line.says}")
    image.paste(ground, ink.grown(2).whole_pixels(image.size))
    return Line(image, box, "a")


def _round(random: Random, ground: glyphs.Colour) -> Image.Image:
    """A face or a clock."""
    if random.random() < 0.4 and (picture := fonts.emoji(random.choice("🙂😎😵⏱⏰🕑⚙🔊🏆"))):
        return picture
    image = Image.new("RGBA", (64, 64))
    pen, ink = ImageDraw.Draw(image), ink_on(random, ground, BLACK)
    fill = random.choice([(255, 255, 0), ground, any_colour(random)])
    pen.ellipse((0, 0, 63, 63), fill, ink, random.randint(2, 8))
    if random.random() < 0.5:
        pen.line([(random.randint(14, 50), 14), (32, 32), (48, random.randint(20, 44))], ink, 5)
    else:
        pen.arc((14, 14, 50, 50), 30, 150, ink, 4)
        for x in (20, 37):
            pen.ellipse((x, 19, x + 7, 26), ink)
    return image
