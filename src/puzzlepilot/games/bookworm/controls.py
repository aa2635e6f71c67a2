"""Fighting: enter a word, attack once the button is lit, and wait for the enemy's answer.

The gaps in the grid say how much of the word is in, so every decision follows from the screen. A
word's first tile, and the first after an enemy's blow, is clicked alone, again and again if need
be: that is how we learn that the game takes clicks again. Waits are counted in looks, of which the
pilot takes about ten a second.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from puzzlepilot._words import counted
from puzzlepilot.actions import Click, Decision, Finish, Player, Step, Stop, Wait
from puzzlepilot.game import Reading
from puzzlepilot.games.bookworm import Settings
from puzzlepilot.games.bookworm.rules.board import CELLS, EMPTY, BookwormBoard, Tile, is_spoiled
from puzzlepilot.games.bookworm.rules.damage import Move
from puzzlepilot.games.bookworm.solve import scoring_of
from puzzlepilot.games.bookworm.solve.strategies import STRATEGIES, Greedy
from puzzlepilot.games.bookworm.solve.turn import Choice, Turn, potion_to_drink
from puzzlepilot.games.bookworm.words import loading
from puzzlepilot.games.bookworm.words.lexicon import Lexicon
from puzzlepilot.games.bookworm.words.rejected import remember_rejected

View = Reading[BookwormBoard]

_A_MOMENT, _AN_ANIMATION = 5, 35
_PROBES_OF_A_TILE, _MISSES_OF_A_TILE, _MOST_STUCK = 12, 3, 4
_MOST_REJECTIONS = 40
_LEAST_FULL_HEARTS = 4
_A_DIALOG = 60
"""Seconds that the user has to close a dialog, or the game to bring on the next enemy."""


@dataclass
class _Progress:
    """What has happened in this turn."""

    board: BookwormBoard | None = None
    """The full grid for which `choice` was made."""
    choice: Choice = field(default_factory=lambda: Choice(None))
    attacked: bool = False
    powered: bool = False
    struck_at: int = 0
    """How many tiles of the word were in when the enemy last struck."""
    tries: Counter[object] = field(default_factory=Counter)
    stuck: set[int] = field(default_factory=set)
    """Tiles that do not answer a click, whatever they look like."""
    rejected: list[str] = field(default_factory=list)
    tolerated: set[tuple[int, int]] = field(default_factory=set)
    """Unsure cells that waiting did not clear up."""


class _Relentless:
    """The most damage, however few hearts the enemy has left."""

    def choose(self, turn: Turn) -> Choice:
        return Greedy("damage").choose(replace(turn, board=replace(turn.board, enemy_hearts=None)))


class BookwormPlayer(Player):
    pace = 0.025
    _lexicon: Lexicon
    _full_hearts: float

    def __init__(self, settings: Settings, before: BookwormPlayer | None = None) -> None:
        self._settings, self._scoring = settings, scoring_of(settings)
        self._strategy = STRATEGIES[settings.strategy]()
        if before:
            self._lexicon, self._full_hearts = before._lexicon, before._full_hearts
        else:
            lexicon = loading.lexicon_for(settings, self._scoring)
            self._lexicon = lexicon.likelier_than(settings.least_chance)
            self._full_hearts = float(_LEAST_FULL_HEARTS)
        self._turn = _Progress()
        self._hearts = 0.0
        self._looks: Counter[str] = Counter()
        self._played: list[Move] = []
        self._before_blow: BookwormBoard | None = None
        self._unanswered: BookwormBoard | None = None
        """Lex and his grid at their best since our move, until the enemy has answered it."""

    def decide(self, reading: View) -> Decision:
        decision = self._ending(reading.board) or self._hindrance(reading) or self._play(reading)
        if isinstance(decision, Step):
            self._looks.clear()
        return decision

    def unseen(self) -> Wait | Finish:
        if self._blow_was_enough():
            return self._pause("the fight's end", _AN_ANIMATION) or self._victory()
        return Wait("the grid is not in view; close the game's dialog", _A_DIALOG)

    def restart(self, reading: View) -> Step:
        def has_begun(new: View) -> bool:
            return bool(new.board.enemy_hearts and new.board.hearts)

        return Step([], has_begun, moves=0, patience=_A_DIALOG)

    def successor(self) -> Player:
        return BookwormPlayer(self._settings, self)

    def _pause(self, awaited: str, looks: int) -> Wait | None:
        """Wait, unless we have waited for this so often since the last step."""
        self._looks[awaited] += 1
        return Wait(f"waiting for {awaited}", _A_DIALOG) if self._looks[awaited] <= looks else None

    def _ending(self, board: BookwormBoard) -> Decision | None:
        enemy, before = board.enemy_hearts, self._before_blow
        if board.hearts == 0:
            return Finish("lost", f"the enemy had {enemy:g} hearts left" if enemy else "")
        if enemy == 0:
            return self._victory() if before else Wait("there is no enemy to fight", _A_DIALOG)
        if before is None or before.enemy_hearts is None:
            return None
        if enemy is None:
            waiting = self._pause("the enemy's hearts", _AN_ANIMATION)
            return waiting or (self._victory() if self._blow_was_enough() else None)
        # The next enemy can be there before we have seen this one fall.
        return self._victory() if enemy > before.enemy_hearts and self._blow_was_enough() else None

    def _blow_was_enough(self) -> bool:
        enemy = self._before_blow and self._before_blow.enemy_hearts
        return bool(enemy and self._played[-1].damage >= enemy)

    def _victory(self) -> Finish:
        return Finish("won", ", ".join(move.word for move in self._played), then="continue")

    def _hindrance(self, reading: View) -> Decision | None:
        board = reading.board
        if reading.details.covered:
            if not (board.hearts and board.enemy_hearts):
                return Wait("the grid is covered", _A_DIALOG)
            self._unanswered = None
            click = Step([Click("grid")], lambda new: not new.details.covered, moves=0)
            return self._pause("the grid", _A_MOMENT) or click
        if board.attack_lit is None:
            return Wait("the Attack button is not in view; show the whole of the game's window")
        if not self._turn.tolerated.issuperset(reading.unsure):
            if waiting := self._pause("a clear view", _A_MOMENT):
                return waiting
            self._turn.tolerated.update(reading.unsure)
        return None

    def _play(self, reading: View) -> Decision:
        board = reading.board
        if _is_hurt(board, self._hearts):
            self._turn.struck_at = len(_gaps(board))
        self._hearts = board.hearts or 0
        self._full_hearts = max(self._full_hearts, self._hearts)
        if _gaps(board):
            return self._go_on_with_word(reading)
        if self._turn.attacked:
            self._turn = _Progress()
            # It outlived a blow that should have killed it, so it has armour or heals.
            if self._blow_was_enough():
                self._strategy = _Relentless()
        return self._enemy_turn(reading) or self._begin_word(reading)

    def _enemy_turn(self, reading: View) -> Wait | None:
        """The Arena's enemies keep no turns. Elsewhere a frozen or healing one shows no answer."""
        board, best = reading.board, self._unanswered
        if best is None or reading.details.arena:
            return None
        hurt = _is_hurt(board, best.hearts or 0) or _ailing(board) > _ailing(best)
        if not hurt and not self._looks["the blow's effects"]:
            self._unanswered = board
            if waiting := self._pause("the enemy's turn", _AN_ANIMATION):
                return waiting
        elif waiting := self._pause("the blow's effects", 2):
            return waiting
        self._unanswered = None
        return None

    def _begin_word(self, reading: View) -> Decision:
        progress, board = self._turn, reading.board
        if len(progress.stuck) >= _MOST_STUCK:
            return Stop("the tiles do not answer to clicks; is it only a picture of the game?")
        if len(progress.rejected) >= _MOST_REJECTIONS:
            return Stop(
                f"Attack stayed dull for {counted(len(progress.rejected), 'word')} in a row"
            )
        turn = self._turn_of(reading)
        if turn.board != progress.board:
            progress.board, progress.choice = turn.board, self._strategy.choose(turn)
        potion, move = potion_to_drink(turn, progress.choice), progress.choice.move
        if potion and progress.tries[potion, board] < 2:
            progress.tries[potion, board] += 1
            return Step([Click(potion)], lambda new: new.board != board, moves=0)
        if move is None:
            self._turn, self._unanswered = _Progress(), board
            return Step([Click("scramble")], lambda new: new.board.tiles != board.tiles, patience=2)
        return self._probe(move.tiles[0])

    def _probe(self, tile: int) -> Decision:
        progress = self._turn
        if progress.tries["probe", tile] and (waiting := self._pause("a tile", _A_MOMENT)):
            return waiting
        progress.tries["probe", tile] += 1
        if progress.tries["probe", tile] >= _PROBES_OF_A_TILE:
            progress.stuck.add(tile)
        return _unchecked(Click(CELLS[tile]))

    def _turn_of(self, reading: View) -> Turn:
        """A tile that is in doubt counts as locked, so no word will use it."""
        settings, progress = self._settings, self._turn
        rack = [
            Tile(tile.letter, "locked") if cell in reading.unsure or n in progress.stuck else tile
            for n, (cell, tile) in enumerate(zip(CELLS, reading.board.tiles, strict=True))
        ]
        return Turn(
            replace(reading.board, tiles=tuple(rack)),
            self._lexicon,
            replace(self._scoring, power=settings.power_up_factor if progress.powered else 1),
            settings.power_up_factor,
            self._full_hearts,
            settings.spend_plague,
        )

    def _go_on_with_word(self, reading: View) -> Decision:
        progress, board = self._turn, reading.board
        move, gaps = progress.choice.move, _gaps(board)
        if progress.attacked and not (move and board.attack_lit and gaps == set(move.tiles)):
            if waiting := self._pause("new tiles", 2 * _AN_ANIMATION):
                return waiting
            progress.attacked = False  # The button was green only for the enemy's attack.
        if move is None or progress.board is None:
            return self._pause("new tiles", _A_MOMENT) or self._take_back()
        for n in gaps:
            progress.tries["probe", n] = 0
        rest = move.tiles[len(gaps) :]
        progress.stuck |= {n for n in rest if progress.tries["miss", n] >= _MISSES_OF_A_TILE}
        progress.stuck -= gaps
        as_planned = gaps == set(move.tiles[: len(gaps)]) and all(
            board.tiles[n] == progress.board.tiles[n] and CELLS[n] not in reading.unsure
            for n in rest
        )
        if not as_planned or progress.stuck.intersection(rest):
            return self._take_back()
        if rest:
            return self._probe(rest[0]) if progress.struck_at == len(gaps) else self._enter(rest)
        if board.attack_lit:
            return self._attack(board, move)
        if waiting := self._pause("Attack to light up", _A_MOMENT):
            return waiting
        progress.rejected.append(move.word)
        self._lexicon = self._lexicon.without([move.word])
        return self._take_back()

    def _enter(self, tiles: tuple[int, ...]) -> Step:
        tries = self._turn.tries
        tries.update(("miss", n) for n in tiles)

        def entered(new: View) -> bool:
            # Clicks that an enemy's blow swallows are no reason to slow down.
            struck = _is_hurt(new.board, self._hearts)
            for n in tiles if struck else _gaps(new.board):
                tries["miss", n] = 0
            return struck or _gaps(new.board).issuperset(tiles)

        return Step([Click(CELLS[n]) for n in tiles], entered, moves=0)

    def _attack(self, board: BookwormBoard, move: Move) -> Step:
        progress = self._turn
        # Only now is it certain that we can tell a lit button from a dull one.
        while progress.rejected:
            remember_rejected(progress.rejected.pop(), self._settings.volume)
        if progress.choice.power_up and not progress.powered:
            progress.powered = True
            return _unchecked(Click("power-up"))
        if not progress.attacked:
            self._played.append(move)
        progress.attacked = True
        self._before_blow = self._unanswered = board

        def taken(new: View) -> bool:
            return not new.board.attack_lit or _gaps(new.board) != _gaps(board)

        return Step([Click("attack")], taken, patience=2)

    def _take_back(self) -> Step:
        """By a right click; where that does nothing, by clicking the word's own tiles."""
        progress = self._turn
        progress.board = None
        progress.tries["take back"] += 1
        clicks = (
            [Click("grid", "right")] if progress.tries["take back"] <= 2 else [Click("word")] * 5
        )

        def whole(new: View) -> bool:
            if not _gaps(new.board):
                progress.tries["take back"] = 0
            return not _gaps(new.board)

        return Step(clicks, whole, moves=0)


def player(settings: Settings) -> BookwormPlayer:
    return BookwormPlayer(settings)


def _unchecked(click: Click) -> Step:
    """A click whose failure says nothing about the pace, or that the screen does not confirm."""
    return Step([click], lambda new: True, moves=0)


def _gaps(board: BookwormBoard) -> set[int]:
    return {index for index, tile in enumerate(board.tiles) if tile == EMPTY}


def _is_hurt(board: BookwormBoard, hearts_before: float) -> bool:
    return board.hearts is not None and board.hearts < hearts_before


def _ailing(board: BookwormBoard) -> int:
    return sum(map(is_spoiled, board.tiles))
