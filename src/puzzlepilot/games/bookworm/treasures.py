"""The treasures that change damage, and the scoring that the user's settings add up to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from puzzlepilot.games.bookworm.rules import WEIGHTS, Scoring

if TYPE_CHECKING:
    from puzzlepilot.games.bookworm import Settings

QUA = "qua"
"""The one word class that needs no list: words that hold QUA."""


class Treasure(NamedTuple):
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


def equipped(names: Iterable[str]) -> Scoring:
    """The scoring with these treasures. Where one is an upgrade of another, the better counts."""
    weights: dict[str, float] = dict(WEIGHTS)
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


def scoring_of(settings: Settings) -> Scoring:
    scoring = equipped(settings.treasures)
    return replace(
        scoring,
        weights={**scoring.weights, **dict(settings.letter_weights)},
        attack_bonus=settings.attack_bonus,
        flat_bonus=scoring.flat_bonus + settings.flat_bonus,
        gem_bonus=scoring.gem_bonus + settings.gem_bonus,
        power=settings.power_up_factor if settings.power_up else 1,
        class_factors={**scoring.class_factors, **dict(settings.class_bonus)},
        weaknesses=dict(settings.weakness),
        armour=settings.armour,
        shortest=settings.min_length,
    )
