"""Try capture and a click on a window of our own, and say what to change if either fails."""

import argparse
from itertools import chain

from puzzlepilot import _kernels
from puzzlepilot.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from puzzlepilot.desktop.checkup import Finding, check_desktop

    solvers = Finding("solvers", "ok", _kernels.describe())
    if not _kernels.compiled():
        advice = "for speed and better guesses, install a C++ compiler and then puzzlepilot again"
        solvers = Finding("solvers", "note", f"{solvers.message}; {advice}")
    status = common.OK
    for finding in chain([solvers], check_desktop()):
        if arguments.json:
            common.print_json(finding._asdict())
        else:
            print(f"{finding.status:7}{finding.check:9}{finding.message}", flush=True)
        if finding.status == "failed":
            status = common.UNSOLVED
    return status
