"""The folder of real, labelled screenshots and boards. It is not ours to ship."""

import json
import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("PUZZLEPILOT_CORPUS") or REPOSITORY.parent / "shared" / "corpus")
ABSENT = "the corpus is absent; set PUZZLEPILOT_CORPUS to its folder"


def screens(game):
    """The labelled pictures of one game; none where the corpus is absent."""
    return sorted(path for path in CORPUS.glob(f"{game}/screens/*") if path.suffix != ".json")


def label(picture):
    """The board file that goes with a picture."""
    return json.loads(picture.with_suffix(".json").read_text(encoding="utf-8"))
