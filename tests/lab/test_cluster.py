"""A real Dask scheduler and workers, each a process of this test's own, on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.runs import PATIENCE, finish, start, timeless, wait_for

pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

# The first worker to reach its 50th turn says who it is and stalls, holding a batch.
STALLING = """
    import itertools, os, pathlib, time
    turns = itertools.count()
    def turn(game):
        if next(turns) == 50 and (folder := os.environ.get("SIGNS")):
            try:
                os.mkdir(f"{folder}/stalled")
            except FileExistsError:
                pass
            else:
                pathlib.Path(folder, "stalled", str(os.getpid())).touch()
                time.sleep(600)
        return game.random.choice(sorted(game.covered))
"""


@pytest.fixture
def launch(tmp_path):
    """Starts a part of Dask in a folder where the user's agent is not."""
    (tmp_path / "elsewhere").mkdir()
    with ExitStack() as stack:

        def start_part(part, *words):
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.dask_{part}", *map(str, words), *LOOPBACK],
                cwd=tmp_path / "elsewhere",
                env=os.environ | {"SIGNS": str(tmp_path), "DASK_TEMPORARY_DIRECTORY": "."},
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start_part


def address_in(path):
    try:
        return json.loads(path.read_text())["address"]
    except (OSError, ValueError):
        return None


def test_a_killed_worker_and_a_killed_scheduler_lose_no_game(cli, custom_agent, launch, tmp_path):
    card = tmp_path / "scheduler.json"
    scheduler = launch("scheduler", "--port", 0, "--scheduler-file", card)
    address = wait_for(lambda: address_in(card))
    workers = [launch("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
    agents = f"{custom_agent(STALLING)},greedy"
    words = ("minesweeper", "--agents", agents, "--board", "6x6/4", "--games", 300)

    with start(*words, "--cluster", address) as run:
        try:
            (sign,) = wait_for(lambda: list(tmp_path.glob("stalled/*")))
            assert run.poll() is None
            next(worker for worker in workers if worker.pid == int(sign.name)).kill()
            lines = finish(run)
        finally:
            run.kill()
    assert timeless(lines) == timeless(cli("evaluate", *words, "--workers", 1, "--json").lines)

    # The agent is sent anew with each run, so the worker that is left stalls in its turn.
    sign.unlink()
    sign.parent.rmdir()
    with start(*words, "--cluster", address) as run:
        try:
            wait_for(Path("stalled").exists)
            scheduler.kill()
            _, err = run.communicate(timeout=PATIENCE)
        finally:
            run.kill()
    assert run.returncode == 2 and "lost the scheduler" in err and "Traceback" not in err
    resumed = cli("evaluate", *words, "--workers", 1, "--json")
    assert "resuming with" in resumed.err and timeless(resumed.lines) == timeless(lines)


def test_no_scheduler_is_one_line(cli, monkeypatch):
    monkeypatch.setattr("puzzlepilot.lab.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # Bound, so that nobody else has the port, but not listening.
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        status, _, err = cli("evaluate", "sigmar", "--cluster", address)
    assert (status, err.count("\n")) == (2, 1)
    assert "no Dask scheduler answers" in err


def test_an_empty_address_is_refused(cli):
    status, _, err = cli("evaluate", "sigmar", "--cluster", " ")
    assert status == 2 and "such as tcp://" in err


def test_without_dask_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("puzzlepilot._extras.find_spec", lambda module: None)
    status, _, err = cli("evaluate", "sigmar", "--cluster", "unused")
    assert status == 2 and "'cluster' extra" in err
