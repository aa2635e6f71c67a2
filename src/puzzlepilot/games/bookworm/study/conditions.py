"""A flag of `evaluate` for each of the Arena's numbers that is not known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from puzzlepilot.games.bookworm import Settings
from puzzlepilot.games.bookworm.rules.arena import (
    BOSSES,
    CLICK_SECONDS,
    POTION_SECONDS,
    Attack,
    Boss,
)
from puzzlepilot.options import number, option, options_of, whole_number
from puzzlepilot.study.flags import EVALUATE


def _number_flag(
    default: float, help: str, unit: str, least: float = 0, most: float = 1000
) -> float:
    text = f"{help} (default: {default:g})"
    return option(default, text, parse=number(least, most), metavar=unit, commands=EVALUATE)


def _count_flag(default: int, help: str, most: int) -> int:
    text = f"{help} (default: {default})"
    return option(default, text, parse=whole_number(0, most), metavar="N", commands=EVALUATE)


def _treasures(text: str) -> str:
    """The treasures in one canonical spelling, so that equal settings compare equal."""
    parse: Any = options_of(Settings)["treasures"].parse
    return ",".join(sorted(set(parse(text)))) or "none"


@dataclass(frozen=True)
class Conditions:
    """The Arena's unknown numbers. The defaults are guesses, and the study varies each."""

    click_seconds: float = _number_flag(CLICK_SECONDS, "one click on a tile or on Attack", "S")
    turn_seconds: float = _number_flag(
        1.0, "tiles fall and the player looks, before each word", "S"
    )
    potion_seconds: float = _number_flag(POTION_SECONDS, "drinking a potion", "S")
    entry_seconds: float = _number_flag(2.0, "a foe comes on", "S")
    attack_every: float = _number_flag(8.0, "seconds between a foe's attacks", "S", least=0.1)
    attack_seconds: float = _number_flag(1.5, "a foe's attack holds Lex up; a stun doubles it", "S")
    attack_hearts: float = _number_flag(3.0, "what a foe takes, where its attacks are unknown", "H")
    spoiled_tiles: int = _count_flag(
        3, "tiles that such a foe smashes, locks or plagues at once", 16
    )
    plague_spread: float = _number_flag(
        0.3, "chance a turn that a plagued tile spreads", "P", most=1
    )
    lex_hearts: float = _number_flag(15.0, "Lex's health", "H", least=0.25)
    levelling: float = _number_flag(
        1.0, "Lex's attack bonus, as a share of Adventure's", "X", most=10
    )
    potions: int = _count_flag(1, "potions of each kind at the start", 1000)
    potion_chance: float = _number_flag(0.5, "chance that a boss leaves a potion", "P", most=1)
    power_up_factor: float = _number_flag(1.25, "what a power-up multiplies by", "X", 1, 100)
    poison_hearts: float = _number_flag(1.0, "what poison or a burn takes each turn", "H")
    overkill_scale: float = _number_flag(
        1.0, "scales the wasted hearts that earn each gem", "X", 0.01
    )
    gemless_foes: int = _count_flag(0, "foes at the start from which no gem is earned", len(BOSSES))
    treasures: str = option(
        "arch,hand,parrot",
        "Lex's treasures, or none (default: arch,hand,parrot)",
        parse=_treasures,
        metavar="NAMES",
        commands=EVALUATE,
    )
    words: str = option(
        "packaged",
        "the words that the game accepts (default: the packaged list's sure ones)",
        parse=str,
        metavar="FILE",
        commands=EVALUATE,
    )

    def attacks_of(self, boss: Boss) -> tuple[Attack, ...]:
        """The boss's attacks. Unknown ones are modelled on Cerberus's, with every spoiling kind."""
        hearts, tiles = self.attack_hearts, self.spoiled_tiles
        return boss.attacks or (
            Attack(0, 3, hearts),
            Attack(4, 5, hearts, stuns=True),
            Attack(0, 9, hearts, spoils="smashed", tiles=tiles, turns=3),
            Attack(0, 9, hearts, spoils="locked", tiles=tiles, turns=5),
            Attack(0, 9, hearts, spoils="plague", tiles=tiles, turns=float("inf")),
        )
