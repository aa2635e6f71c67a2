"""The loop on the simulated screen, with everything going wrong that can."""

import os
import signal
from contextlib import nullcontext

import pytest

from puzzlepilot.actions import Click, Finish, Press, Step, Stop, Swipe, Wait
from puzzlepilot.desktop import WindowGoneError
from puzzlepilot.desktop.base import as_monitors
from puzzlepilot.desktop.simulated import SimulatedDesktop
from puzzlepilot.geometry import Box
from puzzlepilot.pilot.loop import MOST_FAILURES
from puzzlepilot.pilot.records import Plan
from puzzlepilot.pilot.session import carry_out
from tests.support import lamps

pytestmark = pytest.mark.usefixtures("only_lamps")


class Stage(SimulatedDesktop):
    """`cues[n]` happens just after the nth release; `lose(n)` says if that click goes missing."""

    def __init__(self, cues=None, lose=lambda number: False):
        super().__init__(lamps.LampTable())
        self.cues, self.lose = cues or {}, lose
        self.presses, self.holds, self.visited = 0, [], []
        self.covered = self.escape = self.closed = self.modifier = False
        self.raises, self.focus = 0, self.window.id

    def button(self, button, down):
        if down:
            self.presses += 1
            self.holds.append(self.now())
        else:
            self.holds[-1] = self.now() - self.holds[-1]
        if not self.lose(self.presses):
            super().button(button, down)
        if not down and self.presses in self.cues:
            self.cues[self.presses](self)

    def move(self, point):
        self.visited.append(point)
        super().move(point)

    def area(self, window):
        if self.closed:
            raise WindowGoneError(window)
        return super().area(window)

    def reaches(self, window, point):
        return not self.covered and super().reaches(window, point)

    def focused(self):
        return self.focus

    def held(self):
        return self.modifier or super().held()

    def activate(self, window):
        self.raises += 1

    def listen(self, keys):
        return nullcontext(lambda: self.escape)

    def play(self, **plan):
        self.outcomes = []
        carry_out(self, Plan(**plan), self.outcomes.append)
        return self.outcomes[-1]


def sets(**changes):
    return lambda stage: vars(stage).update(changes)


@pytest.fixture
def script(monkeypatch):
    """Replaces the player's decisions; the last one repeats."""

    def use(*decisions):
        left = list(decisions)
        monkeypatch.setattr(
            lamps.Snuffer, "decide", lambda *_: left.pop(0) if left[1:] else left[0]
        )

    return use


def test_plays_several_games_and_parks_the_pointer():
    stage = Stage()
    stage.play(games=3)
    assert [(o.result, o.moves) for o in stage.outcomes] == [("won", 8)] * 3
    assert stage.table.result == "won" and stage.presses == 3 * 8 + 2
    assert not lamps.ROW.contains(stage.pointer()) and not lamps.AGAIN.contains(stage.pointer())
    assert list(stage.outcomes[0].to_dict()) == ["game", "result", "moves", "seconds"]


def test_lost_clicks_are_made_again_at_a_slower_pace():
    stage = Stage(lose=lambda number: number in (1, 4, 5))
    assert stage.play().result == stage.table.result == "won"
    assert stage.holds[5] > 3 * stage.holds[0]


def test_the_pace_slows_until_a_game_that_needs_long_clicks_takes_them():
    stage = Stage()
    stage.lose = lambda _: len(stage.holds) < 2 or stage.holds[-2] < 0.04
    assert stage.play().result == stage.table.result == "won"


def test_a_delay_comes_before_the_first_look():
    stage = Stage()
    capture, looks = stage.capture, []
    stage.capture = lambda window: (looks.append(stage.now()), capture(window))[1]
    assert stage.play(delay=3).result == "won" and looks[0] == 3


def test_the_users_pace_is_kept():
    stage = Stage()
    stage.play(pace=0.2)
    assert min(stage.holds) == pytest.approx(0.2)


def test_a_still_picture_stops_the_run_and_is_saved(home):
    stage = Stage(lose=lambda _: True)
    outcome = stage.play()
    assert (outcome.result, outcome.cause) == ("stopped", "stuck")
    assert stage.presses == 2 * MOST_FAILURES
    (folder,) = (home / "stuck").iterdir()
    assert "does not answer" in outcome.message and str(folder) in outcome.message
    assert sorted(path.name for path in folder.iterdir()) == ["debug.png", "frame.png"]


def test_a_window_that_moves_in_the_middle_of_a_step_gets_no_stray_click():
    stage = Stage({1: sets(corner=(-40, 0)), 4: sets(corner=(-1500, 33))})
    assert stage.play().result == stage.table.result == "won"
    assert stage.presses == 8


def test_a_board_that_moves_during_a_long_thought_is_looked_at_again(monkeypatch):
    stage, decide = Stage(), lamps.Snuffer.decide

    def slowly(player, reading):
        stage.sleep(1)
        if stage.presses == 2:
            stage.table.shift = 20
        return decide(player, reading)

    monkeypatch.setattr(lamps.Snuffer, "decide", slowly)
    stage.table.shift = -20
    assert stage.play().result == stage.table.result == "won"


def test_a_frame_that_shows_only_once_is_not_believed():
    stage = Stage()
    capture, looks = stage.capture, []

    def flickering(window):
        looks.append(None)
        truth = stage.table.colours
        if len(looks) % 3 == 0:
            stage.table.colours = [lamps.LIT] * lamps.COUNT
        shot = capture(window)
        stage.table.colours = truth
        return shot

    stage.capture = flickering
    assert stage.play().result == stage.table.result == "won"


def test_a_covered_board_is_raised_and_not_clicked_meanwhile():
    stage = Stage({3: sets(covered=True)})
    stage.activate = lambda _: vars(stage).update(covered=False, presses_when_raised=stage.presses)
    assert stage.play().result == stage.table.result == "won"
    assert stage.presses_when_raised == 3


def test_the_pilot_does_not_fight_for_the_front():
    stage = Stage({3: sets(covered=True)})
    assert "covered" in stage.play().message
    assert (stage.presses, stage.raises) == (3, 3)


def test_nothing_is_clicked_while_a_modifier_is_down():
    stage = Stage({1: sets(modifier=True)})
    assert "held down" in stage.play().message and stage.presses == 1


@pytest.mark.parametrize(
    ("cue", "cause", "words"),
    [
        (sets(escape=True), "user", "Esc"),
        (lambda stage: stage.move((300, 110)), "user", "mouse was moved"),
        (sets(closed=True), "stuck", "closed"),
    ],
)
def test_stops_before_the_next_click(cue, cause, words):
    stage = Stage({3: cue})
    outcome = stage.play(games=5)
    assert (outcome.result, outcome.cause, outcome.moves) == ("stopped", cause, 2)
    assert words in outcome.message and stage.presses == 3 and not stage.held()


@pytest.mark.skipif(os.name == "nt", reason="a process cannot send itself Ctrl-C there")
def test_ctrl_c_during_a_press_still_releases_the_button():
    stage = Stage()
    sleep = stage.sleep

    def interrupted(seconds):
        if stage.held():
            signal.raise_signal(signal.SIGINT)
        sleep(seconds)

    stage.sleep = interrupted
    with pytest.raises(KeyboardInterrupt):
        stage.play()
    assert not stage.held() and stage.presses == 1
    assert stage.outcomes[0].cause == "user"


def test_a_pointer_that_is_reported_late_is_not_taken_for_the_user():
    stage = Stage()
    move, pointer, late = stage.move, stage.pointer, []
    stage.move = lambda point: (late.extend([pointer()] * 2), move(point))
    stage.pointer = lambda: late.pop() if late else pointer()
    stage.monitors = lambda: as_monitors([Box(0, 0, 999, 999)])
    assert stage.play().result == "won"


def test_an_unsure_cell_is_never_clicked():
    stage = Stage()
    stage.table.colours[3] = lamps.SMUDGED
    assert "(0,3), which could not be read for sure" in stage.play().message
    assert stage.presses == 2


@pytest.mark.parametrize("target", [(5, 5), "quit"])
def test_only_cells_and_declared_controls_are_clicked(script, target):
    script(Step([Click((0, 0)), Click(target)], bool))
    stage = Stage()
    assert stage.play().cause == "stuck" and stage.presses == 0


def test_a_control_outside_the_window_is_not_clicked(script, monkeypatch):
    stage = Stage()
    stage.table.frame()
    monkeypatch.setattr(lamps, "AGAIN", lamps.AGAIN.moved(0, 100))
    script(Step([Click("again")], bool))
    assert "outside its window" in stage.play().message and stage.presses == 0


def test_keys_and_swipes(script):
    script(
        Step([Press("ctrl+n"), Swipe((0, 0), "right"), Swipe((0, 0), "up")], bool), Finish("won")
    )
    stage = Stage()
    stage.play()
    assert stage.table.keys == ["ctrl+n"]
    assert stage.table.swipes == [((40, 40), (100, 40)), ((40, 40), (40, 10))]


def test_keys_go_to_no_other_window(script):
    script(Step([Press("n")], bool))
    stage = Stage()
    stage.focus = 7
    assert "keyboard focus" in stage.play().message and not stage.table.keys


def test_waiting_has_an_end(script):
    script(Wait("the deal is not over", patience=3))
    outcome = Stage().play()
    assert outcome.message.startswith("the deal is not over") and 3 < outcome.seconds < 4


def test_a_player_can_stop(script):
    script(Stop("no way on"))
    assert Stage().play().message.startswith("no way on")


def test_a_board_that_vanishes_is_not_clicked():
    stage = Stage({2: lambda stage: vars(stage.table).update(hidden=True)})
    assert "no longer in view" in stage.play().message and stage.presses == 2


def test_a_game_that_was_over_already_is_not_counted():
    stage = Stage()
    stage.table.colours = [lamps.DARK] * lamps.COUNT
    assert "already won" in stage.play().message
    assert stage.play(games=1).moves == 8 and len(stage.outcomes) == 1


def test_a_finish_may_leave_a_new_game_ready(script):
    script(Step([Click((0, 0))], bool), Finish("won", then="restart"))
    stage = Stage()
    assert stage.play().result == "won" and len(stage.outcomes) == 1
    assert stage.table.colours == [lamps.LIT] * lamps.COUNT and stage.presses == 2


def test_a_next_game_that_does_not_come_is_reported():
    stage = Stage(lose=lambda number: number > 8)
    assert "could not be started" in stage.play(games=2).message
    assert [outcome.result for outcome in stage.outcomes] == ["won", "stopped"]


def test_a_dry_run_visits_each_move_and_clicks_nothing():
    stage = Stage()
    outcome = stage.play(dry_run=True, delay=5)
    assert (outcome.cause, outcome.moves, stage.presses) == ("dry run", 8, 0)
    assert {(40 + 40 * lamp, 40) for lamp in range(8)} <= set(stage.visited)
    assert stage.now() > 5 and str(outcome) == f"{outcome.game}: {outcome.message}"


def test_a_game_that_never_began_is_not_in_the_tally(cli, monkeypatch):
    stage = Stage(lose=lambda number: number > 8)
    monkeypatch.setattr("puzzlepilot.desktop.open_desktop", lambda: stage)
    outcome = cli("play", "--games", 3)
    assert outcome.status == 1 and "won 1 of 1 game in" in outcome.err


def test_the_pointer_rests_longer_for_a_game_that_drops_a_click_that_it_leaves():
    stage, pending = Stage(), []
    click, move, sleep = stage.table.click, stage.move, stage.sleep
    stage.table.click = lambda *given: pending.append((stage.now(), given))

    def leave(point):
        if not lamps.ROW.contains(point):
            pending.clear()
        move(point)

    def catch_up(seconds):
        sleep(seconds)
        while pending and stage.now() - pending[0][0] > 0.15:
            click(*pending.pop(0)[1])

    stage.move, stage.sleep = leave, catch_up
    assert stage.play().result == stage.table.result == "won"


def test_a_game_that_our_first_step_ends_is_ours_though_the_step_was_not_confirmed(script):
    script(Step([Click((0, 0))], lambda _: False), Finish("lost"))
    assert Stage().play().result == "lost"
