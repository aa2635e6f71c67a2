"""Ornaments on a tile's face, which a reader must not take for a glyph."""

from __future__ import annotations

from random import Random

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from training.minesweeper_skins.glyphs import BLACK, WHITE


def trim(random: Random, tile: Image.Image, gap: float, radius: float) -> None:
    """Lay one or two patterns of light or shade over a tile."""
    far = tile.width - 1 - gap
    face = Image.new("L", tile.size)
    inside = ImageDraw.Draw(face)
    for _ in range(random.randint(1, 2)):
        inside.rounded_rectangle((gap, gap, far, far), radius, random.randint(20, 140))
        light = random.choice(_PATTERNS)(random, tile.width)
        light = light.filter(ImageFilter.BoxBlur(random.choice([0, 1, random.uniform(1, 5)])))
        tile.paste(random.choice([WHITE, WHITE, BLACK]), mask=ImageChops.multiply(light, face))


def dithered(tile: Image.Image, depth: int) -> Image.Image:
    """Every second pixel darker, as on a screen with few colours."""
    dots = bytes(depth * 2 * ((x + y) % 2) for y in range(tile.height) for x in range(tile.width))
    return ImageChops.subtract(tile, Image.frombytes("L", tile.size, dots).convert("RGB"))


def _sparkles(random: Random, side: int) -> Image.Image:
    """Glints near two opposite corners, as on glass."""
    light = Image.new("L", (side, side))
    inset, length = random.uniform(7, 15), random.uniform(5, 26)
    for corner, way in random.sample([(inset, 1), (side - inset, -1)], random.randint(1, 2)):
        end = corner + way * length
        path = [(corner, end), *[(corner, corner)] * random.randint(0, 1), (end, corner)]
        ImageDraw.Draw(light).line(path, 255, random.randint(3, 8))
    return light


def _ring(random: Random, side: int) -> Image.Image:
    light = Image.new("L", (side, side))
    inset = random.uniform(3, 13)
    box = inset, inset, side - 1 - inset, side - 1 - inset
    radius = random.choice([0, random.uniform(2, 10), side / 2 - inset - 1])
    fill = random.choice([0, 0, 120, 255])
    ImageDraw.Draw(light).rounded_rectangle(box, radius, fill, 255, random.randint(1, 5))
    return light


def _ramp(random: Random, side: int) -> Image.Image:
    ramp = Image.linear_gradient("L").resize((2 * side, 2 * side))
    turned = ramp.rotate(random.choice([0, 45, 90, 180, 225]))
    return turned.resize((side, side), box=(0.3 * side, 0.3 * side, 1.7 * side, 1.7 * side))


def _glow(random: Random, side: int) -> Image.Image:
    x, y = random.choice([(0, 0), (random.uniform(0, 60), random.uniform(0, 60))])
    glow = Image.radial_gradient("L").resize((side, side), box=(x, y, 256, 256))
    return random.choice([glow, ImageChops.invert(glow)])


def _grain(random: Random, side: int) -> Image.Image:
    across, down = random.choice([(6, 6), (12, 12), (20, 20), (24, 3), (3, 24)])
    noise = Image.frombytes("L", (across, down), random.randbytes(across * down))
    return noise.resize((side, side), random.choice(list(Image.Resampling)))


def _stripes(random: Random, side: int) -> Image.Image:
    light = Image.new("L", (side, side))
    step = random.choice([8, 12, 16, 40])
    for x in range(random.randrange(step), 2 * side, step):
        ImageDraw.Draw(light).line((x, -4, x - side - 8, side + 4), 170, step // 3)
    return light


def _rivets(random: Random, side: int) -> Image.Image:
    light = Image.new("L", (side, side))
    inset, size = random.uniform(8, 14), random.uniform(2, 4)
    for x in (inset, side - inset):
        for y in (inset, side - inset):
            ImageDraw.Draw(light).ellipse((x - size, y - size, x + size, y + size), 255)
    return light


def _glare(random: Random, side: int) -> Image.Image:
    light = Image.new("L", (side, side))
    left, right = random.uniform(-40, 8), random.uniform(40, 100)
    ImageDraw.Draw(light).ellipse(
        (left, random.uniform(-40, 6), right, random.uniform(22, 40)), 255
    )
    return light


def _facets(random: Random, side: int) -> Image.Image:
    light = Image.new("L", (side, side))
    corners = [(0, 0), (side, 0), (side, side), (0, side)]
    for index, corner in enumerate(corners):
        facet = [corner, corners[index - 1], (side / 2, side / 2)]
        ImageDraw.Draw(light).polygon(facet, random.randint(0, 200))
    return light


_PATTERNS = [
    _ring,
    _ring,
    _ring,
    _ramp,
    _ramp,
    _glow,
    _grain,
    _grain,
    _stripes,
    _rivets,
    _glare,
    _sparkles,
    _sparkles,
    _facets,
]
