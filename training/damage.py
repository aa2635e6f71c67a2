"""What happens to a screenshot on its way to us."""

import io

from PIL import Image


def rescaled(
    image: Image.Image,
    across: float,
    down: float | None = None,
    resample: Image.Resampling = Image.Resampling.BICUBIC,
) -> Image.Image:
    """The picture at another scale; stretched, if `down` differs from `across`."""
    size = round(image.width * across), round(image.height * (down or across))
    return image.resize(size, resample)


def night_light(image: Image.Image) -> Image.Image:
    """The picture as a display's evening mode tints it."""
    return image.convert("RGB", (1, 0, 0, 0, 0, 0.88, 0, 0, 0, 0, 0.72, 0))


def jpeg(image: Image.Image, quality: int = 70) -> Image.Image:
    """The picture after it has been saved as a JPEG file."""
    stream = io.BytesIO()
    image.convert("RGB").save(stream, "JPEG", quality=quality)
    return Image.open(stream).convert("RGB")
