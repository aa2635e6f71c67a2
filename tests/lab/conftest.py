import sys
import textwrap

import pytest


@pytest.fixture
def custom_agent(tmp_path, monkeypatch):
    """Writes `mine.py` in a fresh current folder. Returns the name of its function `turn`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(source):
        sys.modules.pop("mine", None)
        (tmp_path / "mine.py").write_text(textwrap.dedent(source))
        return "mine:turn"

    yield write
    sys.modules.pop("mine", None)
