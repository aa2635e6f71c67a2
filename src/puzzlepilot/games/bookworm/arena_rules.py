"""What is known of the Arena, and a named setting for each number that is not."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzlepilot.games.bookworm import Settings
from puzzlepilot.options import number, option, options_of, whole_number
from puzzlepilot.study.flags import EVALUATE

LANDING_SECONDS = (0.64, 0.64, 0.64, 0.64, 0.79, 0.88, 0.89, 0.97, *[1.68] * 9)
"""From the click on Attack until the blow lands, by the word's length."""


class Attack(NamedTuple):
    """It is possible once the foe has made `soonest` others since, and forced at `latest`."""

    soonest: int
    latest: int
    hearts: float = 0
    stuns: bool = False
    boost: float = 1
    """The factor on the foe's next blow."""
    spoils: str = ""
    """The kind that it turns some tiles into."""
    tiles: int = 0
    turns: float = 0
    """Lex's words until those tiles recover."""


class Foe(NamedTuple):
    name: str
    hearts: float
    attack_bonus: float
    """Lex's, in percent, when he meets this foe in Adventure mode."""
    armour: float = 0
    shortest: int = 3
    attacks: tuple[Attack, ...] = ()
    """Empty if unknown."""
    last: bool = True
    """False if the fight goes on with the next foe, and Lex is neither healed nor cured."""


_WEAK = (Attack(0, 2, 0.25),)
_CHARYBDIS = (
    *_WEAK,
    Attack(3, 4, 0.25, stuns=True),
    Attack(3, 4, 0.25, spoils="smashed", tiles=2, turns=2),
)
_CIRCE = (Attack(0, 2, 0.75), Attack(3, 5, boost=2.5), Attack(4, 5, 0.75, stuns=True))
_CERBERUS = (
    Attack(0, 3, 2),
    Attack(4, 5, 1.75, stuns=True),
    Attack(4, 5, boost=2),
    Attack(0, 3, 1.75, spoils="smashed", tiles=4, turns=3),
)

# The Sphinx asks riddles, which no way of spelling answers faster, so she is left out.
FOES = (
    Foe("Polydamas", 3, 0, attacks=_WEAK),
    Foe("Polyphemus", 7, 6, attacks=_WEAK),
    Foe("Charybdis", 8, 30, attacks=_CHARYBDIS),
    Foe("Circe", 10, 40, attacks=_CIRCE),
    Foe("Cerberus", 12, 49, attacks=_CERBERUS),
    Foe("Minotaur", 16, 72),
    *(Foe("Hydra", head, 75, last=False) for head in (4, 4, 4, 4, 5, 5)),
    Foe("Hydra", 7, 75),
    Foe("Nemean Lion", 20, 84),
    Foe("Nessus", 25, 107),
    Foe("Medusa", 30, 119, shortest=4),
    Foe("Mysterious Assassin", 25, 128),
    Foe("Thieves", 24, 137),
    Foe("Pharaoh", 30, 159),
    Foe("Dread Pirate", 30, 166),
    Foe("Mama Roc", 30, 190, shortest=4),
    Foe("Mirage Lex", 30, 200),
    Foe("Crazy Murray", 30, 211),
    Foe("Shaitan", 20, 234, 1.5),
    Foe("Twisted Vizier", 30, 244, 2),
    Foe("Angry Mob", 30, 255, 1.5),
    Foe("Eternal Wanderer", 30, 278, 1.5),
    Foe("Frankenstein", 20, 289, 3),
    Foe("Wolf-Man", 25, 300, 3),
    Foe("The Creature", 24, 323, 3),
    Foe("Grim", 24, 333, 3),
    Foe("Fallen Wizard", 25, 343, 3.25, shortest=4),
    Foe("Mummy", 26, 367, 3.25),
    Foe("Dracula", 30, 378, 3),
    *(Foe("Codex", 10, 382, armour, last=False) for armour in (1.75, 2, 2.25, 2.5)),
    Foe("Codex", 30, 382, 3),
)


def _amount(default: float, help: str, unit: str, least: float = 0, most: float = 1000) -> float:
    text = f"{help} (default: {default:g})"
    return option(default, text, parse=number(least, most), metavar=unit, commands=EVALUATE)


def _count(default: int, help: str, most: int) -> int:
    text = f"{help} (default: {default})"
    return option(default, text, parse=whole_number(0, most), metavar="N", commands=EVALUATE)


def _treasures(text: str) -> str:
    parse: Any = options_of(Settings)["treasures"].parse
    return ",".join(sorted(set(parse(text)))) or "none"


@dataclass(frozen=True)
class Conditions:
    """The defaults are our guesses. The study shows what changes with each."""

    click_seconds: float = _amount(0.2, "one click on a tile or on Attack", "S")
    turn_seconds: float = _amount(1.0, "tiles fall and the player looks, before each word", "S")
    potion_seconds: float = _amount(0.5, "drinking a potion", "S")
    entry_seconds: float = _amount(2.0, "a foe comes on", "S")
    attack_every: float = _amount(8.0, "seconds between a foe's attacks", "S", least=0.1)
    attack_seconds: float = _amount(1.5, "a foe's attack holds Lex up; a stun doubles it", "S")
    attack_hearts: float = _amount(3.0, "what a foe takes, where its attacks are unknown", "H")
    spoiled_tiles: int = _count(3, "tiles that such a foe smashes, locks or plagues at once", 16)
    plague_spread: float = _amount(0.3, "chance a turn that a plagued tile spreads", "P", most=1)
    lex_hearts: float = _amount(15.0, "Lex's health", "H", least=0.25)
    levelling: float = _amount(1.0, "Lex's attack bonus, as a share of Adventure's", "X", most=10)
    potions: int = _count(1, "potions of each kind at the start", 1000)
    potion_chance: float = _amount(0.5, "chance that a boss leaves a potion", "P", most=1)
    power_up_factor: float = _amount(1.25, "what a power-up multiplies by", "X", 1, 100)
    poison_hearts: float = _amount(1.0, "what poison or a burn takes each turn", "H")
    overkill_scale: float = _amount(1.0, "scales the wasted hearts that earn each gem", "X", 0.01)
    gemless_foes: int = _count(0, "foes at the start from which no gem is earned", len(FOES))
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

    def attacks_of(self, foe: Foe) -> tuple[Attack, ...]:
        """Where they are unknown, Cerberus is the pattern, with all three attacks on tiles."""
        hearts, tiles = self.attack_hearts, self.spoiled_tiles
        return foe.attacks or (
            Attack(0, 3, hearts),
            Attack(4, 5, hearts, stuns=True),
            Attack(0, 9, hearts, spoils="smashed", tiles=tiles, turns=3),
            Attack(0, 9, hearts, spoils="locked", tiles=tiles, turns=5),
            Attack(0, 9, hearts, spoils="plague", tiles=tiles, turns=float("inf")),
        )
