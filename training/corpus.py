"""The folder of real, labelled screenshots and boards. It is not ours to ship."""

import json
import os
import sys
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]
CORPUS = Path(os.environ.get("PUZZLEPILOT_CORPUS") or REPOSITORY.parent / "shared" / "corpus")
ABSENT = "the corpus is absent; set PUZZLEPILOT_CORPUS to its folder"


def need_corpus() -> Path:
    """The corpus folder. Ends the program with a message where it is absent."""
    if not CORPUS.is_dir():
        sys.exit(ABSENT)
    return CORPUS


def screens(game: str, folder: str = "screens") -> list[Path]:
    """The labelled pictures of one game; none where the corpus is absent.

    Raises if the corpus is there and has none, so that no loop over them passes by doing nothing.
    """
    files = (CORPUS / game / folder).glob("*")
    found = sorted(path for path in files if path.is_file() and path.suffix not in (".json", ".md"))
    if CORPUS.is_dir() and not found:
        raise FileNotFoundError(f"the corpus has no pictures in {game}/{folder}")
    return found


def label(picture: Path) -> dict[str, Any]:
    """The board file that goes with a picture."""
    return dict(json.loads(picture.with_suffix(".json").read_text(encoding="utf-8")))
