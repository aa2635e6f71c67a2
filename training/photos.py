"""Simulated photos of a screen, for the tests and benchmarks of straightening."""

import math
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from training.damage import jpeg


def turned(image: Image.Image, degrees: float) -> Image.Image:
    """The picture turned anticlockwise and nothing else. Its first pixel's colour fills in."""
    image = image.convert("RGB")
    return image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=image.getpixel((0, 0)))


def photographed(image: Image.Image, seed: int, most_degrees: float = 8) -> Image.Image:
    """The picture on a monitor with a dark bezel, in a cluttered room, taken by a tilted phone.

    The camera's roll, pitch and yaw are each up to `most_degrees`. The photo is blurred, unevenly
    lit, tinted, noisy and compressed. It has neither moiré nor lens distortion.
    """
    chance = random.Random(seed)
    screen = ImageOps.expand(image.convert("RGB"), max(image.size) // 30, (22, 22, 25))
    zoom = chance.uniform(1.1, 1.6)
    margin = max(screen.size) * chance.uniform(0.03, 0.2)
    size = round((screen.width + margin) * zoom), round((screen.height + margin) * zoom)
    angles = [math.radians(chance.uniform(-most_degrees, most_degrees)) for _ in range(3)]
    focal = math.hypot(*size) * chance.uniform(0.65, 1.6)
    to_screen = np.linalg.inv(_projection(screen.size, size, angles, focal, zoom))
    seen = screen.convert("RGBA").transform(
        size,
        Image.Transform.PERSPECTIVE,
        (to_screen / to_screen[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BICUBIC,
    )
    photo = _room(size, chance)
    photo.paste(seen, mask=seen)
    photo = photo.filter(ImageFilter.GaussianBlur(zoom * chance.uniform(0.35, 0.7)))
    return jpeg(_badly_lit(photo, seed), chance.randint(75, 92))


def _projection(
    screen: tuple[int, int], photo: tuple[int, int], angles: list[float], focal: float, zoom: float
) -> np.ndarray:
    """The homography from a screen's pixels to those of a pinhole camera aimed at its middle."""
    rotation = np.eye(3)
    for (i, j), angle in zip(((0, 1), (1, 2), (0, 2)), angles, strict=True):
        turn = np.eye(3)
        turn[i, i] = turn[j, j] = math.cos(angle)
        turn[i, j], turn[j, i] = -math.sin(angle), math.sin(angle)
        rotation = rotation @ turn
    camera = np.array([[focal, 0, photo[0] / 2], [0, focal, photo[1] / 2], [0, 0, 1]])
    pose = np.column_stack([rotation[:, 0], rotation[:, 1], (0, 0, focal / zoom)])
    return camera @ pose @ np.array([[1, 0, -screen[0] / 2], [0, 1, -screen[1] / 2], [0, 0, 1]])


def _room(size: tuple[int, int], chance: random.Random) -> Image.Image:
    """A wall with things in front of it, whose straight edges run in all directions."""
    room = Image.new("RGB", size, (150, 140, 125))
    for _ in range(10):
        corners = [[chance.uniform(-0.3, 1.3) * side for side in size] for _ in range(3)]
        grey = chance.randint(30, 200)
        colour = tuple(grey + chance.randint(-25, 25) for _ in range(3))
        ImageDraw.Draw(room).polygon([(x, y) for x, y in corners], colour)
    return room


def _badly_lit(photo: Image.Image, seed: int) -> Image.Image:
    """Up to a quarter darker in places, with a tint, lifted blacks and a sensor's noise."""
    chance = np.random.default_rng(seed)
    corners = Image.fromarray(chance.uniform(0.75, 1, (2, 2)).astype(np.float32))
    light = np.asarray(corners.resize(photo.size, Image.Resampling.BILINEAR))[..., None]
    tint = chance.uniform(0.93, 1, 3).astype(np.float32)
    noise = 2 * chance.standard_normal(light.shape, np.float32)
    return Image.fromarray((np.asarray(photo) * light * tint + 8 + noise).clip(0, 255).astype("u1"))
