"""What is known of the Arena, and a named setting for each number that is not."""

from __future__ import annotations

from typing import NamedTuple

LANDING_SECONDS = (0.64, 0.64, 0.64, 0.64, 0.79, 0.88, 0.89, 0.97, *[1.68] * 9)
"""From the click on Attack until the blow lands, by the word's length."""
CLICK_SECONDS, POTION_SECONDS = 0.2, 0.5
"""Our guesses for one click, and for drinking a potion. The `best` strategy is fitted to them."""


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


class Boss(NamedTuple):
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
BOSSES = (
    Boss("Polydamas", 3, 0, attacks=_WEAK),
    Boss("Polyphemus", 7, 6, attacks=_WEAK),
    Boss("Charybdis", 8, 30, attacks=_CHARYBDIS),
    Boss("Circe", 10, 40, attacks=_CIRCE),
    Boss("Cerberus", 12, 49, attacks=_CERBERUS),
    Boss("Minotaur", 16, 72),
    *(Boss("Hydra", head, 75, last=False) for head in (4, 4, 4, 4, 5, 5)),
    Boss("Hydra", 7, 75),
    Boss("Nemean Lion", 20, 84),
    Boss("Nessus", 25, 107),
    Boss("Medusa", 30, 119, shortest=4),
    Boss("Mysterious Assassin", 25, 128),
    Boss("Thieves", 24, 137),
    Boss("Pharaoh", 30, 159),
    Boss("Dread Pirate", 30, 166),
    Boss("Mama Roc", 30, 190, shortest=4),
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
    Boss("Fallen Wizard", 25, 343, 3.25, shortest=4),
    Boss("Mummy", 26, 367, 3.25),
    Boss("Dracula", 30, 378, 3),
    *(Boss("Codex", 10, 382, armour, last=False) for armour in (1.75, 2, 2.25, 2.5)),
    Boss("Codex", 30, 382, 3),
)
