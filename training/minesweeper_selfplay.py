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
POSITION, PAIR, SHORTLIST = range(3)
KIND, FIRST, CHANCE, TARGET, BASE, TRAITS = range(6)
"""The columns of a row. The traits fill the rest."""
POSITION_TRAITS, GUESS_TRAITS = 64, 20

Floats = NDArray[np.float32]


@cache
def _library() -> ctypes.CDLL:
    kernels = ROOT / "native" / "minesweeper"
    sources = [path for path in kernels.glob("*.cpp") if path.name != "bind.cpp"]
    sources.append(Path(__file__).with_name("minesweeper_selfplay.cpp"))
    built = ROOT / "build" / "selfplay.so"
    newest = max(path.stat().st_mtime for path in [*sources, *kernels.glob("*.hpp")])
    if not built.exists() or built.stat().st_mtime < newest:
        built.parent.mkdir(exist_ok=True)
        whole = "".join(f'#include "{path.as_posix()}"\n' for path in sources)
        flags = ["-std=c++20", "-O3", "-march=native", "-shared", "-fPIC"]
        flags += ["-fno-semantic-interposition", "-I", str(kernels), "-o", str(built)]
        subprocess.run(["g++", *flags, "-x", "c++", "-"], input=whole.encode(), check=True)
    return ctypes.CDLL(str(built))


def untrained() -> Floats:
    """The weights that leave the hand-made scores as they are."""
    return np.zeros(_library().judge_size(), np.float32)


def practise(
    judge: Floats, effort: Effort, size: Size, modern: bool, seeds: range, *, learn: bool = False
) -> tuple[NDArray[np.float64], Floats]:
    """Each game's worth, whose mean is the win rate; and the rows to learn from, if asked."""
    row, column = first_click(size.width, size.height, modern=modern)
    rules = [*size, row * size.width + column, modern]
    worths = np.empty(len(seeds))
    rows = np.empty((len(seeds) * 40 * effort.candidates * learn, TRAITS + POSITION_TRAITS), "f4")
    arrays: list[NDArray[Any]] = [judge, np.array(effort, "i4"), np.array(rules, "i4")]
    filled = _library().practise(
        *(array.ctypes for array in arrays),
        ctypes.c_uint64(seeds.start),
        len(seeds),
        worths.ctypes,
        rows.ctypes,
        len(rows),
    )
    # One game in some 400,000 meets a position too hard to count. It is taken as lost.
    rows = rows[:filled]
    return np.where(np.isfinite(worths), worths, 0), rows[np.isfinite(rows).all(1)]
