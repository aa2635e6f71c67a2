"""Flags, mines, crosses, pointers and foreign marks, each as RGBA cut to its ink."""

from __future__ import annotations

import colorsys
import math
from random import Random

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from training.minesweeper_skins import fonts

Colour = tuple[int, int, int]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)

_FLAG_ICONS = {
    "Symbola": "⚑⚐🚩🏴🏳",
    "FontAwesome": "\uf024\uf11d\uf11e",
    "MaterialIcons": "\ue153\ue16e\uef75",
    "DejaVuSans.": "⚑⚐",
}
_MINE_ICONS = {
    "Symbola": "💣💥✸✹✺☀☠❋✱⚙",
    "FontAwesome": "\uf1e2\uf0a3\uf069",
    "DejaVuSans.": "*☼☢✳",
}
_NOT_CELLS = "AaCcDdEeHhKkMmNnRrUuVvWwYy9999%&=+<>~"


def any_colour(random: Random) -> Colour:
    saturation = random.choice([0, random.random() * 0.3, random.random(), random.random()])
    red, green, blue = colorsys.hsv_to_rgb(random.random(), saturation, random.random() ** 0.6)
    return int(red * 255), int(green * 255), int(blue * 255)


def brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def ink_on(random: Random, ground: Colour, *liked: Colour) -> Colour:
    """A colour that shows on the ground: the first liked one that does, or else any."""
    choices = iter(liked)
    while True:
        ink = next(choices, None) or any_colour(random)
        if abs(brightness(ink) - brightness(ground)) + 0.3 * math.dist(ink, ground) > 62:
            return ink


def inked(mask: Image.Image, colour: Colour) -> Image.Image:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return image


def edged(image: Image.Image, colour: Colour, width: int, shadow: bool) -> Image.Image:
    """The glyph with a shadow, or else with an outline."""
    image = ImageOps.expand(image, width + 1)
    mask = image.getchannel("A")
    if shadow:
        mask = ImageOps.expand(mask, (width, width, 0, 0)).crop((0, 0, *mask.size))
    else:
        mask = mask.filter(ImageFilter.BoxBlur(width)).point(lambda level: min(255, level * 8))
    return _cut(Image.alpha_composite(inked(mask, colour), image))


def shaded(image: Image.Image, ground: Colour, depth: float) -> Image.Image:
    """The glyph fading toward the ground from top to bottom."""
    ramp = Image.linear_gradient("L").resize(image.size).point(lambda level: int(level * depth))
    faded = Image.composite(Image.new("RGBA", image.size, ground), image, ramp)
    faded.putalpha(image.getchannel("A"))
    return faded


def flag(random: Random, ground: Colour) -> Image.Image:
    red = (random.randint(190, 255), random.randint(0, 70), random.randint(0, 60))
    cloth = ink_on(random, ground, *random.choice([[red], [red], [], [(45, 50, 55), WHITE]]))
    choice = random.random()
    if choice < 0.08 and (picture := fonts.emoji(random.choice("🚩🚩🚩🚩⛳🏁🏴"))):
        return picture
    if choice < 0.22 and (icon := _icon(random, _FLAG_ICONS)):
        return inked(icon, cloth)
    between = random.uniform
    wood = ink_on(random, ground, *random.choice([[BLACK], [BLACK], [cloth], [WHITE], []]))
    image = Image.new("RGBA", (96, 72))
    pen = ImageDraw.Draw(image)
    pole, reach, drop, top = between(1, 3.5), between(20, 44), between(22, 38), between(4, 8)
    x, foot = 36, between(max(46, top + drop + 6), 62)
    pen.rectangle((x - pole, random.choice([4, top, top + drop - 4]), x + pole, foot), wood)
    start = x + random.choice([-pole, pole])
    shape = random.choice(["pennant"] * 4 + ["square", "wavy", "wavy", "forked"])
    tip = drop * random.choice([0.5, 0.5, between(0.2, 1)])
    wave, turn = between(1.5, 5) * (shape == "wavy" or random.random() < 0.15), between(0, 6.3)
    upper, lower = [], []
    for step in range(9):
        along = step / 8
        lift = top + wave * (math.sin(turn + along * 6) - math.sin(turn))
        taper = along * (shape == "pennant")
        upper.append((start + reach * along, lift + tip * taper))
        lower.append((start + reach * along, lift + drop - (drop - tip) * taper))
    notch = [(start + reach * 0.65, top + drop / 2)] if shape == "forked" else []
    outline = wood if random.random() < 0.2 else None
    fill = None if outline and random.random() < 0.2 else cloth
    pen.polygon([*upper, *notch, *lower[::-1]], fill, outline, 3)
    base, half = (
        random.choice(["", "", "", "steps", "steps", "bar", "mound", "oval"]),
        between(8, 26),
    )
    middle = x + random.choice([0, between(0, 6)])
    if base in ("steps", "bar"):
        pen.rectangle((middle - half, foot - between(3, 11), middle + half, foot), wood)
    if base == "steps":
        pen.rectangle((middle - half / 2, foot - between(11, 17), middle + half / 2, foot), wood)
    elif base == "mound":
        pen.polygon(
            [(middle - half, foot), (x, foot - between(7, 16)), (middle + half, foot)], wood
        )
    elif base == "oval":
        pen.ellipse((x - half * 0.7, foot - 6, x + half * 0.7, foot + 4), wood)
    if random.random() < 0.15:
        pen.ellipse((x - pole - 2, 0, x + pole + 2, 2 * pole + 4), wood)
    if random.random() < 0.2:
        image = image.rotate(between(-22, 22), Image.Resampling.BILINEAR, expand=True)
    # In one colour, a flag that flies to the left is all but a heavy 1.
    leftward = 0.06 if math.dist(wood, cloth) < 60 else 0.6 if base else 0.2
    return _cut(ImageOps.mirror(image) if random.random() < leftward else image)


def mine(random: Random, ground: Colour) -> Image.Image:
    ink = ink_on(random, ground, *random.choice([[BLACK], [(50, 52, 56)], []]))
    choice = random.random()
    if choice < 0.1 and (picture := fonts.emoji(random.choice("💣💣💣💥💀🌼"))):
        return picture
    if choice < 0.22 and (icon := _icon(random, _MINE_ICONS)):
        return inked(icon, ink)
    between = random.uniform
    image = Image.new("RGBA", (72, 72))
    pen = ImageDraw.Draw(image)
    radius, spikes = between(15, 25), random.choice([0, 1, 1, 4, 5, 6, 6, 8, 8, 8, 8, 8, 10, 12])
    turn = between(-2.3, -0.6) if spikes == 1 else random.choice([0, math.pi / 2, between(0, 1)])
    thick, pointed, knobs = random.randint(3, 8), random.random() < 0.35, random.random() < 0.15
    short = random.choice([1, between(0.8, 1)])

    def at(angle: float, distance: float) -> tuple[float, float]:
        return 36 + distance * math.cos(angle), 36 + distance * math.sin(angle)

    for spike in range(spikes):
        angle = turn + 2 * math.pi * spike / spikes
        x, y = at(angle, 30 * (short if spike % 2 else 1))
        if pointed and spikes > 1:
            wide = min(0.55, math.pi / spikes)
            pen.polygon([at(angle - wide, radius - 1), (x, y), at(angle + wide, radius - 1)], ink)
        else:
            pen.line([(36, 36), (x, y)], ink, thick)
        if knobs or spikes == 1:
            spark = (255, random.randint(60, 220), 0) if spikes == 1 else ink
            pen.ellipse((x - 4, y - 4, x + 4, y + 4), spark)
    pen.ellipse((36 - radius, 36 - radius, 36 + radius, 36 + radius), ink)
    if random.random() < 0.25:  # Shaded like a ball.
        for step in range(1, 7):
            size, middle = radius * (1 - step / 7), 36 - step
            corners = (middle - size, middle - size, middle + size, middle + size)
            pen.ellipse(corners, mixed(ink, WHITE, step / 10))
    elif random.random() < 0.6:
        middle, size = random.choice([29, 29, 36]), between(2.5, 6)
        glint = random.choice([WHITE, WHITE, any_colour(random)])
        shape = random.choice([pen.ellipse, pen.rectangle])
        shape((middle - size, middle - size, middle + size, middle + size), glint)
    return _cut(image)


def crossed(random: Random, ground: Colour) -> Image.Image:
    """What marks a wrong flag: a cross over a mine, over a flag or alone."""
    image = Image.new("RGBA", (64, 64))
    if under := random.choice([mine, mine, flag, flag, None]):
        _centre(image, under(random, ground), random.randint(48, 62))
    ink = ink_on(random, ground, *random.choice([[(255, 0, 0)], [(210, 30, 30)], [BLACK], []]))
    if under is mine and brightness(ink) < 50:
        ink = (255, 0, 0)
    pen, near, thick = ImageDraw.Draw(image), random.randint(2, 9), random.randint(4, 10)
    pen.line((near, near, 64 - near, 64 - near), ink, thick)
    pen.line((near, 64 - near, 64 - near, near), ink, thick)
    return _cut(image)


def doubted_flag(random: Random, ground: Colour) -> Image.Image:
    """A flag with a small question mark beside its pole."""
    image = Image.new("RGBA", (80, 72))
    ink = ink_on(random, ground, (45, 50, 55))
    pen = ImageDraw.Draw(image)
    pen.rectangle((8, 4, 8 + random.randint(3, 7), 60), ink)
    reach, drop = random.randint(44, 58), random.randint(30, 40)
    outline = [(10, 4), (reach, drop / 2 + 2), (10, drop)]
    if random.random() < 0.3:
        outline[1:2] = [(reach - 6, 6), (reach - 6, drop - 4)]
    pen.polygon(outline, random.choice([ink, ink, ink_on(random, ground, (220, 20, 20))]))
    mark = fonts.printed(fonts.text_font(random), "?", random.randint(1, 3))
    height = random.randint(24, 36)
    mark = inked(mark.resize((height * 5 // 8, height)), ink)
    image.alpha_composite(mark, (random.randint(32, 48), random.randint(60, 68) - height))
    return _cut(image)


def printed_flag(random: Random, ground: Colour) -> Image.Image:
    """A flag with a question mark on its cloth."""
    image, between = Image.new("RGBA", (80, 76)), random.uniform
    pen, blue = ImageDraw.Draw(image), (random.randint(20, 80), random.randint(50, 120), 190)
    cloth = ink_on(random, ground, *random.choice([[blue], []]))
    wood = ink_on(random, ground, *random.choice([[BLACK], [(90, 90, 90)], []]))
    reach, drop, lean = between(50, 62), between(34, 48), between(-4, 4)
    pen.rectangle((12, 4, 12 + between(3, 8), 66), wood)
    if random.random() < 0.6:
        pen.rectangle((between(2, 10), between(54, 62), between(24, 38), 68), wood)
    corners = [(16, 6), (reach, 6 + lean), (reach, drop + 6 + lean), (16, drop + 6)]
    pen.polygon(corners, cloth, random.choice([None, wood]), 2)
    if random.random() < 0.5:
        image, reach = ImageOps.mirror(image), 128 - reach
    height = round(drop * between(0.6, 0.85))
    mark = fonts.printed(fonts.text_font(random), "?", random.randint(1, 3))
    mark = inked(mark.resize((height * 5 // 8, height)), ink_on(random, cloth, WHITE, BLACK))
    corner = round((reach + 16 - mark.width) / 2), round(6 + (drop - height) / 2)
    image.alpha_composite(mark, corner)
    return _cut(image)


def doubled(random: Random, mark: Image.Image) -> Image.Image:
    """A character twice, the second perhaps a little lower."""
    width = round(mark.height * random.uniform(0.4, 0.6))
    gap, drop = (round(mark.height * random.uniform(0, most)) for most in (0.2, 0.25))
    both = Image.new("L", (2 * width + gap, mark.height + drop))
    for corner in (0, 0), (width + gap, drop):
        both.paste(mark.resize((width, mark.height)), corner)
    return both


def typed(random: Random, ground: Colour, character: str) -> Image.Image:
    """What a terminal prints for a flag or a mine."""
    mask = fonts.printed(fonts.text_font(random), character, random.choice([0, 0, 1]))
    return inked(mask, ink_on(random, ground, *random.choice([[(240, 60, 60)], []])))


def flower(random: Random, ground: Colour) -> Image.Image:
    """What peaceful skins hide in place of a mine."""
    image = Image.new("RGBA", (72, 72))
    pen, ink = ImageDraw.Draw(image), ink_on(random, ground)
    petals, size, turn = random.randint(5, 8), random.uniform(8, 13), random.uniform(0, 1)
    outline = random.choice([None, ink_on(random, ink)])
    for petal in range(petals):
        angle = turn + 2 * math.pi * petal / petals
        x, y = 36 + 20 * math.cos(angle), 36 + 20 * math.sin(angle)
        pen.ellipse((x - size, y - size, x + size, y + size), ink, outline, 3)
    pen.ellipse((25, 25, 47, 47), ink_on(random, ink))
    return _cut(image)


def foreign(random: Random, ground: Colour) -> Image.Image:
    """What other grids hold: letters, longer numbers, words and icons."""
    choice = random.random()
    if choice < 0.25:
        first, last = random.choice([(0x1F345, 0x1F37F), (0x1F400, 0x1F43E), (0x1F4BA, 0x1F4FC)])
        if picture := fonts.emoji(chr(random.randint(first, last))):
            return picture
    if choice < 0.35 and (icon := _icon(random, {"DejaVuSans.": "♔♕♖♘♚♛♜♞←→↑↓✓☰♫"})):
        return inked(icon, ink_on(random, ground))
    text = random.choice(_NOT_CELLS)
    if choice > 0.65:
        text = str(random.choice([random.randint(10, 31), random.randint(10, 199)]))
    elif choice > 0.58:
        text = "".join(random.choices(_NOT_CELLS, k=3))
    return inked(fonts.printed(fonts.text_font(random), text), ink_on(random, ground, BLACK))


def pointer(random: Random) -> Image.Image:
    image = Image.new("RGBA", (52, 80))
    fill, outline = random.choice([(WHITE, BLACK), (BLACK, WHITE)])
    arrow = [(2, 2), (48, 48), (29, 49), (39, 72), (29, 77), (18, 53), (2, 67)]
    hand = [(14, 2), (23, 2), (24, 24), (50, 32), (44, 68), (18, 68), (1, 38), (13, 42)]
    ImageDraw.Draw(image).polygon(random.choice([arrow, arrow, arrow, hand]), fill, outline, 4)
    return image


def _icon(random: Random, icons: dict[str, str]) -> Image.Image | None:
    name = random.choice(list(icons))
    found = fonts.files(name)
    return fonts.printed(found[0], random.choice(icons[name])) if found else None


def _centre(image: Image.Image, glyph: Image.Image, size: int) -> None:
    glyph = ImageOps.contain(glyph, (size, size))
    corner = (image.width - glyph.width) // 2, (image.height - glyph.height) // 2
    image.alpha_composite(glyph, corner)


def _cut(image: Image.Image) -> Image.Image:
    return image.crop(image.getbbox())
