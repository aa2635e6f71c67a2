"""A private headless sway. Inside the block, this process and its children are its clients."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from unittest import mock

from tests.support.xserver import need, running, until

_CONFIG = """
output HEADLESS-1 resolution 1280x800
for_window [title=".*"] floating enable
exec xhost +si:localuser:root && echo $DISPLAY $WAYLAND_DISPLAY $SWAYSOCK > $XDG_RUNTIME_DIR/ready
"""


def swaymsg(command):
    subprocess.run(["swaymsg", "--", command], check=True, capture_output=True, timeout=30)


@contextmanager
def sway():
    need("sway", "grim", "wtype", "Xwayland", "xhost", "setpriv")
    with ExitStack() as stack:
        # Not under pytest's folder, which only its owner may enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (folder / "config").write_text(_CONFIG)
        user = []
        if os.geteuid() == 0:  # sway refuses to run as root.
            user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
            os.chown(folder, 65534, 65534)
        stack.enter_context(mock.patch.dict(os.environ, XDG_RUNTIME_DIR=str(folder)))
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK"):
            os.environ.pop(name, None)
        # python-xlib keeps one table of events for all servers, and XWayland numbers its own anew.
        table = import_module("Xlib.protocol.event").event_class.copy()
        stack.enter_context(mock.patch("Xlib.protocol.display.Display.event_classes", table))
        env = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "HOME": str(folder)}
        env |= {"WLR_LIBINPUT_NO_DEVICES": "1"}
        stack.enter_context(running(*user, "sway", "-c", folder / "config", env=env))
        ready = folder / "ready"
        names = until(lambda: ready.exists() and ready.read_text().split(), "sway")
        os.environ.update(zip(("DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK"), names, strict=True))
        yield
