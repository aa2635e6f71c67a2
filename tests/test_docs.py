"""The manual's examples.

`sh` and `python` blocks run as they stand, in a copy of examples/. A `console` block holds commands
that are slow or need a screen: `evaluate` runs with few games, and the others' flags are checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from training.corpus import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def typed_commands():
    for page in PAGES:
        for _, text in blocks(page, "console"):
            for line in re.findall(r"^\$ (.*)", text.replace("\\\n", " "), re.MULTILINE):
                yield pytest.param(shlex.split(line, comments=True), id=f"{page.stem}: {line}")


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(REPOSITORY / "examples", tmp_path / "examples"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are written for bash")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.stem
)
def test_the_examples_run(page, examples):
    runners = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
    for language, text in blocks(page, *runners):
        done = subprocess.run(
            [*runners[language], text], stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{text}\n{done.stderr}"


def ours(*start):
    return [each for each in typed_commands() if tuple(each.values[0][: len(start)]) == start]


@pytest.mark.parametrize("words", ours("puzzlepilot"))
def test_the_other_commands_are_accepted(words, cli, examples, monkeypatch):
    if words[1] == "evaluate" and not {"--cluster", "--study"} & set(words):
        words = [*words, "--games", "2", "--workers", "1"]
    else:
        monkeypatch.setattr(f"puzzlepilot.cli.{words[1]}.run", lambda arguments: 0)
    outcome = cli(*words[1:])
    assert outcome.status == 0, outcome.err


@pytest.mark.parametrize("words", ours("python", "-m"))
def test_the_scripts_exist_and_have_those_flags(words):
    if words[2].startswith(("benchmarks.", "training.")):
        source = (REPOSITORY / f"{words[2].replace('.', '/')}.py").read_text("utf-8")
        assert all(f'"{word}"' in source for word in words[3:] if word.startswith("--"))
    else:
        assert words[2] in ("pip", "pytest", "puzzlepilot")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
