"""The pilot on the simulated screen, and once in a real window."""

import pytest

from puzzlepilot.games.slide import GAME, simulate
from puzzlepilot.games.slide.formats import from_text
from puzzlepilot.games.slide.simulate import Levels
from puzzlepilot.pilot.simulation import play_simulated
from tests.support.standin import StandIn
from tests.support.xserver import x_server

LOCKED = "P - - L1 - G\n- - - - - -\nK1 - - . - .\n- . - - - -\n"


class Locked(Levels):
    def dealt(self, seed):
        return from_text(LOCKED)


class Forgetful(Levels):
    """Misses every third key."""

    presses = 0

    def press(self, key):
        self.presses += 1
        if self.presses % 3:
            super().press(key)


def played(monkeypatch, table, **settings):
    monkeypatch.setattr(simulate, "table", lambda seed: table)
    return play_simulated(GAME, settings=settings)


@pytest.mark.parametrize(("steer", "seed"), [("arrows", 2), ("wasd", 3), ("swipe", 4)])
def test_each_way_of_steering_wins_in_the_fewest_moves(steer, seed):
    rehearsal = play_simulated(GAME, seed, {"steer": steer})
    assert (rehearsal.result, rehearsal.outcome.result) == ("won", "won")
    assert rehearsal.outcome.moves == 12


def test_a_missed_key_is_pressed_again(monkeypatch):
    table = Forgetful(5)
    assert played(monkeypatch, table).result == "won"
    assert table.presses > 12


def test_it_stops_when_the_player_is_not_where_the_rules_say(monkeypatch):
    table = Locked(0, solid_locks=True)
    outcome = played(monkeypatch, table).outcome
    assert (outcome.result, table.result) == ("stopped", None)
    assert "--solid-locks" in outcome.message


def test_it_plays_by_solid_locks_when_told(monkeypatch):
    assert played(monkeypatch, Locked(0, solid_locks=True), solid_locks=True).result == "won"


def test_levels_in_a_row_in_a_real_window():
    with x_server((1024, 800)) as x, StandIn(Levels(20), scale=1.2) as window:
        lines = x.play("--games", 2)
    assert [line["result"] for line in lines] == window.results == ["won"] * 2
