"""What happens to a screenshot on its way to us."""

import io

from PIL import Image


def rescaled(image, across, down=None, resample=Image.Resampling.BICUBIC):
    """The picture at another scale; stretched, if `down` differs from `across`."""
    size = round(image.width * across), round(image.height * (down or across))
    return image.resize(size, resample)


def night_light(image):
    return image.convert("RGB", (1, 0, 0, 0, 0, 0.88, 0, 0, 0, 0, 0.72, 0))


def jpeg(image, quality=70):
    stream = io.BytesIO()
    image.convert("RGB").save(stream, "JPEG", quality=quality)
    return Image.open(stream).convert("RGB")
