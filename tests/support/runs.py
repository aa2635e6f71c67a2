"""For tests of `evaluate`."""

import json
import subprocess
import sys
import time

PATIENCE = 120
"""Seconds. Only a failing test waits this long."""


def timeless(results):
    """Results or their JSON lines, without the CPU times, which no two runs share."""
    lines = [result if isinstance(result, dict) else result.to_dict() for result in results]
    return [{k: v for k, v in line.items() if not k.startswith("seconds")} for line in lines]


def start(*arguments, **options):
    """`puzzlepilot evaluate ... --json` in a process of its own."""
    command = [sys.executable, "-m", "puzzlepilot", "evaluate", *map(str, arguments), "--json"]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process):
    """The JSON lines of a run that must succeed."""
    out, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, err
    return [json.loads(line) for line in out.splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value
