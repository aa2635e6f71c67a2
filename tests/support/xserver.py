"""A private X server with a window manager, and programs that run on it.

with x_server() as x:       # Sets DISPLAY for this process and its children.
    x.play("--games", "3")  # The real command, as a process of its own.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest import mock

import pytest

from puzzlepilot.desktop import open_desktop

PATH = f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games"
PUZZLEPILOT = [sys.executable, "-c", "from puzzlepilot.cli.main import main; main()"]


def need(*programs):
    """Skip the test unless all these programs are installed."""
    for program in programs:
        if not shutil.which(program, path=PATH):
            pytest.skip(f"{program} is not installed")


def until(condition, what, patience=30):
    """The condition's first true value. The patience is long, for the sake of busy machines."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {patience} s for {what}")
        time.sleep(0.03)
    return value


@contextmanager
def running(*command, env=None, **options):
    """A program, which is ended with all its children when the block ends."""
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    environment = os.environ | {"PATH": PATH} | (env or {})
    with subprocess.Popen(
        list(map(str, command)), env=environment, start_new_session=True, **quiet | options
    ) as process:
        try:
            yield process
        finally:
            for way in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, way)
                    process.wait(5)


def configure_window(number, **changes):
    from puzzlepilot.desktop.x11 import connect

    display = connect()
    display.create_resource_object("window", number).configure(**changes)
    display.sync()
    display.close()


def lines_of(output):
    return [json.loads(line) for line in output.splitlines()]


class XServer:
    def __init__(self, desktop):
        self.desktop = desktop
        """A connection of the test's own, with which to act as the user."""

    def window(self, title):
        """The window with this in its title, once it is there."""
        return until(lambda: self.find(title), f"a window called {title}", 90)

    def find(self, title):
        return next((window for window in self.desktop.windows() if title in window.title), None)

    def configure(self, window, **changes):
        """Move or resize a window: `x`, `y`, `width`, `height`."""
        configure_window(window.id, **changes)

    def start(self, *arguments):
        """`puzzlepilot ARGUMENTS` in the background, as a context manager."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return running(*PUZZLEPILOT, *arguments, **pipes)

    def play(self, *flags, timeout=300):
        """The lines of `puzzlepilot play --json FLAGS`."""
        with self.start("play", "--json", *flags) as process:
            out, err = process.communicate(timeout=timeout)
        assert process.returncode in (0, 1), err
        return lines_of(out)


@contextmanager
def x_server(size=(1920, 1080), window_manager=True):
    need("Xvfb", *(["openbox"] if window_manager else []))
    with ExitStack() as stack:
        screen = ("-screen", "0", f"{size[0]}x{size[1]}x24")
        xvfb = ("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", *screen)
        number = stack.enter_context(running(*xvfb, stdout=subprocess.PIPE)).stdout.readline()
        stack.enter_context(mock.patch.dict(os.environ, DISPLAY=f":{int(number)}"))
        os.environ.pop("WAYLAND_DISPLAY", None)
        if window_manager:
            home = stack.enter_context(tempfile.TemporaryDirectory())
            ready = Path(home, "ready")
            stack.enter_context(
                running("openbox", "--startup", f"touch {ready}", env={"HOME": home})
            )
            until(ready.exists, "openbox")
        yield XServer(stack.enter_context(open_desktop()))
