"""What the benchmarks share. Contestants take turns, so that a busy machine slows both alike."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import puzzlepilot

COMMAND = str(Path(sys.executable).with_name("puzzlepilot"))


def race(*contestants: Callable[[], object], rounds: int = 9) -> list[float]:
    """The median seconds of each contestant, after one turn to warm up."""
    times: list[list[float]] = [[] for _ in contestants]
    for _ in range(rounds + 1):
        for contestant, taken in zip(contestants, times, strict=True):
            start = time.perf_counter()
            contestant()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def process(*command: str | Path, allowed: Sequence[int] = (0,)) -> Callable[[], None]:
    """A contestant that runs a whole program."""

    def run() -> None:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode not in allowed:
            sys.exit(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")

    return run


def whole_command(picture: Path, *flags: str, rounds: int = 15) -> tuple[float, float]:
    """Seconds for `solve PICTURE`, and for Python to start, import numpy and Pillow and load it."""
    compileall.compile_dir(Path(puzzlepilot.__file__).parent, quiet=1)  # As pip does on install.
    load = "import sys, numpy, PIL.Image; numpy.asarray(PIL.Image.open(sys.argv[1]))"
    ours, baseline = race(
        process(COMMAND, "solve", picture, *flags),
        process(sys.executable, "-c", load, picture),
        rounds=rounds,
    )
    return ours, baseline


def usage(*command: str | Path) -> tuple[float, float, int]:
    """A program's processor seconds, peak megabytes and exit status. Linux only."""
    # A child's peak starts at its parent's size, so the parent is a small Python of its own.
    watch = (
        "import os, subprocess as s, sys;"
        "child = s.Popen(sys.argv[1:], stdin=s.DEVNULL, stdout=s.DEVNULL, stderr=s.DEVNULL);"
        "_, status, used = os.wait4(child.pid, 0);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss, os.waitstatus_to_exitcode(status))"
    )
    words = [sys.executable, "-S", "-c", watch, *map(os.fspath, command)]
    seconds, kilobytes, status = subprocess.check_output(words).split()
    return float(seconds), int(kilobytes) / 1024, int(status)
