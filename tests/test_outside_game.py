"""The game in examples/flip, found through its entry point by processes of its own."""

import os
import subprocess
import sys
import tomllib

import pytest

from tests.support.xserver import need, running, x_server
from training.corpus import REPOSITORY

FLIP = REPOSITORY / "examples" / "flip"


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """What pip would write. benchmarks/installs.py does the real install, which needs an index."""
    project = tomllib.loads((FLIP / "pyproject.toml").read_text())["project"]
    record = tmp_path / "puzzlepilot_flip-0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\n")
    ((group, entries),) = project["entry-points"].items()
    (record / "entry_points.txt").write_text(f"[{group}]\nflip = {entries['flip']}\n")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{FLIP}", prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


def test_it_passes_the_conformance_suite():
    suite = [sys.executable, "-m", "pytest", "--pyargs", "puzzlepilot.conformance", "-k", "flip"]
    done = subprocess.run([*suite, "-p", "no:cacheprovider"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("kind", ["5x5c", "8x6c"])
def test_it_wins_the_real_game(kind):
    need("sgt-flip")
    with x_server((1024, 768)) as x, running("sgt-flip", kind):
        x.window("Flip")
        lines = x.play("--window", "Flip", "--games", "2")
    assert [(line["game"], line["result"]) for line in lines] == [("flip", "won")] * 2
    assert all(line["moves"] for line in lines)
