"""Opening a picture in the user's own viewer."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from puzzlepilot.cli.common import print_stderr


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY")
    )


def scratch_path(name: str) -> Path:
    """A temporary path that outlasts this process, since the viewer opens it later."""
    return Path(tempfile.mkdtemp(prefix="puzzlepilot-")) / name


def open_picture(path: Path) -> None:
    """Start the viewer and do not wait for it. If there is none, say where the picture is."""
    path = path.resolve()  # So that a name cannot pass for one of the viewer's flags.
    if not has_display():
        print_stderr(f"there is no display to show the picture on; it is saved as {path}")
    elif not _start_viewer(path):
        print_stderr(f"found no picture viewer; the picture is saved as {path}")


def _start_viewer(path: Path) -> bool:
    try:
        if sys.platform == "win32":
            os.startfile(path)
            return True
        viewers = ["open"] if sys.platform == "darwin" else ["xdg-open", "eog", "display"]
        viewer = next(filter(None, map(shutil.which, viewers)), None)
        if viewer:
            nowhere = subprocess.DEVNULL
            subprocess.Popen([viewer, path], stdin=nowhere, stdout=nowhere, stderr=nowhere)
        return viewer is not None
    except OSError:
        return False
