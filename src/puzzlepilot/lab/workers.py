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
from puzzlepilot.lab.batch import Batch, Configuration, play_batch


class WorkerPool(NamedTuple):
    """Where batches are sent to be played: local processes, or a cluster."""

    submit: Callable[[Configuration, int, int], Future[Batch]]
    size: Callable[[], int]
    """How many batches to hand out at a time."""
    batch_seconds: float = 0.5
    """How long a batch should take: enough to hide the cost of sending it, yet cheap to lose."""


def cores() -> int:
    """How many processor cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_pool(size: int) -> Iterator[WorkerPool]:
    """A pool of `size` processes. A pool of one is this process, where a debugger works."""
    if size == 1:
        yield WorkerPool(_play_here, lambda: 1)
        return
    workers = [_Worker() for _ in range(size)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def play(configuration: Configuration, first: int, count: int) -> Batch:
        worker = idle.get()
        try:
            return worker.play(configuration, first, count)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(size)
    try:
        yield WorkerPool(lambda *request: threads.submit(play, *request), lambda: size)
    finally:
        for worker in workers:
            worker.cancel()
        threads.shutdown()
        for worker in workers:
            worker.close()


def _play_here(configuration: Configuration, first: int, count: int) -> Future[Batch]:
    future: Future[Batch] = Future()
    with redirect_stdout(sys.stderr):  # What an agent prints is no result.
        future.set_result(play_batch(configuration, first, count))
    return future


class _Worker:
    """One worker process, used by one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    def play(self, configuration: Configuration, first: int, count: int) -> Batch:
        """Starts the process when it is first needed, and once more if it dies."""
        for _ in range(2):
            if self._cancelled:
                break
            if line := self._ask(json.dumps([configuration, first, count])):
                reply = json.loads(line)
                if isinstance(reply, str):
                    raise InputError(reply)
                return Batch(*reply)
        raise PuzzlePilotError(
            f"two workers died while agent {configuration.agent} played games {first} to"
            f" {first + count - 1}; --workers 1 may show why"
        )

    def cancel(self) -> None:
        """Make the thread that waits for this worker give up."""
        self._cancelled = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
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
            if not self._cancelled and (line := process.stdout.readline()).endswith(b"\n"):
                return line
        self.close()
        return b""


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


def _serve() -> None:
    """A worker's main loop: answer each request with a batch, or with an error's message."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # What an agent prints must not be taken for a reply.
        for line in sys.stdin.buffer:
            configuration, first, count = json.loads(line)
            try:
                reply: Batch | str = play_batch(Configuration(*configuration), first, count)
            except PuzzlePilotError as error:
                reply = str(error)
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


if __name__ == "__main__":
    _serve()
