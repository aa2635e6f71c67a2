"""Whether a grid is a game of Minesweeper, and not a table, a calendar or another puzzle."""

from __future__ import annotations

import numpy as np

from puzzlepilot.games.minesweeper.read import cells
from puzzlepilot.games.minesweeper.read.mine_counter import usual_total
from puzzlepilot.games.minesweeper.read.settle import Settled
from puzzlepilot.games.minesweeper.read.sheet import Sheet, among, flags_in, numbers_in
from puzzlepilot.games.minesweeper.rules import COVERED, MINE, QUESTION, WRONG_FLAG
from puzzlepilot.vision.grid import Grid
from puzzlepilot.vision.picture import Floats, Pixels

_FEWEST_PROOFS = 16
_FEWEST_UNOPENED = 16
"""A smaller grid of blank buttons could be anything."""


def mostly_foreign(scores: Floats) -> bool:
    """A quick test, before the rules are tried. A repeated mark counts once: it may be a skin's."""
    marks = np.unique(scores[scores.argmax(axis=1) == len(cells.LABELS) - 1, -1])
    return len(marks) > len(scores) / 3


def objection(sheet: Sheet, settled: Settled) -> str | None:
    """Why these cells are no position of Minesweeper."""
    symbols = settled.symbols
    numbers = numbers_in(symbols)
    counted = int((numbers > 0).sum())
    marked = int((~among(symbols, COVERED + "0")).sum())
    # Many numbers that all fit, around an opening, are a game in however odd a typeface.
    proved = counted >= _FEWEST_PROOFS and not settled.conflicts.any() and "0" in symbols
    if settled.foreign.sum() > max(len(symbols) // 80, 0.2 * marked) and not proved:
        return "the grid holds marks that are no part of Minesweeper"
    if settled.unsure.mean() >= 0.5:
        return "most of the grid cannot be made out"
    if flags_in(symbols) > max(0.55 * len(symbols), 20):
        return "the grid has more flags than a game has mines"
    if not counted:
        played = (symbols == MINE).any() and flags_in(symbols) > 3
        return "the grid has no numbers" if played or (symbols == QUESTION).mean() > 0.2 else None
    # A wrong number spoils its neighbours too, so a real board may have a few conflicts.
    if settled.conflicts.sum() >= 0.25 * counted + (counted > 6):
        return "the grid's numbers do not count mines"
    # Clues that stand apart are another puzzle's: a game would have opened around its zeros.
    lone = (numbers >= 0) & (sheet.count(numbers >= 0) <= 1)
    faults = (lone & (numbers == 0) | settled.conflicts).sum()
    if faults > 1 and lone.sum() > 0.5 * (numbers >= 0).sum():
        return "the grid's numbers do not count mines"
    if settled.contrast < 4 and (COVERED in symbols or not proved):
        return "the grid has no covered cells"
    if counted > 4 and np.median(numbers[numbers > 0]) > 4 and settled.conflicts.any():
        return "the grid's numbers do not count mines"
    return None


def has_numbers(settled: Settled) -> bool:
    """Whether the numbers themselves vouch for the game."""
    return bool(((numbers_in(settled.symbols) > 0) & ~settled.unsure).any())


def looks_untouched(grid: Grid, tiles: Pixels, settled: Settled, total: int | None) -> bool:
    """Whether a grid without numbers is a board that waits for its first click, or fell to it."""
    covered = settled.symbols == COVERED
    if covered.sum() < max(_FEWEST_UNOPENED, 0.6 * len(covered)):
        return False
    grey = tiles[covered][:: len(tiles) // 200 + 1].mean(axis=3, dtype=np.float32)
    faces = tiles[:, 6:-6:3, 6:-6:3].mean(axis=(1, 2), dtype=np.float32)
    faces = np.where(covered[:, None], faces, np.nan).reshape(grid.rows, grid.columns, 3)
    steps = np.concatenate([np.abs(np.diff(faces, axis=way)).max(axis=2).ravel() for way in (0, 1)])
    if (steps > 24).sum() > 0.1 * np.isfinite(steps).sum() + 4:  # Patchwork, or a chessboard.
        return False
    typical = np.median(grey, axis=0)
    if np.abs(typical - np.roll(typical, cells.SIDE // 2, (0, 1))).mean() < 0.25 * typical.std():
        return False  # Each tile holds four cells.
    if _raised(typical[6:-6].mean(axis=0)) and _raised(typical[:, 6:-6].mean(axis=1)):
        return True
    usual = usual_total(grid)
    face = float(np.median(typical))
    paper = face > 225 and (typical > face - 25).mean() > 0.7
    if paper or among(settled.symbols, MINE + WRONG_FLAG).any():  # Or it may be draughts.
        return total is not None and (total == usual or not paper)
    return total is not None or (usual is not None and grid.rows * grid.columns > 64)


def _raised(profile: Floats) -> bool:
    """Whether a cut through a tile is lit at its start and shaded at its end, like a button."""
    profile = profile - np.median(profile)
    lit, shaded = profile[:5].max(), profile[-5:].min()
    return bool(lit > max(5, profile[-5:-2].max() + 4) and shaded < -8)
