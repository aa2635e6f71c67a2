"""A lock that allows one run at a time on a desktop. The system frees it if the process dies."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from puzzlepilot._files import data_folder, reason
from puzzlepilot.errors import OutputError, SetupError


class AlreadyPlayingError(SetupError):
    """Another process is playing on this desktop."""


@contextmanager
def play_lock() -> Iterator[None]:
    """Hold this display's lock during the block, or raise `AlreadyPlayingError`."""
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY", "")
    name = re.sub(r"\W+", "-", display.removesuffix(".0"))[-60:]
    path = data_folder() / f"playing{name}.lock"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as error:
        hint = "set PUZZLEPILOT_HOME to a folder that can be written"
        raise OutputError(f"cannot write {path}: {reason(error)}; {hint}") from None
    with file:
        try:
            _lock(file.fileno())
        except OSError:
            raise AlreadyPlayingError(
                "another puzzlepilot is playing on this desktop; press Esc to stop it"
            ) from None
        yield


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
