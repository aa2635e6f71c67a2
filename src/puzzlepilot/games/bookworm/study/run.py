"""A simulated run through the Arena: every boss in order, against the clock.

In a turn the player looks, drinks, and clicks a word. Then the foe makes any attack that has come
due meanwhile, the word lands, and the grid refills. The clock adds all of that up.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random

from puzzlepilot.games.bookworm.rules.arena import BOSSES, LANDING_SECONDS, Attack, Boss
from puzzlepilot.games.bookworm.rules.board import POTION_HEARTS, POTIONS, BookwormBoard
from puzzlepilot.games.bookworm.rules.damage import OVERKILL, Move, Scoring, earned_gem
from puzzlepilot.games.bookworm.rules.treasures import equipped
from puzzlepilot.games.bookworm.solve.turn import Choice, Strategy, Turn, potion_to_drink
from puzzlepilot.games.bookworm.study.conditions import Conditions
from puzzlepilot.games.bookworm.study.grid import ArenaGrid
from puzzlepilot.games.bookworm.words import loading
from puzzlepilot.games.bookworm.words.lexicon import KNOWN_CHANCE, Lexicon

MOST_TURNS = 2000
"""A run in which neither side can win is given up."""


@dataclass
class BossState:
    """One foe's state."""

    hearts: float
    attacks: Sequence[Attack]
    waits: list[int]
    """For each attack, how many others have been made since."""
    due: float
    """The time on the clock of its next attack."""
    boost: float = 1
    frozen: bool = False
    weakened: int = 0
    poisoned: int = 0
    burning: int = 0


class ArenaRun:
    def __init__(
        self, strategy: Strategy, conditions: Conditions, lexicon: Lexicon, seed: int
    ) -> None:
        self.strategy, self.conditions = strategy, conditions
        self.grid = ArenaGrid(Random(f"tiles {seed}"))
        # Separate streams, so that every strategy finds the same potions.
        self._foes_chance, self._luck = Random(f"foes {seed}"), Random(f"potions {seed}")
        self._lexicon, self._equipped = lexicon, _equipped(conditions.treasures)
        self._overkill = [step * conditions.overkill_scale for step in OVERKILL]
        self.hearts = conditions.lex_hearts
        self.potions = dict.fromkeys(POTIONS, conditions.potions)
        self.shielded = False
        self.clock = self.wasted = 0.0
        self.turns = self.beaten = 0

    def play(self, foes: Sequence[Boss] = BOSSES) -> bool:
        """True if Lex beats them all."""
        conditions = self.conditions
        for foe in foes:
            if not self._fight(foe):
                return False
            self.beaten += 1
            if foe.last:
                self.hearts = conditions.lex_hearts
                self.grid.cure()
                if self._luck.random() < conditions.potion_chance:
                    self.potions[self._luck.choice(POTIONS)] += 1
        return True

    def _fight(self, foe: Boss) -> bool:
        conditions = self.conditions
        bonus = foe.attack_bonus * conditions.levelling
        scoring = replace(
            self._equipped, attack_bonus=bonus, armour=foe.armour, shortest=foe.shortest
        )
        self.clock += conditions.entry_seconds
        attacks = conditions.attacks_of(foe)
        fight = BossState(
            foe.hearts, attacks, [0] * len(attacks), self.clock + conditions.attack_every
        )
        while fight.hearts > 0:
            self.turns += 1
            move = self._choose(fight, scoring).move
            used = move.tiles if move else ()
            self.clock += conditions.turn_seconds + conditions.click_seconds * (len(used) + 1)
            while fight.due <= self.clock and self.hearts > 0:
                self._suffer(fight, used)
            if self.hearts <= 0 or self.turns > MOST_TURNS:
                return False
            if move:
                self._strike(fight, move)
            else:
                self.grid.scramble()
            fight.hearts -= conditions.poison_hearts * ((fight.poisoned > 0) + (fight.burning > 0))
            fight.poisoned -= 1
            fight.burning -= 1
            self.grid.age(conditions.plague_spread)
        return True

    def _choose(self, fight: BossState, scoring: Scoring) -> Choice:
        """The strategy's choice, once the potions that go before it are drunk."""
        conditions = self.conditions
        while True:
            held = tuple(potion for potion, count in self.potions.items() if count)
            board = BookwormBoard(tuple(self.grid.tiles), fight.hearts, self.hearts, held)
            turn = Turn(
                board, self._lexicon, scoring, conditions.power_up_factor, conditions.lex_hearts
            )
            choice = self.strategy.choose(turn)
            potion = potion_to_drink(turn, choice)
            if potion or choice.power_up:
                self.potions[potion or "power-up"] -= 1
                self.clock += conditions.potion_seconds
            if not potion:
                return choice
            if potion == "health":
                self._heal(POTION_HEARTS)
            else:
                self.grid.cure()

    def _suffer(self, fight: BossState, spared: Collection[int]) -> None:
        fight.due += self.conditions.attack_every
        if fight.frozen:
            fight.frozen = False
            return
        attack = self._next_attack(fight)
        delay = self.conditions.attack_seconds * (2 if attack.stuns and not self.shielded else 1)
        self.clock += delay
        fight.due += delay
        if not self.shielded:
            self.hearts -= attack.hearts * fight.boost / (2 if fight.weakened > 0 else 1)
            self.grid.spoil(attack.spoils, attack.tiles, attack.turns, spared)
        self.shielded = False
        fight.boost = attack.boost
        fight.weakened -= 1

    def _next_attack(self, fight: BossState) -> Attack:
        pairs = list(zip(fight.attacks, fight.waits, strict=True))
        odds: list[float] = [wait >= attack.latest for attack, wait in pairs]
        if not any(odds):
            odds = [max(0, wait - a.soonest + 1) / (a.latest - a.soonest + 1) for a, wait in pairs]
        (chosen,) = self._foes_chance.choices(range(len(pairs)), odds)
        fight.waits = [0 if n == chosen else wait + 1 for n, wait in enumerate(fight.waits)]
        return fight.attacks[chosen]

    def _strike(self, fight: BossState, move: Move) -> None:
        self.clock += LANDING_SECONDS[len(move.word)]
        fight.hearts -= move.damage
        self.wasted += max(0, -fight.hearts)
        self.shielded = False
        for index in move.tiles:
            self._use_gem(self.grid.tiles[index].kind, fight)
        earns = self.beaten >= self.conditions.gemless_foes
        gem = earned_gem(move.weight, -fight.hearts, self._overkill) if earns else None
        self.grid.refill(move.tiles, gem)

    def _use_gem(self, kind: str, fight: BossState) -> None:
        match kind:
            case "amethyst":
                fight.poisoned = 2
            case "emerald":
                self._heal(2)
            case "garnet":
                fight.weakened = 2
            case "sapphire":
                fight.frozen = True
            case "ruby":
                fight.burning = 3
            case "crystal":
                self.grid.cure()
                self.shielded = True
            case "diamond":
                self._heal(self.conditions.lex_hearts)
                for potion in POTIONS:
                    self.potions[potion] += 1

    def _heal(self, hearts: float) -> None:
        self.hearts = min(self.hearts + hearts, self.conditions.lex_hearts)


@lru_cache(maxsize=2)
def arena_lexicon(source: str) -> Lexicon:
    """Whatever game is installed here, and whatever it has rejected, a result is the same."""
    listed = loading.packaged() if source.lower() == "packaged" else loading.indexed(Path(source))
    return listed.without_anagrams(KNOWN_CHANCE)


def _equipped(treasures: str) -> Scoring:
    """Without the factors for word classes, of which we have no lists."""
    scoring = equipped([] if treasures == "none" else treasures.split(","))
    return replace(scoring, class_factors={})
