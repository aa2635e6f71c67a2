"""The treasures that change damage. Lex carries up to three."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from puzzlepilot.games.bookworm.rules.damage import LETTER_WEIGHTS, Scoring

QUA = "qua"
"""The one word class that needs no list: words that hold QUA."""


class Treasure(NamedTuple):
    """What one treasure changes. The fields after `title` are those of `Scoring`."""

    title: str
    weights: Mapping[str, float] = {}
    class_factors: Mapping[str, float] = {}
    flat_bonus: float = 0
    gem_bonus: int = 0


TREASURES = {
    "bow": Treasure("Bow of Zyx", weights=dict.fromkeys("XYZ", 2.5)),
    "arch": Treasure("Arch of Xyzzy", weights=dict.fromkeys("XYZ", 3.0)),
    "parrot": Treasure("Wooden Parrot", weights={"R": 2.0}),
    "hammer": Treasure("Hephaestus' Hammer", flat_bonus=0.5),
    "hand": Treasure("Hand of Hercules", class_factors={"metals": 1.5}, flat_bonus=1),
    "scimitar": Treasure("Scimitar of Justice", gem_bonus=10),
    "tome": Treasure("Tome", class_factors={"colors": 2}),
    "tablet": Treasure("Tablet", class_factors={"colors": 2.5}),
    "wolfbane": Treasure("Wolfbane", class_factors={"animals": 1.5}),
    "slayer": Treasure("Slayer", class_factors={"animals": 1.75}),
    "signet": Treasure("Quadrumvir Signet", class_factors={QUA: 1.5}),
}
"""By the name that `--treasures` takes."""


def scoring_with(names: Iterable[str]) -> Scoring:
    """The scoring with these treasures. Where one is an upgrade of another, the better counts."""
    weights: dict[str, float] = dict(LETTER_WEIGHTS)
    factors: dict[str, float] = {}
    held = [TREASURES[name] for name in names]
    for treasure in held:
        for table, own in ((weights, treasure.weights), (factors, treasure.class_factors)):
            table.update({key: max(value, table.get(key, 0)) for key, value in own.items()})
    return Scoring(
        weights,
        class_factors=factors,
        flat_bonus=max((treasure.flat_bonus for treasure in held), default=0),
        gem_bonus=max((treasure.gem_bonus for treasure in held), default=0),
    )
