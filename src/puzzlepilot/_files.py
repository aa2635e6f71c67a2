"""Writing files so that nothing is lost, and the folder that holds the user's own data."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

from puzzlepilot.errors import OutputError

if TYPE_CHECKING:
    from PIL.Image import Image


def data_folder() -> Path:
    """Where taught models and the like are kept. PUZZLEPILOT_HOME moves it."""
    if home := os.environ.get("PUZZLEPILOT_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("puzzlepilot", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content becomes `path` all at once, or not at all. Makes missing folders."""
    try:
        if path.is_dir():
            raise OutputError(f"cannot write {path}: it is a folder")
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        try:
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {path}: {reason(error)}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode("utf-8", "backslashreplace"))


def write_image(path: Path, image: Image) -> None:
    """Save in the format that the name's ending asks for; PNG if it has none."""
    kind = image_format(path)
    with replacing(path) as stream:
        image.save(stream, kind, **_SAVE_OPTIONS.get(kind, {}))


def image_format(path: Path) -> str:
    """Pillow's name for the format that goes with a file name."""
    kind = IMAGE_FORMATS.get(path.suffix.lower() or ".png")
    if kind is None:
        raise OutputError(f"cannot write a picture as {path.name}: end the name with .png or .jpg")
    return kind


def refuse_to_overwrite(output: Path, inputs: Iterable[str | Path]) -> None:
    """Raise `OutputError` if `output` is one of the inputs, under any name or as standard input."""
    if not output.is_file():
        return
    for name in inputs:
        with suppress(OSError, ValueError):
            source = os.fstat(0) if name == "-" else Path(name).stat()
            if os.path.samestat(source, output.stat()):
                raise OutputError(f"{output} is an input; choose another name for the output")


def reason(error: OSError) -> str:
    """The system's own words for a failure, to end a sentence with."""
    return (error.strerror or str(error)).lower()


IMAGE_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".bmp": "BMP",
    ".gif": "GIF",
    ".tif": "TIFF",
    ".tiff": "TIFF",
    ".ppm": "PPM",
    ".avif": "AVIF",
}
"""The picture formats that we read and write: Pillow's name for each, by file ending."""
_SAVE_OPTIONS = {"PNG": {"compress_level": 3}, "JPEG": {"quality": 92}, "WEBP": {"quality": 92}}
