"""How a game ended, for two games that tell it only by their face.

Each face is a fixed bitmap, so the number of its yellow pixels says which is showing.
"""

import numpy as np


def xdemineur_result(desktop, window):
    return {528: "won", 610: "lost"}.get(_yellow(desktop, window, rows=70))


def winemine_result(desktop, window, menu=26):
    """`menu` is the height of the menu bar, which X11 counts as content and Windows does not."""
    return {128: "won", 0: "lost"}.get(_yellow(desktop, window, rows=menu + 26))


def _yellow(desktop, window, rows):
    header = np.asarray(desktop.capture(window).image())[:rows]
    return int((header == (255, 255, 0)).all(axis=2).sum())
