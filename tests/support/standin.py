"""A `SimulatedGame` in a real X window, for the real command to play through the real desktop.

with x_server() as x, StandIn(table, scale=1.5, drop=0.05) as window:
    x.play("--games", "3")
assert window.results == ["won"] * 3    # From the table, not from the pilot.
"""

import random
import select
import threading
import time
from operator import mul, truediv

from PIL import Image, ImageChops
from Xlib import XK, X, Xutil

from puzzlepilot._keys import FUNCTION_KEYS, NAMED, keysym_name
from puzzlepilot.desktop.simulated import deliver, let_time_pass
from puzzlepilot.desktop.x11 import connect
from puzzlepilot.geometry import Box
from tests.support.xserver import configure_window, until

_KEYS = {
    XK.string_to_keysym(keysym_name(key)): key
    for key in (*NAMED, *FUNCTION_KEYS, *"abcdefghijklmnopqrstuvwxyz0123456789")
}
_EVENTS = X.ButtonPressMask | X.ButtonReleaseMask | X.KeyPressMask | X.ExposureMask


class StandIn:
    """The picture is stretched over the window. `drop` is the share of inputs that get lost."""

    def __init__(self, table, title="Stand-in", scale=1.0, drop=0.0, seed=0, at=(40, 40)):
        self.table, self.drop = table, drop
        self.results = []
        """How each game ended."""
        self.inputs = self.dropped = 0
        self._chance = random.Random(seed)
        self._x = connect()
        self._size = tuple(round(side * scale) for side in table.frame().size)
        self._window = self._x.screen().root.create_window(
            *at, *self._size, 0, X.CopyFromParent, event_mask=_EVENTS | X.StructureNotifyMask
        )
        self._window.set_wm_name(title)
        self._window.set_wm_hints(flags=Xutil.InputHint, input=1)
        self._window.set_wm_normal_hints(flags=Xutil.USPosition)
        self._pen = self._window.create_gc()
        self._source = self._shown = self._pressed = self._result = self._failure = None
        self._closing = self._exposed = False
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._window.map()
        self._thread.start()
        until(lambda: self._shown is not None or self._failure, "the stand-in's first picture")
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        self._x.close()
        if self._failure:
            raise self._failure

    def configure(self, **changes):
        """Move or resize the window: `x`, `y`, `width`, `height`."""
        configure_window(self._window.id, **changes)

    def _serve(self):
        try:
            last = time.monotonic()
            while not self._closing:
                if not self._x.pending_events():
                    select.select([self._x], [], [], 1 / 30)
                while self._x.pending_events():
                    self._handle(self._x.next_event())
                    self._note_result()
                before, last = last, time.monotonic()
                let_time_pass(self.table, last - before)
                self._note_result()
                if self._exposed:
                    self._paint()
        except Exception as failure:
            self._failure = failure

    def _note_result(self):
        if self.table.result and not self._result:
            self.results.append(self.table.result)
        self._result = self.table.result

    def _handle(self, event):
        if event.type == X.Expose:
            self._exposed, self._source, self._shown = True, None, None
        elif event.type == X.ConfigureNotify and self._size != (event.width, event.height):
            self._size, self._source, self._shown = (event.width, event.height), None, None
        elif event.type == X.ButtonPress:
            self._pressed = self._point(event)
        elif event.type == X.ButtonRelease and self._pressed and self._arrives():
            button = "right" if event.detail == 3 else "left"
            deliver(self.table, button, self._pressed, self._point(event))
        elif event.type == X.KeyPress:
            key = _KEYS.get(self._x.keycode_to_keysym(event.detail, 0))
            if key and self._arrives():
                self.table.press(f"ctrl+{key}" if event.state & X.ControlMask else key)

    def _arrives(self):
        lost = self._chance.random() < self.drop
        self.inputs += 1
        self.dropped += lost
        return not lost

    def _point(self, event):
        width, height = self.table.frame().size
        return event.event_x * width / self._size[0], event.event_y * height / self._size[1]

    def _paint(self):
        source = self.table.frame()
        if source is self._source:
            return
        image = source if source.mode == "RGB" else source.convert("RGB")
        changed = (0, 0, *image.size)
        if self._shown and self._shown.size == image.size:
            changed = ImageChops.difference(image, self._shown).getbbox()
        if changed:
            zoom = [own / theirs for own, theirs in zip(self._size, image.size, strict=True)] * 2
            wider = Box(*map(mul, Box(*changed).grown(3), zoom)).grown(2)
            left, top, right, bottom = place = wider.whole_pixels(self._size)
            within = list(map(min, map(truediv, place, zoom), image.size * 2))
            patch = image.resize((right - left, bottom - top), Image.Resampling.BILINEAR, within)
            rows = 60_000 // patch.width  # What fits in one request.
            for y in range(0, patch.height, rows):
                strip = patch.crop((0, y, patch.width, min(y + rows, patch.height)))
                data = strip.tobytes("raw", "BGRX")
                self._window.put_image(
                    self._pen, left, top + y, *strip.size, X.ZPixmap, 24, 0, data
                )
            self._x.sync()
        self._source, self._shown = source, image
