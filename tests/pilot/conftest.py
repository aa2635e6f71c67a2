import pytest

from puzzlepilot import _registry
from tests.support import lamps


@pytest.fixture
def only_lamps(monkeypatch):
    """Makes the toy game the one installed game, with a stand-in for its debug picture."""
    monkeypatch.setattr(_registry, "games", lambda: (lamps.GAME,))
    monkeypatch.setattr("puzzlepilot.drawing.debug.debug_picture", lambda seen, _: seen.image)
