"""Worker processes on this machine.

Each is a fresh `python -m puzzlepilot.lab.workers` that takes requests as JSON Lines. Unlike a
`multiprocessing` pool, that works alike on every system, needs no `__main__` guard in the caller's
script, and leaves nothing behind after a kill: a worker ends when its input does.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from queue import SimpleQueue
from typing import NamedTuple

from puzzlepilot.errors import InputError, PuzzlePilotError
from puzzlepilot.lab.batch import Batch, Point, play_batch


class Crew(NamedTuple):
    """Whoever plays the batches."""

    submit: Callable[[Point, int, int], Future[Batch]]
    size: Callable[[], int]
    """How many batches to hand out at a time."""
    batch_seconds: float = 0.5
    """Long enough to hide the cost of handing it out, short enough to play again after a kill."""


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_crew(size: int) -> Iterator[Crew]:
    """A crew of one is this very process, where a debugger can follow an agent."""
    if size == 1:
        yield Crew(_play_here, lambda: 1)
        return
    workers = [_Worker() for _ in range(size)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def play(point: Point, first: int, count: int) -> Batch:
        worker = idle.get()
        try:
            return worker.play(point, first, count)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(size)
    try:
        yield Crew(lambda *request: threads.submit(play, *request), lambda: size)
    finally:
        for worker in workers:
            worker.dismiss()
        threads.shutdown()
        for worker in workers:
            worker.reap()


def _play_here(point: Point, first: int, count: int) -> Future[Batch]:
    future: Future[Batch] = Future()
    with redirect_stdout(sys.stderr):  # What an agent prints is no result.
        future.set_result(play_batch(point, first, count))
    return future


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False

    def play(self, point: Point, first: int, count: int) -> Batch:
        """Starts the process when it is first needed, and once more if it dies."""
        for _ in range(2):
            if self._dismissed:
                break
            if line := self._ask(json.dumps([point, first, count])):
                reply = json.loads(line)
                if isinstance(reply, str):
                    raise InputError(reply)
                return Batch(*reply)
        raise PuzzlePilotError(
            f"two workers died while agent {point.agent} played games {first} to"
            f" {first + count - 1}; --workers 1 may show why"
        )

    def dismiss(self) -> None:
        """Make the thread that waits for this worker give up."""
        self._dismissed = True
        if process := self._process:
            process.kill()

    def reap(self) -> None:
        """End the process and close its pipes. No other thread may be using them."""
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
        self._process = None

    def _ask(self, request: str) -> bytes:
        """The reply, or nothing if the process has died."""
        self._process = process = self._process or _start()
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
            if not self._dismissed and (line := process.stdout.readline()).endswith(b"\n"):
                return line
        self.reap()
        return b""


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What an agent prints must not be taken for a reply.
        for line in sys.stdin.buffer:
            point, first, count = json.loads(line)
            try:
                reply: Batch | str = play_batch(Point(*point), first, count)
            except PuzzlePilotError as error:
                reply = str(error)
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


if __name__ == "__main__":
    _serve()
