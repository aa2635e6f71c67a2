"""One game after another: settle, decide, act, and watch for the change that was expected."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace

from puzzlepilot._words import counted, places
from puzzlepilot.actions import Finish, Press, Step, Stop, Wait
from puzzlepilot.desktop import Desktop, Window, WindowGoneError
from puzzlepilot.pilot.actuator import Actuator, Hindered
from puzzlepilot.pilot.driver import GameDriver, in_words
from puzzlepilot.pilot.records import Halt, Plan, PlayOutcome
from puzzlepilot.pilot.stop_guard import StopGuard
from puzzlepilot.pilot.watcher import Watcher

_log = logging.getLogger(__name__)

MOST_FAILURES = 12
"""Failed steps in a row. With one click in twenty lost, that many never happen by chance."""
_MOST_RESTARTS = 5
_MOST_RAISES = 3
"""In one game. Beyond that we would be fighting the user for the front."""
_FRESH = 0.05
"""Seconds for which a look may be acted on. After a longer thought the pilot looks again."""


class Loop:
    def __init__(
        self, desktop: Desktop, window: Window, mind: GameDriver, brake: StopGuard, plan: Plan
    ) -> None:
        self._desktop, self._window, self._mind = desktop, window, mind
        self._brake, self._plan = brake, plan
        self._eyes = Watcher(desktop, window, mind, brake)
        pace = plan.pace or max(mind.player.pace, desktop.quickest_pace)
        self._hands = Actuator(desktop, window, brake, pace)
        self._moves = self._failures = self._raises = 0
        self._began = desktop.now()
        self._acted = False

    def run(self, report: Callable[[PlayOutcome], None]) -> None:
        """Play the plan's games, reporting each as it ends. Ctrl-C is reported, then raised."""
        try:
            self._get_ready()
            if self._plan.dry_run:
                self._trace()
            self._play_games(report)
        except Halt as halt:
            report(replace(self._outcome(None, str(halt)), cause=halt.cause))
        except WindowGoneError as error:
            report(replace(self._outcome(None, str(error)), cause="stuck"))
        except KeyboardInterrupt:
            report(replace(self._outcome(None, "Ctrl-C was pressed"), cause="user"))
            raise

    def _outcome(self, finish: Finish | None, message: str) -> PlayOutcome:
        seconds = self._desktop.now() - self._began
        result = finish.result if finish else "stopped"
        return PlayOutcome(self._mind.game.name, result, self._moves, seconds, message)

    def _get_ready(self) -> None:
        deadline = self._desktop.now() + 5
        while self._desktop.held():  # The shortcut that started us, most likely.
            if self._desktop.now() > deadline:
                raise Halt("a modifier key or a mouse button is held down")
            self._brake.sleep(0.02)
        if self._desktop.focused() != self._window.id:
            self._raise()
        self._eyes.look()
        if self._mind.reading and self._eyes.shot:
            self._hands.park(self._mind.reading, self._eyes.shot)
        self._brake.sleep(0.02)

    def _raise(self) -> None:
        if self._window.monitor:
            return
        self._desktop.activate(self._window)
        deadline = self._desktop.now() + 1
        while self._desktop.focused() != self._window.id and self._desktop.now() < deadline:
            self._brake.sleep(0.02)

    def _play_games(self, report: Callable[[PlayOutcome], None]) -> None:
        wanted, played = self._plan.games, 0
        while True:
            finish = self._play_game()
            # A game that was over before we came is not ours: its result would be a false claim.
            ours = played > 0 or self._acted
            if ours:
                report(self._outcome(finish, finish.message))
                played += 1
            elif wanted is None:
                raise Halt(f"this game is already {finish.result}; start a new one")
            self._moves = self._failures = self._raises = 0
            self._began = self._desktop.now()
            if wanted is not None and played < wanted:
                if not self._restart():
                    raise Halt(f"the next game could not be started: {self._obstacle()}")
            elif wanted is None and finish.then == "continue":
                if not self._restart():
                    return
            else:
                if finish.then == "restart":
                    self._leave_a_new_game()
                return
            self._mind.next_game()
            self._eyes.shot = None  # The new player reviews the picture afresh.

    def _play_game(self) -> Finish:
        waits: dict[str, float] = {}  # When each began, since the last step.
        steady = False
        while True:
            if not steady and not self._eyes.settle():
                raise Halt("the board never holds still")
            decision = self._mind.decide()
            if not isinstance(decision, Wait) or decision.reason not in waits:
                _log.info("%s", in_words(decision))
            match decision:
                case Finish():
                    return decision
                case Stop(reason):
                    raise Halt(reason)
                case Wait(reason, patience):
                    now = self._eyes.looked_at
                    if now - waits.setdefault(reason, now) > patience:
                        raise Halt(reason)
                    self._brake.sleep(0.08)
                    steady = False
                case Step():
                    waits.clear()
                    self._acted |= decision.moves > 0
                    steady = self._take(decision)
                    self._moves += decision.moves if steady else 0

    def _take(self, step: Step) -> bool:
        """Make a step, and tell whether it was seen to work."""
        try:
            if step.actions:
                self._act(step)
            if self._eyes.watch(step.patience):
                self._failures = 0
                self._hands.speed_up()
                return True
            self._eyes.shot = None  # The player gets to review this picture again.
            trouble = "the game does not answer as expected"
            if step.actions:
                self._hands.slow_down()
                _log.info("no answer; the pace is now %.0f ms", 1000 * self._hands.pace)
                trouble += "; is it only a picture, or is input blocked? Try 'puzzlepilot doctor'"
        except Hindered as hindrance:
            trouble = str(hindrance)
            _log.info("held back: %s", trouble)
            # Not at once: what covers the board may be the dialog that ends the game.
            if hindrance.raising_helps and self._failures and self._raises < _MOST_RAISES:
                self._raises += 1
                self._raise()
            self._brake.sleep(0.25)
        self._failures += 1
        if self._failures >= MOST_FAILURES:
            raise Halt(trouble)
        return False

    def _act(self, step: Step) -> None:
        if self._desktop.now() - self._eyes.looked_at > _FRESH and not self._eyes.look():
            raise Hindered("the board keeps changing by itself")
        reading, shot = self._mind.last_reading, self._eyes.shot
        assert reading is not None and shot is not None
        if self._mind.reading is None and not all(isinstance(a, Press) for a in step.actions):
            raise Hindered("the board is no longer in view")
        self._hands.perform(step.actions, reading, shot)

    def _restart(self) -> bool:
        for _ in range(_MOST_RESTARTS):
            step = self._mind.restart()
            _log.info("next game: %s", in_words(step))
            if step is None:
                return False
            if self._take(step):
                return True
            if not step.actions:
                return False
            if self._eyes.settle() and self._mind.done():  # Late, but not lost.
                return True
        return False

    def _obstacle(self) -> str:
        if not self._window.monitor and self._desktop.focused() != self._window.id:
            return "another window, perhaps the game's own dialog, keeps the focus; close it"
        return "the game has no button or key that we know of"

    def _leave_a_new_game(self) -> None:
        """The run's games are all reported, so a failure here is only worth a warning."""
        try:
            if not self._restart():
                _log.warning("a new game could not be started")
        except (Halt, WindowGoneError) as halt:
            _log.warning("no new game was started: %s", halt)

    def _trace(self) -> None:
        """Show the solver's moves with the pointer. One look serves, as nothing will change."""
        self._eyes.look()
        reading, shot = self._mind.reading, self._eyes.shot
        if reading is None or shot is None:
            raise Halt("the board is no longer in view")
        game = self._mind.game
        solution = game.solve.solve(reading.board, game.prepared(self._mind.settings))
        if solution.status != "ok":
            raise Halt(solution.message or f"the board is {solution.status}")
        if reading.unsure:
            _log.warning("not read for sure: %s", places(reading.unsure))
        for hint in solution.hints()[: 1 if solution.ranked else None]:
            _log.info("%s", hint.text)
            for cell in hint.cells:
                if cell in reading.layout:
                    self._hands.point_at(cell, reading, shot)
            self._moves += 1
        raise Halt(f"traced {counted(self._moves, 'move')} and clicked nothing", "dry run")
