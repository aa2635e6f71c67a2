"""Wayland, which has no common way to see or steer other programs.

A wlroots compositor lends a virtual pointer, and `grim` and `wtype` do the rest; sway also tells
where its windows are. Elsewhere, as on GNOME and KDE, we reach the games that run in XWayland.
"""

from __future__ import annotations

import io
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from puzzlepilot._keys import keysym_name
from puzzlepilot.desktop import base
from puzzlepilot.desktop.base import Desktop, Probe, Shot, Window, WindowGoneError
from puzzlepilot.desktop.wire import PATIENCE, Wire, words
from puzzlepilot.errors import SetupError
from puzzlepilot.geometry import Box, Point

if TYPE_CHECKING:
    from puzzlepilot.actions import Button

POINTERS, OUTPUTS = "zwlr_virtual_pointer_manager_v1", "zxdg_output_manager_v1"
_BUTTONS = {"left": 0x110, "right": 0x111}
_MOTION, _BUTTON, _FRAME = 1, 2, 4
_FINE = 4
"""Steps to a desktop unit. Aiming a little into the unit keeps rounding from leaving it."""


class WlrootsDesktop(Desktop):
    """Whole monitors only. The compositor does not say where the pointer is, or what is held."""

    name = "Wayland (wlroots)"
    faults = (ConnectionError, TimeoutError, subprocess.TimeoutExpired)
    limits = "on Wayland the game must be in plain view"
    capture_advice = "allow screen copying in the compositor's permissions"
    input_advice = "allow virtual pointers in the compositor's permissions"

    def __init__(self, wire: Wire) -> None:
        super().__init__()
        self._wire = self._cleanup.enter_context(closing(wire))
        self._aim: Point | None = None
        self._places: dict[int, dict[int, tuple[int, ...]]] = {}
        manager = wire.bind(OUTPUTS)[0]
        for output in wire.bind("wl_output"):
            self._follow(manager, output)

    def windows(self) -> list[Window]:
        return []

    def monitors(self) -> list[Window]:
        self._wire.sync()
        places = [(said[0], said[1]) for said in self._places.values() if said.keys() >= {0, 1}]
        return base.as_monitors([Box(x, y, x + w, y + h) for (x, y), (w, h) in places])

    def focused(self) -> int | None:
        return None

    def area(self, window: Window) -> Box:
        if not window.monitor:
            raise WindowGoneError(window)
        return window.monitor

    def capture(self, window: Window) -> Shot:
        area = self.area(window)
        region = f"{area.left:.0f},{area.top:.0f} {area.width:.0f}x{area.height:.0f}"
        image = Image.open(io.BytesIO(_run("grim", "-g", region, "-t", "ppm", "-")))
        return Shot(area, image.size, image.tobytes(), "RGB")

    def activate(self, window: Window) -> None:
        """There are no windows to raise."""

    def reaches(self, window: Window, point: Point) -> bool:
        return self.area(window).contains(point)

    def pointer(self) -> Point | None:
        return None

    def move(self, point: Point) -> None:
        # XWayland ignores the place at which the pointer enters a window, until it moves inside.
        for nudge in (1 / _FINE, 0):
            self._aim = point[0] + nudge, point[1]
            self._point()

    def button(self, button: Button, down: bool) -> None:
        self._point((_BUTTONS[button], down))

    def keys(self, keys: Sequence[str], hold: float) -> None:
        *modifiers, key = ("logo" if key == "super" else key for key in keys)
        pause, name = str(max(1, round(1000 * hold))), keysym_name(key)
        held = [word for modifier in modifiers for word in ("-M", modifier)]
        # The first pause lets the game take up the new keyboard's layout.
        _run("wtype", "-s", "100", *held, "-P", name, "-s", pause, "-p", name)

    def held(self) -> bool:
        return False

    def listen(self, keys: Sequence[str]) -> AbstractContextManager[Callable[[], bool]]:
        raise base.no_global_keys(keys)

    @contextmanager
    def probe(self) -> Iterator[Probe]:
        self.require_input()
        with closing(Wire()) as wire:
            yield _PlainWindow(wire).received

    def require_input(self) -> None:
        # Made early, so that programs have taken up the new device before its first click.
        self._wire.send(self._pointer, _FRAME)
        self._wire.sync()

    @cached_property
    def _pointer(self) -> int:
        any_seat = 0
        return self._wire.create(self._wire.bind(POINTERS)[0], 0, before=[any_seat])

    def _follow(self, manager: int, output: int) -> None:
        """Keep what is said of a monitor: event 0 is its position, and event 1 its size."""
        said = self._places[output] = {}
        self._wire.create(
            manager, 1, output, listener=lambda n, body: said.update({n: words(body)})
        )

    def _point(self, button: tuple[int, bool] | None = None) -> None:
        """We cannot see the user move the mouse, so every press and release takes aim again."""
        stamp, areas = (
            int(1000 * time.monotonic()),
            [m.monitor for m in self.monitors() if m.monitor],
        )
        if self._aim and areas:
            whole = Box.enclosing(areas)
            x, y = self._aim[0] - whole.left, self._aim[1] - whole.top
            sizes = (int(_FINE * max(0, length)) for length in (x, y, whole.width, whole.height))
            across, down, *extent = sizes
            self._wire.send(self._pointer, _MOTION, stamp, across + 1, down + 1, *extent)
        if button:
            self._wire.send(self._pointer, _BUTTON, stamp, *button)
        self._wire.send(self._pointer, _FRAME)
        self._wire.sync()


def _run(program: str, *arguments: str) -> bytes:
    if not shutil.which(program):
        raise SetupError(f"Wayland needs the program {program}; install the package of that name")
    done = subprocess.run([program, *arguments], capture_output=True, timeout=PATIENCE, check=False)
    if done.returncode:
        raise SetupError(
            f"{program} failed: {' '.join(done.stderr.decode(errors='replace').split())}"
        )
    return done.stdout


class _PlainWindow:
    """`doctor`'s window, through xdg-shell. The numbers are the protocols' opcodes."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._at: Point = (0, 0)
        self._clicks: list[Point] = []
        compositor, memory, shell, seat = (
            wire.bind(name)[0] for name in ("wl_compositor", "wl_shm", "xdg_wm_base", "wl_seat")
        )
        width, height = base.PROBE_SIZE
        with tempfile.TemporaryFile() as file:
            file.write(bytes((*base.PROBE_COLOUR[::-1], 255)) * width * height)
            file.flush()
            pool = wire.create(memory, 0, file.tell(), descriptor=file.fileno())
        self._buffer = wire.create(pool, 0, 0, width, height, 4 * width, 1)
        self._surface = wire.create(compositor, 0)
        self._role = wire.create(shell, 2, self._surface, listener=self._configured)
        toplevel = wire.create(self._role, 1)
        wire.send(toplevel, 2, base.PROBE_TITLE)
        for size_limit in (7, 8):  # A window of one size floats, even where others are tiled.
            wire.send(toplevel, size_limit, width, height)
        wire.send(self._surface, 6)
        wire.create(seat, 0, listener=self._pointed)

    def received(self) -> list[Point]:
        self._wire.sync()
        return self._clicks

    def _configured(self, _: int, body: bytes) -> None:
        self._wire.send(self._role, 4, words(body)[0])
        self._wire.send(self._surface, 1, self._buffer, 0, 0)
        self._wire.send(self._surface, 2, 0, 0, *base.PROBE_SIZE)
        self._wire.send(self._surface, 6)

    def _pointed(self, opcode: int, body: bytes) -> None:
        enter, motion, button = 0, 2, 3
        if opcode in (enter, motion):
            x, y = words(body)[-2:]
            self._at = x / 256 / base.PROBE_SIZE[0], y / 256 / base.PROBE_SIZE[1]
        elif opcode == button and words(body)[-1]:
            self._clicks.append(self._at)
