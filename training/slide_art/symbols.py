"""The symbols in a square of side 1, and its antennas. Each call invents a new design.

`line` is the width of a stroke, and `symbol_width` the width that a symbol may fill.
"""

from __future__ import annotations

import cmath
import math
from random import Random

from training.slide_art.shapes import (
    Shape,
    arc,
    box,
    curve,
    disc,
    erased,
    fitted,
    frame,
    mirrored,
    outlined,
    placed,
    polygon,
    ring,
    stroke,
)


def goal(rng: Random, line: float, symbol_width: float) -> Shape:
    """A ring, sometimes with a dot or a second ring in it."""
    radius = rng.uniform(0.17, max(0.2, symbol_width / 2))
    shape = ring(0, radius, min(line * rng.uniform(0.9, 1.7), 0.55 * radius))
    if radius > 3.6 * line and rng.random() < 0.3:
        shape += rng.choice([disc(0, 0.3 * radius), ring(0, 0.5 * radius, line)])
    return shape


def portal(rng: Random, line: float, frame_width: float) -> Shape:
    """A small square shifted to the right, inside a frame of `frame_width`."""
    side = rng.uniform(0.2, 0.44)
    touching = 0.5 - side / 2 - rng.choice([0, frame_width, frame_width])
    shift = touching if rng.random() < 0.4 else rng.uniform(0.12, max(0.13, touching))
    radius = rng.choice([0, 0, 0.15 * side])
    if rng.random() < 0.5:
        return box(shift, side, side, radius)
    return frame(shift, side, side, line, radius)


def dot(rng: Random) -> Shape:
    """The dot in the middle of some teleporters."""
    radius = rng.uniform(0.05, 0.14)
    return rng.choice([disc(0, radius), box(0, 2 * radius, 2 * radius), disc(0, radius, 4)])


def antenna(rng: Random, line: float, gap: float) -> Shape:
    """An antenna on the right side. `gap` is the distance to the next square."""
    reach = min(rng.uniform(0.18, 0.5), 0.72 * gap)
    start = 0 if rng.random() < 0.55 or gap < 0.4 else rng.uniform(0.15, 0.42) * reach
    reach = min(reach, 0.8 * gap - start)
    offsets = rng.choices([[0], [-0.13j, 0.13j], [-0.2j, 0, 0.2j]], [30, 2, 1])[0]
    knob = min(line * rng.uniform(0.9, 1.7), 0.1, reach / 3) * (rng.random() < 0.35)
    shape = []
    for offset in offsets:
        shape += stroke([0.49 + start + offset, 0.5 + reach - knob + offset], line)
        if knob:
            shape += disc(0.5 + reach - knob + offset, knob, rng.choice([12, 12, 4]))
    return shape


def key(rng: Random, line: float, symbol_width: float) -> Shape:
    """A key, at any angle."""
    extent = rng.uniform(0.72, 1) * symbol_width
    line /= extent
    radius = max(rng.uniform(0.14, 0.29), 1.45 * line)
    if rng.random() < 0.22:
        shape = _door_key(rng, line)
    else:
        shape = _bow(rng, radius, line) + _blade(rng, radius, line)
    if rng.random() < 0.5:
        shape = mirrored(shape)
    turns = rng.randrange(8) / 8 if rng.random() < 0.6 else rng.random()
    turned = placed(fitted(shape, 1), cmath.rect(1, math.tau * turns))
    return rng.choice([fitted(turned, extent), placed(turned, extent)])


def _bow(rng: Random, radius: float, line: float) -> Shape:
    """A key's head."""
    kind = rng.choices(
        ["ring", "oval", "square", "angular", "clover", "solid"], [20, 3, 2, 2, 1, 3]
    )
    match kind[0]:
        case "ring":
            return ring(radius, radius, line * rng.uniform(0.9, 1.4))
        case "oval":
            return frame(radius, 2 * radius, 2.7 * radius, line, radius)
        case "square":
            return frame(radius, 2 * radius, 2 * radius, line, rng.uniform(0, 0.5) * radius)
        case "angular":
            return ring(radius, 1.15 * radius, 1.3 * line, rng.choice([4, 6]))
        case "clover":
            leaves = (radius * point for point in (0.5, 1.4 + 0.7j, 1.4 - 0.7j))
            return [part for at in leaves for part in ring(at, 0.7 * radius, 0.8 * line)]
    return disc(radius, radius)


def _blade(rng: Random, radius: float, line: float) -> Shape:
    """A key's shaft and teeth, from a head of this radius to x = 1."""
    shape = stroke([2 * radius - line / 2, 1], line * rng.uniform(0.9, 1.3))
    depth = line / 2 + rng.uniform(0.1, 0.24)
    at, spacing = 1 - line / 2 - rng.choice([0, 0, 0.07]), line + rng.uniform(0.05, 0.14)
    if rng.random() < 0.12:
        return shape + box(at - 0.08 + 0.5j * depth, 0.16 + line, depth)
    for _ in range(rng.choice([1, 2, 2, 2, 2, 3])):
        shape += stroke([at, at + 1j * depth * rng.choice([1, 1, 0.75])], line)
        at -= spacing
        if at < 2 * radius + line:
            break
    return shape


def _door_key(rng: Random, line: float) -> Shape:
    """A heavy head with a small hole, and a saw-toothed or stepped blade."""
    radius, half = rng.uniform(0.22, 0.33), rng.uniform(0.06, 0.12)
    count, depth = rng.randint(2, 3), rng.uniform(0.06, 0.14)
    edge = [
        0.95 - (0.95 - 2 * radius) * n / (2 * count) + 1j * (half + depth * (n % 2))
        for n in range(2 * count + 1)
    ]
    blade = polygon([radius - 1j * half, 0.93 - 1j * half, 1, *edge, radius + 1j * half])
    solid = disc(radius, radius, 14) + blade
    hole = disc(radius * rng.uniform(0.65, 1), radius * rng.uniform(0.22, 0.45), 12)
    if line < 0.1 and rng.random() < 0.35:
        return outlined(solid, line) + hole
    return solid + erased(hole)


def lock(rng: Random, line: float, symbol_width: float) -> Shape:
    """A padlock or a keyhole, upright."""
    extent = rng.uniform(0.66, 0.97) * symbol_width
    line /= extent
    if rng.random() < 0.6:
        return fitted(_padlock(rng, line), extent)
    shape = _keyhole(rng)
    if line < 0.1 and (variant := rng.random()) < 0.3:
        plate = (
            disc(0, 0.8) + erased(shape) if variant < 0.07 else ring(0, 0.85, 1.6 * line) + shape
        )
        shape = plate if variant < 0.14 else outlined(shape, line)
    return fitted(shape, extent)


def _keyhole(rng: Random) -> Shape:
    """An upright keyhole, 1 high."""
    radius = rng.uniform(0.2, 0.34)
    neck = radius * rng.uniform(0.15, 0.55)
    foot = max(neck, 0.1) if rng.random() < 0.3 else radius * rng.uniform(0.6, 1.15)
    neck = foot if foot <= max(neck, 0.1) else neck
    head = 1j * (radius - 0.5)
    stem = polygon([head - neck, head + neck, foot + 0.5j, -foot + 0.5j])
    return disc(head, radius, 16) + stem


def _padlock(rng: Random, line: float) -> Shape:
    """A padlock about 1 high, whose body starts at y = 0."""
    width, height = rng.uniform(0.66, 1.08), rng.uniform(0.48, 0.68)
    radius = max(width * rng.uniform(0.25, 0.42), 1.5 * line)
    top, bar = height - 1, line * rng.uniform(0.9, 1.4)
    legs = min(top + radius, 0) + rng.choice([0, 0, 0.06])
    if rng.random() < 0.12:
        shape = frame(0.5j * (top + 0.2), 2 * radius, 0.2 - top, bar, 0.3 * radius)
    else:
        shape = arc(1j * legs, radius, bar, 0.5, 1)
        for x in (radius - bar / 2, bar / 2 - radius):
            shape += stroke([x + 1j * legs, x + 0.15j], bar)
    middle, corner = 0.5j * height, rng.choices([0, 0.07, 0.15, 0.5], [4, 4, 2, 1])[0]
    keyhole = rng.choice(
        [
            [],
            disc(middle, rng.uniform(0.06, 0.11), 10),
            box(middle, min(line, 0.13), 0.4 * height),
            placed(_keyhole(rng), 0.55 * height, middle),
        ]
    )
    if rng.random() < 0.5:
        return shape + box(middle, width, height, corner) + erased(keyhole)
    return shape + frame(middle, width, height, line, corner) + keyhole


def other(rng: Random, line: float, symbol_width: float) -> Shape:
    """A button's icon, or a symbol that the puzzle is not known to have."""

    def random_point() -> complex:
        return complex(rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5))

    line /= symbol_width
    match rng.randrange(11):
        case 0 | 1:  # Undo, or restart.
            sweep = rng.uniform(0.45, 0.8)
            tip = cmath.rect(1, math.tau * sweep)
            head = placed(polygon([-0.22, 0.22, 0.3j]), tip, (0.5 - line / 2) * tip)
            shape = arc(0, 0.5, line, 0, sweep) + head
        case 2:  # Pause, or a menu.
            count = rng.randint(2, 3)
            shape = [p for n in range(count) for p in box(0.8 * n / count, max(line, 0.12), 0.8)]
        case 3:
            shape = rng.choice([disc(0, 0.5, 3), ring(0, 0.6, 2 * line, 3), ring(0, 0.6, line, 4)])
        case 4:  # A star, or a cog.
            rays, inner = rng.choice([(4, 0.15), (5, 0.2), (6, 0.25), (8, 0.28)])
            points = curve(0, 1, 0, 1, 2 * rays)
            shape = polygon(p * (inner if n % 2 else 0.5) for n, p in enumerate(points))
        case 5:
            shape = stroke([-0.5, 0.5], line) + stroke([-0.5j, 0.5j], line)
        case 6:
            shape = stroke([0.1 - 0.4j, 0.5, 0.1 + 0.4j], line)
            shape += stroke([-0.5, 0.5], line) * rng.randint(0, 1)
        case 7:  # A house.
            shape = polygon([-0.5j, 0.5, 0.35, 0.35 + 0.5j, -0.35 + 0.5j, -0.35, -0.5])
        case 8:
            turns = curve(0, 1, 0, rng.uniform(1.6, 2.2), 28)
            shape = stroke([point * (0.05 + n / 60) for n, point in enumerate(turns)], line)
        case 9:
            shape = stroke([random_point() for _ in range(rng.randint(3, 5))], line)
        case _:  # A flag.
            shape = stroke([-0.5j, 0.5j], line) + polygon([-0.5j, 0.6 - 0.25j, 0])
    turn = cmath.rect(1, math.tau * rng.randrange(8) / 8) if rng.random() < 0.6 else 1
    return fitted(placed(shape, turn), rng.uniform(0.65, 1) * symbol_width)
