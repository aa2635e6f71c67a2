"""What is known of the Arena, a run through all the bosses against the clock."""

from __future__ import annotations

from typing import NamedTuple

LANDING_SECONDS = (0.64, 0.64, 0.64, 0.64, 0.79, 0.88, 0.89, 0.97, *[1.68] * 9)
"""From the click on Attack until the blow lands, by the word's length."""
CLICK_SECONDS, POTION_SECONDS = 0.2, 0.5
"""Our guesses for one click, and for drinking a potion. The `best` strategy is fitted to them."""


class Attack(NamedTuple):
    """One of a boss's attacks.

    It is possible once the boss has made `min_wait` others since it last used it, and is forced
    after `max_wait`.
    """

    min_wait: int
    max_wait: int
    hearts: float = 0
    stuns: bool = False
    boost: float = 1
    """The factor on the boss's next blow."""
    spoils: str = ""
    """The kind that it turns `tiles` tiles into."""
    tiles: int = 0
    turns: float = 0
    """Lex's words until those tiles recover."""


class Boss(NamedTuple):
    """One enemy of the Arena. Each of the Hydra's heads and of Codex's guards counts as one."""

    name: str
    hearts: float
    attack_bonus: float
    """Lex's attack bonus, in percent, when he meets this boss in Adventure mode."""
    armour: float = 0
    min_length: int = 3
    """Shorter words do it no harm."""
    attacks: tuple[Attack, ...] = ()
    """Empty if unknown."""
    ends_fight: bool = True
    """False if the fight goes on with the next boss, and Lex is neither healed nor cured."""


_WEAK_ATTACKS = (Attack(0, 2, 0.25),)
_CHARYBDIS_ATTACKS = (
    *_WEAK_ATTACKS,
    Attack(3, 4, 0.25, stuns=True),
    Attack(3, 4, 0.25, spoils="smashed", tiles=2, turns=2),
)
_CIRCE_ATTACKS = (Attack(0, 2, 0.75), Attack(3, 5, boost=2.5), Attack(4, 5, 0.75, stuns=True))
_CERBERUS_ATTACKS = (
    Attack(0, 3, 2),
    Attack(4, 5, 1.75, stuns=True),
    Attack(4, 5, boost=2),
    Attack(0, 3, 1.75, spoils="smashed", tiles=4, turns=3),
)

# The Sphinx asks riddles, which no way of spelling answers faster, so she is left out.
BOSSES = (
    Boss("Polydamas", 3, 0, attacks=_WEAK_ATTACKS),
    Boss("Polyphemus", 7, 6, attacks=_WEAK_ATTACKS),
    Boss("Charybdis", 8, 30, attacks=_CHARYBDIS_ATTACKS),
    Boss("Circe", 10, 40, attacks=_CIRCE_ATTACKS),
    Boss("Cerberus", 12, 49, attacks=_CERBERUS_ATTACKS),
    Boss("Minotaur", 16, 72),
    *(Boss("Hydra", head, 75, ends_fight=False) for head in (4, 4, 4, 4, 5, 5)),
    Boss("Hydra", 7, 75),
    Boss("Nemean Lion", 20, 84),
    Boss("Nessus", 25, 107),
    Boss("Medusa", 30, 119, min_length=4),
    Boss("Mysterious Assassin", 25, 128),
    Boss("Thieves", 24, 137),
    Boss("Pharaoh", 30, 159),
    Boss("Dread Pirate", 30, 166),
    Boss("Mama Roc", 30, 190, min_length=4),
    Boss("Mirage Lex", 30, 200),
    Boss("Crazy Murray", 30, 211),
    Boss("Shaitan", 20, 234, 1.5),
    Boss("Twisted Vizier", 30, 244, 2),
    Boss("Angry Mob", 30, 255, 1.5),
    Boss("Eternal Wanderer", 30, 278, 1.5),
    Boss("Frankenstein", 20, 289, 3),
    Boss("Wolf-Man", 25, 300, 3),
    Boss("The Creature", 24, 323, 3),
    Boss("Grim", 24, 333, 3),
    Boss("Fallen Wizard", 25, 343, 3.25, min_length=4),
    Boss("Mummy", 26, 367, 3.25),
    Boss("Dracula", 30, 378, 3),
    *(Boss("Codex", 10, 382, armour, ends_fight=False) for armour in (1.75, 2, 2.25, 2.5)),
    Boss("Codex", 30, 382, 3),
)
