"""The macOS backend against a mock of pyobjc. It tests our logic; only a Mac can test the calls."""

import importlib
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from puzzlepilot.desktop import WindowGoneError
from puzzlepilot.errors import SetupError
from puzzlepilot.geometry import Box
from puzzlepilot.pilot.records import PlayOptions
from puzzlepilot.pilot.session import find_and_play
from tests.support import lamps

MAIN_HEIGHT = 900
GAME = Box(-700, 100, -520, 160)
"""In points, on a Retina monitor left of the main one: the picture is twice this size."""


class Quartz:
    """Constants stand for themselves by name, except those that the backend does sums with."""

    kCGWindowListOptionOnScreenOnly, kCGWindowListExcludeDesktopElements = 1, 16
    kCGEventKeyDown = 10

    def __init__(self):
        self.table, self.at, self.posted, self.pending = lamps.LampTable(), (10, 10), [], []
        self.may_capture = self.may_listen = True
        self.infos = [
            self.info(1, "", "Window Server", Box(0, 0, 1440, 24), layer=24),
            self.info(2, "zsh", "Terminal", Box(0, 30, 600, 400)),
            self.info(3, "Row", "Lamps", GAME),
        ]

    def __getattr__(self, name):
        return name if name.startswith("k") else mock.Mock(name=name)

    @staticmethod
    def info(number, name, owner, box, layer=0):
        bounds = {"X": box.left, "Y": box.top, "Width": box.width, "Height": box.height}
        values = {"Number": number, "Name": name, "OwnerName": owner, "OwnerPID": 100 + number}
        values |= {"Layer": layer, "Alpha": 1.0, "Bounds": bounds}
        return {f"kCGWindow{key}": value for key, value in values.items()}

    def CGPreflightScreenCaptureAccess(self):
        return self.may_capture

    def CGWindowListCopyWindowInfo(self, options, relative_to):
        return self.infos

    def CGGetActiveDisplayList(self, most, displays, count):
        return 0, ("main", "left"), 2

    def CGMainDisplayID(self):
        return "main"

    def CGDisplayBounds(self, display):
        return ((0, 0), (1440, MAIN_HEIGHT)) if display == "main" else ((-800, 0), (800, 600))

    def CGWindowListCreateImage(self, place, option, number, framing):
        frame = self.table.frame()
        return frame if number == 3 else frame.point(lambda level: 0)

    def CGImageGetWidth(self, image):
        return image.width

    def CGImageGetHeight(self, image):
        return image.height

    def CGBitmapContextCreate(self, data, *layout):
        return data

    def CGContextDrawImage(self, data, place, image):
        data[:] = image.convert("RGBX").tobytes()

    def CGEventCreateMouseEvent(self, source, kind, point, button):
        return SimpleNamespace(kind=kind, point=point)

    def CGEventCreateKeyboardEvent(self, source, code, down):
        return SimpleNamespace(kind="down" if down else "up", code=code)

    def CGEventSetFlags(self, event, flags):
        event.flags = flags

    def CGEventPost(self, tap, event):
        self.posted.append(event)
        self.at = getattr(event, "point", self.at)
        if event.kind == "kCGEventLeftMouseUp":
            self.table.click((2 * (self.at[0] - GAME.left), 2 * (self.at[1] - GAME.top)), "left")
        elif event.kind == "down":
            self.pending.append(event)

    def CGEventGetLocation(self, event):
        return self.at

    def CGEventSourceButtonState(self, state, button):
        return False

    def CGEventSourceFlagsState(self, state):
        return 1 << 16  # Caps Lock, which is no modifier of ours.

    def CGEventTapCreate(self, where, order, options, mask, callback, context):
        self.receive = callback
        return "tap" if self.may_listen else None

    def CFRunLoopRunInMode(self, mode, seconds, once):
        if not self.pending:
            return "kCFRunLoopRunTimedOut"
        self.receive(None, self.kCGEventKeyDown, self.pending.pop(0), None)
        return "kCFRunLoopRunHandledSource"

    def CGEventGetIntegerValueField(self, event, field):
        return event.code

    def CGEventGetFlags(self, event):
        return event.flags


@pytest.fixture
def mac(monkeypatch):
    quartz, kit, access = Quartz(), mock.Mock(), mock.Mock()

    def under(upward, below):
        return 3 if GAME.contains((upward[0], MAIN_HEIGHT - upward[1])) else 0

    def to_front(owner, attribute, value):
        quartz.infos.sort(key=lambda info: info["kCGWindowOwnerPID"] != owner)

    kit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_ = under
    access.AXUIElementCreateApplication = lambda owner: owner
    access.AXUIElementCopyAttributeValue.return_value = 0, None
    access.AXUIElementSetAttributeValue = to_front
    modules = {"Quartz": quartz, "AppKit": kit, "ApplicationServices": access}
    for name, module in (modules | {"objc": SimpleNamespace(autorelease_pool=nullcontext)}).items():
        monkeypatch.setitem(sys.modules, name, module)
    backend = importlib.import_module("puzzlepilot.desktop.macos")
    yield SimpleNamespace(open=backend.MacDesktop, quartz=quartz, access=access)
    del sys.modules[backend.__name__]


def test_a_game_on_a_second_retina_monitor_is_found_raised_and_won(mac, only_lamps):
    outcomes = []
    with mac.open() as desktop:
        assert [window.title for window in desktop.windows()] == ["zsh - Terminal", "Row - Lamps"]
        assert desktop.monitors()[1].monitor == Box(-800, 0, 0, 600)
        find_and_play(desktop, PlayOptions(games=2), outcomes.append)
        assert desktop.focused() == 3
    assert [outcome.result for outcome in outcomes] == ["won", "won"]
    assert mac.quartz.table.result == "won"


def test_each_missing_permission_is_named(mac):
    mac.access.AXIsProcessTrustedWithOptions.return_value = False
    mac.quartz.may_listen = False
    with mac.open() as desktop:
        with pytest.raises(SetupError, match="Accessibility"):
            find_and_play(desktop, PlayOptions(), print)
        with pytest.raises(SetupError, match="Input Monitoring"), desktop.listen(["escape"]):
            pass
    assert not mac.quartz.posted
    mac.quartz.may_capture = False
    with pytest.raises(SetupError, match="Screen Recording"):
        mac.open()


@pytest.mark.parametrize(
    ("key", "code"),
    # From Carbon's Events.h.
    {
        "a": 0x00,
        "b": 0x0B,
        "1": 0x12,
        "0": 0x1D,
        "p": 0x23,
        "n": 0x2D,
        "m": 0x2E,
        "f2": 0x78,
    }.items(),
)
def test_keys_are_sent_and_heard_with_their_modifiers(mac, key, code):
    with mac.open() as desktop, desktop.listen(["super", key]) as pressed:
        desktop.keys([key], 0)
        assert not pressed()
        desktop.keys(["super", key], 0)
        assert pressed() and not pressed()
    sent = [(event.kind, event.code, event.flags) for event in mac.quartz.posted[-2:]]
    assert sent == [("down", code, 1 << 20), ("up", code, 0)]


def test_screencapture_serves_when_quartz_gives_no_picture(mac, monkeypatch):
    def screencapture(command, **options):
        if "-l3" in command:
            mac.quartz.table.frame().save(Path(command[-1]))

    mac.quartz.CGWindowListCreateImage = lambda *_: None
    monkeypatch.setattr("subprocess.run", screencapture)
    with mac.open() as desktop:
        terminal, game = desktop.windows()
        shot = desktop.capture(game)
        assert (shot.area, shot.data) == (GAME, mac.quartz.table.frame().tobytes())
        with pytest.raises(SetupError, match="Screen Recording"):
            desktop.capture(terminal)
        mac.quartz.infos.pop()
        with pytest.raises(WindowGoneError):
            desktop.capture(game)
