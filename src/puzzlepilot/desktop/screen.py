"""Monitors and plain screen grabs through mss, for X11 and Windows."""

import mss

from puzzlepilot.desktop.base import Shot, Window, as_monitors
from puzzlepilot.geometry import Box


class Screen:
    """A connection to the screen, kept open between grabs."""

    def __init__(self) -> None:
        self._mss = mss.MSS()

    def close(self) -> None:
        self._mss.close()

    def monitors(self) -> list[Window]:
        # mss lists them once for each instance, and monitors come and go.
        with mss.MSS() as fresh:
            listed = fresh.monitors[1:] or fresh.monitors
        return as_monitors(
            [Box(0, 0, m["width"], m["height"]).moved(m["left"], m["top"]) for m in listed]
        )

    def grab(self, area: Box) -> Shot:
        left, top, right, bottom = map(int, area)
        grabbed = self._mss.grab((left, top, right, bottom))
        return Shot(area, (grabbed.width, grabbed.height), grabbed.raw)
