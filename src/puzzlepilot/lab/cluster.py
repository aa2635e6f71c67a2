"""The same batches on a Dask cluster. Its scheduler hands a dead worker's batch to another."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from puzzlepilot._extras import require
from puzzlepilot._words import quoted
from puzzlepilot.errors import PuzzlePilotError, SetupError
from puzzlepilot.lab import custom_agents
from puzzlepilot.lab.batch import play_batch
from puzzlepilot.lab.workers import WorkerPool

_log = logging.getLogger(__name__)

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2


@contextmanager
def cluster_pool(address: str, agents: Iterable[str]) -> Iterator[WorkerPool]:
    """The workers of the Dask scheduler at this address, sent the files of the user's agents."""
    require("cluster", "--cluster", "distributed")
    import distributed

    dask: Any = distributed  # Most of it has no type annotations.
    # Dask's own reports of a lost connection are tracebacks. Ours follow below.
    for handler in logging.getLogger("distributed").handlers:
        handler.addFilter(_if_verbose)
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SetupError(f"no Dask scheduler answers at {quoted(address, 80)}: {error}") from None
    try:
        for agent in filter(custom_agents.is_custom, agents):
            module = agent.rpartition(":")[0].removesuffix(".py")
            file = custom_agents.source_file(agent)
            if file and module.endswith(file.stem) and not file.with_name("__init__.py").exists():
                client.upload_file(str(file))
        executor = client.get_executor(pure=False)
        yield WorkerPool(
            lambda *request: executor.submit(play_batch, *request), _Capacity(client), 2.0
        )
    except dask.KilledWorker:
        raise PuzzlePilotError(
            "one batch of games keeps killing the cluster's workers; check that they have"
            " puzzlepilot installed, and read their logs"
        ) from None
    except Exception as error:
        lost = isinstance(error, OSError | CancelledError) or client.status != "running"
        if isinstance(error, PuzzlePilotError) or not lost:
            raise
        raise SetupError(f"lost the scheduler at {address}; run again to resume") from None
    finally:
        client.close()


def _if_verbose(record: logging.LogRecord) -> bool:
    return _log.isEnabledFor(logging.INFO)


class _Capacity:
    """Tells how many batches to hand out: two a thread, so that none waits on the network.

    The threads are counted again every few seconds, since workers come and go.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads: int | None = None
        self._due = 0.0

    def __call__(self) -> int:
        if time.monotonic() >= self._due:
            threads = sum(self._client.nthreads().values())
            if not threads and self._threads != 0:
                _log.warning("the cluster has no workers; waiting for one to join")
            self._threads, self._due = threads, time.monotonic() + RECOUNT_SECONDS
        return 2 * (self._threads or 1)
