"""Solve Sigmar's Garden. With no mode, play the focused window."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

from puzzlepilot.cli import main as cli
from puzzlepilot.cli.common import Parser


def main() -> NoReturn:
    cli.launch(run)


def run(words: Sequence[str]) -> int:
    """The `sigmars_garden` command: the old tool's flags, turned into `puzzlepilot` commands."""
    return cli.guarded(lambda: cli.run(_translated(words)))


def _translated(words: Sequence[str]) -> list[str]:
    parser = Parser("sigmars_garden", __doc__)
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--images", nargs="+", metavar="IMAGE", help="solve these screenshots")
    modes.add_argument("--text", action="store_true", help="solve 91 names from standard input")
    parser.add_argument("--old-rules", action="store_true", help="salt cannot match salt")
    parser.add_argument("--verbose", action="store_true", help="say what is being done")
    parser.add_argument(
        "--new-svm", action="store_true", help="learn again from the examples that you have taught"
    )
    given = parser.parse_args(words)

    verbose = ["--verbose"] * given.verbose
    if given.new_svm:
        learn = ["train", "sigmar", *verbose]
        if not (given.images or given.text):
            return learn
        cli.run(learn)  # With nothing taught it says so, and the shipped model still serves.
    shared = ["--game", "sigmar", *verbose, *["--old-rules"] * given.old_rules]
    if given.images:
        from puzzlepilot.cli.viewer import has_display

        return ["solve", *shared, *["--show"] * has_display(), *given.images]
    return ["solve", *shared, "-"] if given.text else ["play", *shared]
