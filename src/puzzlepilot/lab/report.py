"""The files of a finished run: CSV, JSON, plots, and a page that shows it all."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from puzzlepilot._extras import require
from puzzlepilot._files import write_text
from puzzlepilot.errors import SetupError
from puzzlepilot.lab import export, tables
from puzzlepilot.study.protocol import (
    Experiment,
    Figure,
    Finding,
    Panel,
    Study,
    mean_point,
    win_point,
)
from puzzlepilot.study.results import AgentResult, by_setting

_log = logging.getLogger(__name__)

MOST_PANELS = 36
"""Past this many settings, the overview is left to the tables."""

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
img { max-width: 100% }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: bold }
th, td { padding: .15rem .7rem; border-bottom: 1px solid #8885; text-align: right }
tr > :first-child { text-align: left }
"""


def write_all(
    folder: Path,
    results: Sequence[AgentResult],
    title: str,
    study: Study,
    experiment: Experiment | None,
) -> None:
    """Write results.json, results.csv, the plots and report.html into the folder."""
    findings = experiment.findings(results) if experiment else ()
    write_text(folder / "results.json", export.as_json(results, findings))
    write_text(folder / "results.csv", export.as_csv(results))
    figures = experiment.figures(results) if experiment else _overview(results, study)
    try:
        require("plots", "drawing the plots", "matplotlib")
    except SetupError as error:
        _log.warning("%s; the games are kept, so the same command then only draws", error)
        figures = ()
    for figure in figures:
        from puzzlepilot.lab.plots import draw

        draw(figure, list(study.agents), folder / f"{figure.name}.png")
    write_text(folder / "report.html", "\n".join(_page(title, results, study, figures, findings)))


def _ranking_panel(title: str, same_setting: Sequence[AgentResult], study: Study) -> Panel:
    """One row for each agent, with the figure by which agents are ranked."""
    goal = study.minimise
    series = {
        result.agent: [
            mean_point(result.agent, result, goal) if goal else win_point(result.agent, result)
        ]
        for result in same_setting
    }
    return Panel(title, "", f"mean {goal.label}" if goal else "won, %", series)


def _overview(results: Sequence[AgentResult], study: Study) -> Sequence[Figure]:
    """The figure for a run that is no `--study`: a panel for each setting."""
    named = zip(tables.setting_names(results), by_setting(results), strict=True)
    panels = [_ranking_panel(name, same_setting, study) for name, same_setting in named]
    rows = [panels[start : start + 2] for start in range(0, len(panels), 2)]
    figure = Figure("agents", "The agents, with 95% intervals", rows)
    return [figure] if len(panels) <= MOST_PANELS else []


def _page(
    title: str,
    results: Sequence[AgentResult],
    study: Study,
    figures: Sequence[Figure],
    findings: Sequence[Finding],
) -> Iterator[str]:
    """The lines of report.html."""
    heading = escape(f"{title}: agents compared")
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{heading}</title><style>{_STYLE}</style><h1>{heading}</h1>"
    yield f"<p>{escape(tables.common_setting(results))}. {escape(tables.NOTE)}"
    yield 'Also as <a href="results.csv">CSV</a> and <a href="results.json">JSON</a>.'
    if findings:
        yield "<h2>Findings</h2>"
    for claim, verdict, evidence in findings:
        yield f"<p><b>{escape(claim)}: {verdict}.</b> {escape(evidence)}"
    for figure in figures:
        yield f'<p><img src="{escape(figure.name)}.png" alt="{escape(figure.title)}">'
    yield "<h2>All results</h2>"
    for caption, rows in tables.tables(results, study):
        yield f"<table><caption>{escape(caption)}</caption>"
        for number, row in enumerate(rows):
            tag = "td" if number else "th"
            yield "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        yield "</table>"
    yield ""
