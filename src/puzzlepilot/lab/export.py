"""Results as CSV and as JSON."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from puzzlepilot.study.protocol import Finding
from puzzlepilot.study.results import AgentResult

_FORMULA_SIGNS = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")


def as_json(results: Sequence[AgentResult], findings: Sequence[Finding]) -> str:
    content = {
        "format": "puzzlepilot results",
        "version": 1,
        "results": [result.to_dict() for result in results],
        "findings": [finding._asdict() for finding in findings],
    }
    return json.dumps(content, indent=1) + "\n"


def as_csv(results: Sequence[AgentResult]) -> str:
    """One row a result. `{"a": {"interval": [1, 2]}}` gives `a_interval_low` and `_high`."""
    rows = [dict(_cells(result.to_dict())) for result in results]
    fullest_first = sorted(rows, key=len, reverse=True)
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list({name: 0 for row in fullest_first for name in row}))
    writer.writeheader()
    writer.writerows(rows)
    text = stream.getvalue()
    return text if text.isascii() else "\ufeff" + text  # Excel needs the mark to read UTF-8.


def _cells(record: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A nested record as column names and values."""
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _cells(value, f"{prefix}{key}_")
        elif key.endswith("interval") and value:
            yield from _cells({"low": value[0], "high": value[1]}, f"{prefix}{key}_")
        elif isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_SIGNS):
            yield prefix + key, "'" + value  # A spreadsheet would run it as a formula.
        elif value is not None:
            yield prefix + key, value
