import subprocess
import sys
import tomllib
from functools import partial

import pytest

from puzzlepilot.cli import game_scripts, main, viewer
from puzzlepilot.games.sigmar import command, draw, formats, rules
from puzzlepilot.games.sigmar.simulate import deal
from training.corpus import REPOSITORY


@pytest.fixture
def garden(cli):
    return lambda *words, **options: cli(
        *words, command=partial(game_scripts.run, "sigmar"), **options
    )


@pytest.fixture
def shot(tmp_path):
    draw.render(deal(2)).image.save(tmp_path / "shot.png", compress_level=1)
    return tmp_path / "shot.png"


def test_text_mode_and_old_rules(garden):
    text = formats.to_text(rules.board_of({(0, 0): "salt", (0, 5): "salt"}))
    assert "1. salt (0,0) + salt (0,5)" in garden("--text", stdin=text).out
    assert garden("--text", "--old-rules", stdin=text).status == 1


@pytest.mark.parametrize("display", [False, True])
def test_images_are_shown_only_where_there_is_a_display(garden, shot, monkeypatch, display):
    shown = []
    monkeypatch.setattr(viewer, "has_display", lambda: display)
    monkeypatch.setattr(viewer, "open_picture", shown.append)
    monkeypatch.setattr(viewer, "scratch_path", shot.with_name)
    outcome = garden("--images", shot, "--verbose")
    assert (outcome.status, len(shown)) == (0, int(display))
    assert " 28. " in outcome.out
    assert "searched" in outcome.err


def test_new_svm_says_how_to_teach_and_then_learns(garden, cli, shot):
    assert "puzzlepilot train sigmar" in garden("--new-svm").err
    cli("parse", shot, "-o", shot.with_suffix(".json"))
    cli("train", "sigmar", shot.parent)
    outcome = garden("--new-svm")
    assert (outcome.status, "from 1 picture" in outcome.out) == (0, True)


def test_no_mode_plays(garden, monkeypatch):
    lines = []
    monkeypatch.setattr(main, "run", lines.append)
    garden("--old-rules")
    assert lines == [["play", "--game", "sigmar", "--old-rules"]]


def test_the_declared_entry_point_starts_it():
    scripts = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["scripts"]
    module, function = scripts[command.NAME].split(":")
    script = f"from {module} import {function}; {function}()"
    done = subprocess.run([sys.executable, "-c", script, "-h"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["usage:", "sigmars_garden"])


def test_help_and_a_wrong_flag(garden):
    assert "--new-svm" in garden("-h").out
    assert garden("--imges").status == 2
