"""Solve Sigmar's Garden. With no mode, play the focused window."""

from argparse import ArgumentParser, Namespace

NAME = "sigmars_garden"
"""The script. It takes the flags of the older tool of that name."""


def add_arguments(parser: ArgumentParser) -> None:
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--images", nargs="+", metavar="IMAGE", help="solve these screenshots")
    modes.add_argument("--text", action="store_true", help="solve 91 names from standard input")
    parser.add_argument("--old-rules", action="store_true", help="salt cannot match salt")
    parser.add_argument("--verbose", action="store_true", help="say what is being done")
    parser.add_argument(
        "--new-svm", action="store_true", help="learn again from the examples that you have taught"
    )


def translate(given: Namespace, has_display: bool) -> list[list[str]]:
    """The `puzzlepilot` command lines that do what these flags ask for."""
    verbose = ["--verbose"] * given.verbose
    shared = ["--game", "sigmar", *verbose, *["--old-rules"] * given.old_rules]
    # With nothing taught, `train` says so, and the shipped model still serves what follows.
    train = [["train", "sigmar", *verbose]] * given.new_svm
    if given.images:
        return [*train, ["solve", *shared, *["--show"] * has_display, *given.images]]
    if given.text:
        return [*train, ["solve", *shared, "-"]]
    return train or [["play", *shared]]
