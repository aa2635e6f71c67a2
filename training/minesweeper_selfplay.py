"""Build minesweeper_selfplay.cpp with the kernels, and play games through it. Needs g++."""

from __future__ import annotations

import ctypes
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.minesweeper.rules import Size
from puzzlepilot.games.minesweeper.solve.guess import Effort, first_click

ROOT = Path(__file__).parents[1]
LIBRARY = ROOT / "build" / "selfplay.so"
OPTIMISATION = ("-O3", "-march=native")
POSITION, PAIR, SHORTLIST = range(3)
"""The kinds of training row, which `Row` in minesweeper_selfplay.cpp explains."""
KIND, FIRST, CHANCE, TARGET, BASELINE, FEATURES = range(6)
"""The columns of a row. The features fill the rest."""
POSITION_FEATURES, GUESS_FEATURES = 64, 20

Floats = NDArray[np.float32]


@cache
def _library() -> ctypes.CDLL:
    """The self-play library. It is compiled again whenever a source is newer than it."""
    kernels = ROOT / "native" / "minesweeper"
    sources = [path for path in kernels.glob("*.cpp") if path.name != "bind.cpp"]
    sources.append(Path(__file__).with_name("minesweeper_selfplay.cpp"))
    newest = max(path.stat().st_mtime for path in [*sources, *kernels.glob("*.hpp")])
    if not LIBRARY.exists() or LIBRARY.stat().st_mtime < newest:
        LIBRARY.parent.mkdir(exist_ok=True)
        whole = "".join(f'#include "{path.as_posix()}"\n' for path in sources)
        flags = ["-std=c++20", *OPTIMISATION, "-shared", "-fPIC"]
        flags += ["-fno-semantic-interposition", "-I", str(kernels), "-o", str(LIBRARY)]
        subprocess.run(["g++", *flags, "-x", "c++", "-"], input=whole.encode(), check=True)
    return ctypes.CDLL(str(LIBRARY))


def untrained() -> Floats:
    """Weights with which both networks return their heuristic baselines."""
    return np.zeros(_library().weight_count(), np.float32)


def self_play(
    weights: Floats, effort: Effort, size: Size, modern: bool, seeds: range, *, learn: bool = False
) -> tuple[NDArray[np.float64], Floats]:
    """Play one game for each seed. Returns the games' returns, and training rows if `learn`.

    A *return* is a low-variance estimate of the chance to win, whose mean is the win rate.
    """
    row, column = first_click(size.width, size.height, modern=modern)
    setup = [*size, row * size.width + column, modern]
    returns = np.empty(len(seeds))
    # Room for 40 rows a candidate and game. The kernel drops the rows of games that do not fit.
    rows = np.empty(
        (len(seeds) * 40 * effort.candidates * learn, FEATURES + POSITION_FEATURES), "f4"
    )
    arrays: list[NDArray[Any]] = [weights, np.array(effort, "i4"), np.array(setup, "i4")]
    filled = _library().self_play_games(
        *(array.ctypes for array in arrays),
        ctypes.c_uint64(seeds.start),
        len(seeds),
        returns.ctypes,
        rows.ctypes,
        len(rows),
    )
    # One game in some 400,000 meets a position too hard to count. It is taken as lost.
    rows = rows[:filled]
    return np.where(np.isfinite(returns), returns, 0), rows[np.isfinite(rows).all(1)]
