"""What is drawn in and around a square of side 1. Each call invents a new design.

`line` is the width of a stroke.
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
    cut,
    disc,
    fitted,
    frame,
    mirrored,
    outlined,
    placed,
    polygon,
    ring,
    stroke,
)


def goal(chance: Random, line: float, room: float) -> Shape:
    radius = chance.uniform(0.17, max(0.2, room / 2))
    shape = ring(0, radius, min(line * chance.uniform(0.9, 1.7), 0.55 * radius))
    if radius > 3.6 * line and chance.random() < 0.3:
        shape += chance.choice([disc(0, 0.3 * radius), ring(0, 0.5 * radius, line)])
    return shape


def portal(chance: Random, line: float, wall: float) -> Shape:
    """One whose side is `right`. `wall` is the width of the square's frame."""
    side = chance.uniform(0.2, 0.44)
    touching = 0.5 - side / 2 - chance.choice([0, wall, wall])
    shift = touching if chance.random() < 0.4 else chance.uniform(0.12, max(0.13, touching))
    radius = chance.choice([0, 0, 0.15 * side])
    if chance.random() < 0.5:
        return box(shift, side, side, radius)
    return frame(shift, side, side, line, radius)


def dot(chance: Random) -> Shape:
    radius = chance.uniform(0.05, 0.14)
    return chance.choice([disc(0, radius), box(0, 2 * radius, 2 * radius), disc(0, radius, 4)])


def antenna(chance: Random, line: float, gap: float) -> Shape:
    """One on the right side. `gap` is the distance to the next square."""
    reach = min(chance.uniform(0.18, 0.5), 0.72 * gap)
    start = 0 if chance.random() < 0.55 or gap < 0.4 else chance.uniform(0.15, 0.42) * reach
    reach = min(reach, 0.8 * gap - start)
    offsets = chance.choices([[0], [-0.13j, 0.13j], [-0.2j, 0, 0.2j]], [30, 2, 1])[0]
    knob = min(line * chance.uniform(0.9, 1.7), 0.1, reach / 3) * (chance.random() < 0.35)
    shape = []
    for offset in offsets:
        shape += stroke([0.49 + start + offset, 0.5 + reach - knob + offset], line)
        if knob:
            shape += disc(0.5 + reach - knob + offset, knob, chance.choice([12, 12, 4]))
    return shape


def key(chance: Random, line: float, room: float) -> Shape:
    extent = chance.uniform(0.72, 1) * room
    line /= extent
    radius = max(chance.uniform(0.14, 0.29), 1.45 * line)
    if chance.random() < 0.22:
        shape = _door_key(chance, line)
    else:
        shape = _bow(chance, radius, line) + _blade(chance, radius, line)
    if chance.random() < 0.5:
        shape = mirrored(shape)
    turns = chance.randrange(8) / 8 if chance.random() < 0.6 else chance.random()
    turned = placed(fitted(shape, 1), cmath.rect(1, math.tau * turns))
    return chance.choice([fitted(turned, extent), placed(turned, extent)])


def _bow(chance: Random, radius: float, line: float) -> Shape:
    kind = chance.choices(
        ["ring", "oval", "square", "angular", "clover", "solid"], [20, 3, 2, 2, 1, 3]
    )
    match kind[0]:
        case "ring":
            return ring(radius, radius, line * chance.uniform(0.9, 1.4))
        case "oval":
            return frame(radius, 2 * radius, 2.7 * radius, line, radius)
        case "square":
            return frame(radius, 2 * radius, 2 * radius, line, chance.uniform(0, 0.5) * radius)
        case "angular":
            return ring(radius, 1.15 * radius, 1.3 * line, chance.choice([4, 6]))
        case "clover":
            leaves = (radius * spot for spot in (0.5, 1.4 + 0.7j, 1.4 - 0.7j))
            return [part for at in leaves for part in ring(at, 0.7 * radius, 0.8 * line)]
    return disc(radius, radius)


def _blade(chance: Random, radius: float, line: float) -> Shape:
    shape = stroke([2 * radius - line / 2, 1], line * chance.uniform(0.9, 1.3))
    depth = line / 2 + chance.uniform(0.1, 0.24)
    at, spacing = 1 - line / 2 - chance.choice([0, 0, 0.07]), line + chance.uniform(0.05, 0.14)
    if chance.random() < 0.12:
        return shape + box(at - 0.08 + 0.5j * depth, 0.16 + line, depth)
    for _ in range(chance.choice([1, 2, 2, 2, 2, 3])):
        shape += stroke([at, at + 1j * depth * chance.choice([1, 1, 0.75])], line)
        at -= spacing
        if at < 2 * radius + line:
            break
    return shape


def _door_key(chance: Random, line: float) -> Shape:
    """A heavy head with a small hole, and a saw-toothed or stepped blade."""
    radius, half = chance.uniform(0.22, 0.33), chance.uniform(0.06, 0.12)
    count, depth = chance.randint(2, 3), chance.uniform(0.06, 0.14)
    edge = [
        0.95 - (0.95 - 2 * radius) * n / (2 * count) + 1j * (half + depth * (n % 2))
        for n in range(2 * count + 1)
    ]
    blade = polygon([radius - 1j * half, 0.93 - 1j * half, 1, *edge, radius + 1j * half])
    solid = disc(radius, radius, 14) + blade
    hole = disc(radius * chance.uniform(0.65, 1), radius * chance.uniform(0.22, 0.45), 12)
    if line < 0.1 and chance.random() < 0.35:
        return outlined(solid, line) + hole
    return solid + cut(hole)


def lock(chance: Random, line: float, room: float) -> Shape:
    extent = chance.uniform(0.66, 0.97) * room
    line /= extent
    if chance.random() < 0.6:
        return fitted(_padlock(chance, line), extent)
    shape = _keyhole(chance)
    if line < 0.1 and (look := chance.random()) < 0.3:
        plate = disc(0, 0.8) + cut(shape) if look < 0.07 else ring(0, 0.85, 1.6 * line) + shape
        shape = plate if look < 0.14 else outlined(shape, line)
    return fitted(shape, extent)


def _keyhole(chance: Random) -> Shape:
    """Upright, and 1 high."""
    radius = chance.uniform(0.2, 0.34)
    neck = radius * chance.uniform(0.15, 0.55)
    foot = max(neck, 0.1) if chance.random() < 0.3 else radius * chance.uniform(0.6, 1.15)
    neck = foot if foot <= max(neck, 0.1) else neck
    head = 1j * (radius - 0.5)
    stem = polygon([head - neck, head + neck, foot + 0.5j, -foot + 0.5j])
    return disc(head, radius, 16) + stem


def _padlock(chance: Random, line: float) -> Shape:
    """About 1 high. The body starts at y = 0."""
    width, height = chance.uniform(0.66, 1.08), chance.uniform(0.48, 0.68)
    radius = max(width * chance.uniform(0.25, 0.42), 1.5 * line)
    top, bar = height - 1, line * chance.uniform(0.9, 1.4)
    legs = min(top + radius, 0) + chance.choice([0, 0, 0.06])
    if chance.random() < 0.12:
        shape = frame(0.5j * (top + 0.2), 2 * radius, 0.2 - top, bar, 0.3 * radius)
    else:
        shape = arc(1j * legs, radius, bar, 0.5, 1)
        for x in (radius - bar / 2, bar / 2 - radius):
            shape += stroke([x + 1j * legs, x + 0.15j], bar)
    middle, corner = 0.5j * height, chance.choices([0, 0.07, 0.15, 0.5], [4, 4, 2, 1])[0]
    mark = chance.choice(
        [
            [],
            disc(middle, chance.uniform(0.06, 0.11), 10),
            box(middle, min(line, 0.13), 0.4 * height),
            placed(_keyhole(chance), 0.55 * height, middle),
        ]
    )
    if chance.random() < 0.5:
        return shape + box(middle, width, height, corner) + cut(mark)
    return shape + frame(middle, width, height, line, corner) + mark


def other(chance: Random, line: float, room: float) -> Shape:
    """A button's icon, or a symbol that the puzzle is not known to have."""

    def spot() -> complex:
        return complex(chance.uniform(-0.5, 0.5), chance.uniform(-0.5, 0.5))

    line /= room
    match chance.randrange(11):
        case 0 | 1:  # Undo, or restart.
            sweep = chance.uniform(0.45, 0.8)
            tip = cmath.rect(1, math.tau * sweep)
            head = placed(polygon([-0.22, 0.22, 0.3j]), tip, (0.5 - line / 2) * tip)
            shape = arc(0, 0.5, line, 0, sweep) + head
        case 2:  # Pause, or a menu.
            count = chance.randint(2, 3)
            shape = [p for n in range(count) for p in box(0.8 * n / count, max(line, 0.12), 0.8)]
        case 3:
            shape = chance.choice(
                [disc(0, 0.5, 3), ring(0, 0.6, 2 * line, 3), ring(0, 0.6, line, 4)]
            )
        case 4:  # A star, or a cog.
            rays, inner = chance.choice([(4, 0.15), (5, 0.2), (6, 0.25), (8, 0.28)])
            points = curve(0, 1, 0, 1, 2 * rays)
            shape = polygon(p * (inner if n % 2 else 0.5) for n, p in enumerate(points))
        case 5:
            shape = stroke([-0.5, 0.5], line) + stroke([-0.5j, 0.5j], line)
        case 6:
            shape = stroke([0.1 - 0.4j, 0.5, 0.1 + 0.4j], line)
            shape += stroke([-0.5, 0.5], line) * chance.randint(0, 1)
        case 7:  # A house.
            shape = polygon([-0.5j, 0.5, 0.35, 0.35 + 0.5j, -0.35 + 0.5j, -0.35, -0.5])
        case 8:
            turns = curve(0, 1, 0, chance.uniform(1.6, 2.2), 28)
            shape = stroke([point * (0.05 + n / 60) for n, point in enumerate(turns)], line)
        case 9:
            shape = stroke([spot() for _ in range(chance.randint(3, 5))], line)
        case _:  # A flag.
            shape = stroke([-0.5j, 0.5j], line) + polygon([-0.5j, 0.6 - 0.25j, 0])
    turn = cmath.rect(1, math.tau * chance.randrange(8) / 8) if chance.random() < 0.6 else 1
    return fitted(placed(shape, turn), chance.uniform(0.65, 1) * room)
