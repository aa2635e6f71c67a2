"""The face of a cell, without its mark: a bevel, a toolkit's button, a flat tile, or nothing."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from random import Random

from PIL import Image, ImageChops, ImageDraw

from training.minesweeper_skins import trims
from training.minesweeper_skins.glyphs import BLACK, WHITE, Colour, any_colour, mixed

STYLES = {"bevel": 24, "gaps": 17, "lines": 16, "buttons": 16, "checks": 5, "unruled": 9}
STYLES |= {"merged": 4, "table": 4, "glass": 5}
"""How often each way of drawing cells is chosen."""


@dataclass(frozen=True)
class Face:
    """Lengths are in pixels."""

    colour: Colour
    opacity: int = 255
    gap: float = 0
    radius: float = 0
    bevel: float = 0
    light: tuple[float, float] = (0.0, 0.0)
    """Of the bevel's upper and lower sides, from -1 (black) to 1 (white)."""
    ramp: tuple[float, ...] = ()
    """The light on the face from top to bottom."""
    line: int = 0
    line_colour: Colour = BLACK
    line_sides: str = "all"
    """`all`, or the `first` or `last` two, so that two cells share one line."""
    trim: int = 0
    """The seed of an ornament, or 0."""
    dither: int = 0

    def draw(self, width: int, height: int) -> Image.Image:
        """The face as RGBA. It is drawn at twice the size, for smooth corners."""
        size, gap = (2 * width, 2 * height), 2 * self.gap
        left = top = math.floor(gap)
        right, bottom = size[0] - 1 - math.ceil(gap), size[1] - 1 - math.ceil(gap)
        image = Image.new("RGB", size, self.colour)
        if self.ramp:
            column = Image.new("RGB", (1, len(self.ramp)))
            column.putdata([lit(self.colour, light) for light in self.ramp])
            image = column.resize(size, Image.Resampling.BILINEAR)
        if self.trim:
            square = image.resize((64, 64))
            trims.trim(Random(self.trim), square, 0, 0)
            image = square.resize(size, Image.Resampling.BILINEAR)
        pen = ImageDraw.Draw(image)
        if inset := round(2 * self.bevel):
            slants = [(right, top), (right - inset, top + inset)]
            corners = (left + inset - 1, top + inset - 1), (right - inset + 1, bottom - inset + 1)
            slopes = [(left + inset, bottom - inset), (left, bottom)]
            for inner, outer, light in zip(
                corners, ((left, top), (right, bottom)), self.light, strict=True
            ):
                pen.polygon([outer, *slants, inner, *slopes], lit(self.colour, light))
        box, radius = (left, top, right, bottom), min(2 * self.radius, min(size) / 2 - gap - 2)
        mask = Image.new("L", size)
        stencil = ImageDraw.Draw(mask)
        stencil.rounded_rectangle(box, max(radius, 0), self.opacity)
        for target, ink in ((pen, self.line_colour), (stencil, 255)) if self.line else ():
            thick = 2 * self.line
            if self.line_sides == "all":
                target.rounded_rectangle(box, max(radius, 0), None, ink, thick)
            else:
                x, y = (0, 0) if self.line_sides == "first" else (size[0] - thick, size[1] - thick)
                target.rectangle((0, y, size[0], y + thick - 1), ink)
                target.rectangle((x, 0, x + thick - 1, size[1]), ink)
        image = image.reduce(2)
        if self.dither:
            image = trims.dithered(image, self.dither)
        image.putalpha(mask.reduce(2))
        return image

    def tinted(self, colour: Colour) -> Face:
        return replace(self, colour=colour, opacity=255)


def lit(colour: Colour, light: float) -> Colour:
    """The colour toward white, or toward black if `light` is negative."""
    return mixed(colour, WHITE if light > 0 else BLACK, abs(light))


def grey(random: Random, lowest: float = 0.0, highest: float = 1.0) -> Colour:
    return mixed(BLACK, WHITE, random.uniform(lowest, highest))


def shade_of(random: Random, colour: Colour, least: float, most: float) -> Colour:
    """A lighter or darker colour, from `least` to `most` levels away."""
    step = round(random.uniform(least, most)) * random.choice([-1, 1])
    if not 0 <= sum(colour) / 3 + step <= 255:
        step = -step
    red, green, blue = (min(255, max(0, level + step)) for level in colour)
    return red, green, blue


def other_colour(random: Random, *taken: Colour) -> Colour:
    """Any colour that differs clearly from these."""
    while True:
        colour = any_colour(random)
        if all(math.dist(colour, other) > 45 for other in taken):
            return colour


def texture(random: Random, size: tuple[int, int], colour: Colour) -> Image.Image:
    """A ground of this colour: a gradient, or clouds and blocks as in a photograph."""
    image = Image.new("RGB", size, colour)
    rough = random.random() < 0.45
    for side in (3, 9, 30, 90)[: random.randint(2, 4)] if rough else (2,):
        noise = Image.frombytes("RGB", (side, side), random.randbytes(3 * side * side))
        if random.random() < 0.5:
            noise = noise.convert("L").convert("RGB")
        smooth = Image.Resampling.NEAREST if side > 9 and random.random() < 0.3 else 2
        depth = random.uniform(0.05, 0.5 if side < 9 else 0.2)
        noise = noise.point(lambda level, depth=depth: round(128 + (level - 128) * depth))
        image = ImageChops.add(image, noise.resize(size, smooth), offset=-128)
    return image


def any_faces(random: Random, style: str, side: int) -> tuple[Face, Face, Colour]:
    """The faces of a covered and an open cell, and the colour behind them."""
    between, choose = random.uniform, random.choice
    colour = choose([any_colour(random)] * 3 + [grey(random, 0.66, 0.95)] * 2 + [grey(random)])
    near, far = shade_of(random, colour, 7, 60), other_colour(random, colour)
    pale = choose([grey(random, 0.75), grey(random, 0, 0.2)])
    opened = choose([near, near, far, pale if math.dist(pale, colour) > 20 else far])
    ground = choose([shade_of(random, opened, 8, 90), other_colour(random, colour, opened)])
    if math.dist(ground, colour) < 12:
        ground = other_colour(random, colour, opened)
    line = choose([1, 1, 1, 1, 2, max(1, round(side / 16))])
    ruled = {"line": line, "line_colour": ground, "line_sides": choose(["all", "first", "last"])}
    gap = choose([0.5, 1, 1, between(0.5, 0.07 * side), between(0.5, 0.13 * side)])
    radius = choose([0, 0, between(1, 0.2 * side), between(1, 0.2 * side), between(1, 0.55 * side)])
    spaced = {"gap": gap, "radius": radius}
    relief = {
        "bevel": choose([1, 2, side / 8, side / 8, between(1, 0.18 * side)]),
        "light": (choose([1, between(0.1, 1)]), -between(0.1, 0.6)),
    }
    covered, empty = Face(colour, **spaced), Face(opened, **spaced)
    if style == "bevel":
        opened = choose([colour, colour, lit(colour, -between(0, 0.25)), opened])
        ground = choose([lit(opened, -between(0.15, 0.5))] * 3 + [ground])
        ruled["line_colour"] = ground = ground if math.dist(ground, opened) > 14 else far
        frame = choose([{}, {}, {}, ruled, {"gap": gap}])
        covered = Face(colour, **relief, **frame)
        empty = Face(opened, **(frame or ruled))
        if random.random() < 0.15:
            empty = Face(opened, bevel=choose([1, 2]), light=relief["light"][::-1], **frame)
    elif style in ("lines", "table"):
        covered, empty = (
            Face(colour, **ruled),
            Face(colour if style == "table" else opened, **ruled),
        )
    elif style == "buttons":
        colour = choose([grey(random, 0.78, 0.97)] * 2 + [mixed(colour, WHITE, 0.6), colour])
        ground = choose([shade_of(random, colour, 0, 25), grey(random, 0.85), ground])
        ramp = choose([(), (), (0.3, -0.1), (0.1, 0.9, 0.3, -0.08), (0.5, 0.4, -0.03, -0.1)])
        edge = {"line": 1, "line_colour": shade_of(random, colour, 18, 110), "ramp": ramp}
        shape = {"gap": choose([0, 0, 0.5, 1, gap]), "radius": choose([0, 0, 2, 4])}
        covered = Face(colour, **edge, **shape)
        if random.random() < 0.25:
            covered = replace(covered, bevel=choose([1, 2]), light=relief["light"], line=0)
        pressed = choose([shade_of(random, colour, 6, 45)] * 3 + [far])
        faded = mixed(edge["line_colour"], pressed, between(0, 0.7))
        empty = replace(covered, colour=pressed, ramp=choose([(), (), ramp]), line_colour=faded)
        if covered.bevel and random.random() < 0.7:
            empty = replace(covered, light=choose([covered.light[::-1], (-0.25, -0.25)]))
    elif style == "checks":
        covered, empty = Face(colour), Face(far)
    elif style == "unruled":
        ground, empty = opened, Face(opened, 0)
        covered = choose([covered, covered, Face(colour, **relief), Face(colour, **ruled)])
        if random.random() < 0.1:
            covered = Face(colour, gap=between(0.15, 0.3) * side, radius=radius)
    elif style == "merged":
        covered = Face(far)
        empty = choose([Face(colour), Face(colour, **spaced), Face(colour, **ruled)])
    elif style == "glass":
        ground = colour
        covered = Face(choose([WHITE, far]), choose([255, random.randint(25, 160)]), **spaced)
        empty = Face(choose([WHITE, BLACK]), choose([0, random.randint(0, 60)]), **spaced)
        if covered.opacity < 255 and random.random() < 0.3:
            covered, empty = empty, covered
    if style in ("gaps", "lines", "unruled") and random.random() < 0.3:
        outline = {"line": line, "line_colour": shade_of(random, colour, 20, 120)}
        shadow = {"bevel": between(1, 0.12 * side), "light": (0, -between(0.1, 0.4))}
        covered = replace(covered, **choose([outline, shadow, {"ramp": (0.3, -0.2)}]))
        empty = replace(empty, **outline) if style == "gaps" and random.random() < 0.4 else empty
    if style not in ("merged", "table"):
        covered = replace(covered, trim=random.getrandbits(32) * (random.random() < 0.25))
        empty = replace(empty, trim=random.getrandbits(32) * (random.random() < 0.08))
    return replace(covered, dither=random.randint(25, 90) * (random.random() < 0.02)), empty, ground
