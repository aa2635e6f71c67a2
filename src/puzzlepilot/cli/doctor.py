"""Try capture and a click on a window of our own, and say what to change if either fails."""

import argparse
from itertools import chain

from puzzlepilot import _kernels
from puzzlepilot.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from puzzlepilot.desktop.diagnosis import CheckResult, check_desktop

    solvers = CheckResult("solvers", "ok", _kernels.describe())
    if not _kernels.compiled():
        advice = "for speed and better guesses, install a C++ compiler and then puzzlepilot again"
        solvers = CheckResult("solvers", "note", f"{solvers.message}; {advice}")
    status = common.OK
    for result in chain([solvers], check_desktop()):
        if arguments.json:
            common.print_json(result._asdict())
        else:
            print(f"{result.status:7}{result.check:9}{result.message}", flush=True)
        if result.status == "failed":
            status = common.UNSOLVED
    return status
