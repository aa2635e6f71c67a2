"""What the trainers of Minesweeper's reader share: their flags, and making examples."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

from training.minesweeper_skins import fonts
from training.minesweeper_skins.scenes import real_screenshots

T = TypeVar("T")


def generated(make: Callable[[int], T], first_seed: int, count: int) -> list[T]:
    """One example for each seed, made on all cores. Set OPENBLAS_NUM_THREADS=1 beforehand."""
    with ProcessPoolExecutor() as pool:
        return list(pool.map(make, range(first_seed, first_seed + count), chunksize=50))


def parse_options(
    description: str | None, arguments: list[str] | None, scenes: int, steps: int, output: Path
) -> argparse.Namespace:
    """The command line's options, with these defaults. `real` becomes a list of screenshots."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--scenes", type=int, default=scenes, help="pictures to generate")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument(
        "--real",
        type=real_screenshots,
        default="screens,wild",
        metavar="FOLDERS",
        help="the corpus folders whose skins are learned too, or '' (default: %(default)s)",
    )
    parser.add_argument("--any-fonts", action="store_true", help="make do with the installed fonts")
    parser.add_argument("--output", type=Path, default=output)
    options = parser.parse_args(arguments)
    if not options.any_fonts:
        fonts.require_fonts()
    return options
