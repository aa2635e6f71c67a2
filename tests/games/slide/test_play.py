"""The pilot on the simulated screen, and once in a real window."""

import pytest

from puzzlepilot.games.slide import GAME, simulate
from puzzlepilot.games.slide.formats import from_text
from puzzlepilot.games.slide.simulate import SimulatedLevels
from puzzlepilot.pilot.simulation import play_simulated
from tests.support.standin import StandIn
from tests.support.xserver import x_server

LOCKED = "P - - L1 - G\n- - - - - -\nK1 - - . - .\n- . - - - -\n"


class LockedLevel(SimulatedLevels):
    def deal_level(self, seed):
        return from_text(LOCKED)


class DroppingKeys(SimulatedLevels):
    """Misses every third key."""

    presses = 0

    def press(self, key):
        self.presses += 1
        if self.presses % 3:
            super().press(key)


def played(monkeypatch, game, **settings):
    monkeypatch.setattr(simulate, "table", lambda seed: game)
    return play_simulated(GAME, settings=settings)


@pytest.mark.parametrize(("steer", "seed"), [("arrows", 2), ("wasd", 3), ("swipe", 4)])
def test_each_way_of_steering_wins_in_the_fewest_moves(steer, seed):
    simulation = play_simulated(GAME, seed, {"steer": steer})
    assert (simulation.result, simulation.outcome.result) == ("won", "won")
    assert simulation.outcome.moves == 12


def test_a_missed_key_is_pressed_again(monkeypatch):
    game = DroppingKeys(5)
    assert played(monkeypatch, game).result == "won"
    assert game.presses > 12


def test_it_stops_when_the_player_is_not_where_the_rules_say(monkeypatch):
    game = LockedLevel(0, solid_locks=True)
    outcome = played(monkeypatch, game).outcome
    assert (outcome.result, game.result) == ("stopped", None)
    assert "--solid-locks" in outcome.message


def test_it_plays_by_solid_locks_when_told(monkeypatch):
    assert played(monkeypatch, LockedLevel(0, solid_locks=True), solid_locks=True).result == "won"


def test_levels_in_a_row_in_a_real_window():
    with x_server((1024, 800)) as x, StandIn(SimulatedLevels(20), scale=1.2) as window:
        lines = x.play("--games", 2)
    assert [line["result"] for line in lines] == window.results == ["won"] * 2
