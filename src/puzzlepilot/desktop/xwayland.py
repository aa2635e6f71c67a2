"""GNOME, KDE and other Wayland desktops, as far as their X server reaches."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from puzzlepilot.desktop.base import Desktop, Window, no_global_keys
from puzzlepilot.desktop.x11 import X11Desktop
from puzzlepilot.geometry import Box, Point


class XWaylandDesktop(X11Desktop):
    """The X11 backend under a Wayland compositor, where it sees only X11 windows."""

    name = "Wayland (through XWayland)"
    quickest_pace = Desktop.quickest_pace  # The compositor stands between us and the pointer.
    limits = (
        "on this Wayland desktop only X11 windows can be seen, so start the game with"
        " GDK_BACKEND=x11, SDL_VIDEODRIVER=x11 or --ozone-platform=x11, or log in to an X11 session"
    )
    capture_advice = "log in to an X11 session"
    input_advice = "allow remote interaction when the desktop asks, or log in to an X11 session"

    def monitors(self) -> list[Window]:
        """None: a picture of the whole screen would be black."""
        return []

    def reaches(self, window: Window, point: Point) -> bool:
        # The X server knows nothing of Wayland's windows, but one that is in front has the focus.
        return self.focused() == window.id and super().reaches(window, point)

    @contextmanager
    def listen(self, keys: Sequence[str]) -> Iterator[Callable[[], bool]]:
        # Keys reach the X server only while one of its windows has the focus, as the game's has.
        if list(keys) != ["escape"]:
            raise no_global_keys(keys)
        with super().listen(keys) as pressed:
            yield pressed

    def _in_full_view(self, window: Any, area: Box) -> bool:
        return False
