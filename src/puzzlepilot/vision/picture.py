"""Images in: every kind of picture file or array becomes upright 8-bit RGB."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from puzzlepilot._files import IMAGE_FORMATS, reason
from puzzlepilot.errors import InputError
from puzzlepilot.geometry import Box

Pixels = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]

MOST_PIXELS = 80_000_000
"""Two 8K monitors side by side are 66 million."""

_ORIENTATION_TAG = 0x0112


class NotAPictureError(InputError):
    """Pillow does not recognise the file as a picture in one of the formats that we read."""


class Picture:
    """A screenshot. Conversions are kept, so that several readers can share them."""

    def __init__(self, image: Image.Image) -> None:
        _check_size(image)
        self.image = _to_rgb(image)
        self.width, self.height = self.image.size
        self._reduced: dict[int, Picture] = {}

    @classmethod
    def open(cls, file: str | PathLike[str] | IO[bytes]) -> Picture:
        """Decode a picture file, whatever its name. An animation gives its first frame."""
        # Only these formats: others have no firm signature (TGA), or start a program (EPS).
        formats = list(dict.fromkeys(IMAGE_FORMATS.values()))
        with _decoding(), Image.open(file, formats=formats) as image:
            return cls.from_image(image)

    @classmethod
    def from_image(cls, image: Image.Image) -> Picture:
        """An image that may not be decoded yet, or that a camera stored on its side."""
        _check_size(image)
        with _decoding():
            image.load()
            return cls(_upright(image))

    @classmethod
    def from_array(cls, array: NDArray[Any]) -> Picture:
        """Rows by columns of grey, RGB or RGBA: bytes, 16-bit words, or floats from 0 to 1."""
        if array.ndim == 3 and array.shape[2] == 1:
            array = array[:, :, 0]
        shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
        if not shaped or not array.size or array.dtype.kind not in "buif":
            raise InputError(
                f"an array of {array.dtype} with shape {array.shape} is not a picture;"
                " give numbers, as (height, width) or (height, width, 3 or 4)"
            )
        if array.dtype != np.uint8:
            levels = np.nan_to_num(array.astype(np.float32))
            highest = levels.max()
            unit = array.dtype.kind in "bf" and highest < 1.5
            white = 1 if unit else 255 if highest < 256 else 65535
            array = np.clip(levels * (255 / white) + 0.5, 0, 255).astype(np.uint8)
        return cls(Image.fromarray(array))

    @cached_property
    def pixels(self) -> Pixels:
        """Rows by columns by RGB. Read-only."""
        return np.asarray(self.image)

    @cached_property
    def grey(self) -> Pixels:
        """Rows by columns of brightness. Read-only."""
        return np.asarray(self.image.convert("L"))

    def reduced(self, factor: int) -> Picture:
        """The picture with each `factor` by `factor` block averaged into one pixel."""
        if factor <= 1:
            return self
        if factor not in self._reduced:
            self._reduced[factor] = Picture(self.image.reduce(factor))
        return self._reduced[factor]

    def resample(self, box: Box, width: int, height: int) -> Pixels:
        """One box, to a fraction of a pixel, scaled smoothly. Past the edge all is black."""
        image = self.image
        if box.left < 0 or box.top < 0 or box.right > self.width or box.bottom > self.height:
            left, top = math.floor(box.left), math.floor(box.top)
            image = image.crop((left, top, math.ceil(box.right), math.ceil(box.bottom)))
            box = box.moved(-left, -top)
        return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR, box))

    def tiles(self, boxes: Iterable[Box], size: int) -> Pixels:
        """Each box as a square tile: boxes by `size` by `size` by RGB."""
        tiles = [self.resample(box, size, size) for box in boxes]
        return np.stack(tiles) if tiles else np.zeros((0, size, size, 3), np.uint8)


@contextmanager
def _decoding() -> Iterator[None]:
    """Turns Pillow's many ways of refusing a file into one."""
    try:
        with warnings.catch_warnings():
            # Our own size limit is the lower one, and odd metadata does not matter here.
            warnings.simplefilter("ignore")
            yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"the picture is too large; the limit is {MOST_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise NotAPictureError("the picture is damaged, or not in a format that we read") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(reason(error)) from None
        raise InputError(f"the picture is damaged: {error}") from None


def _check_size(image: Image.Image) -> None:
    width, height = image.size
    if not width or not height:
        raise InputError("the picture is empty")
    if width * height > MOST_PIXELS:
        raise InputError(f"the picture is {width}x{height}; the limit is {MOST_PIXELS:,} pixels")


def _upright(image: Image.Image) -> Image.Image:
    if "exif" not in image.info or image.getexif().get(_ORIENTATION_TAG, 1) == 1:
        return image
    from PIL import ImageOps

    return ImageOps.exif_transpose(image) or image


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep greys, not scale them.
        return Picture.from_array(np.asarray(image)).image
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image if image.mode == "RGBA" else image.convert("RGBA")
    alpha = image.getchannel("A")
    # Some capture tools leave alpha at zero throughout. That means "unused", not "invisible".
    if alpha.getextrema() in ((255, 255), (0, 0)):
        return image.convert("RGB")
    # Mid-grey keeps both light and dark artwork visible.
    flat = Image.new("RGB", image.size, (128, 128, 128))
    flat.paste(image, mask=alpha)
    return flat
