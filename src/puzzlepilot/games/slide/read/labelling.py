"""From sights to typed and paired squares. What cannot be told becomes `unknown`, with a reason.

The rules settle some doubts: there is a player and a goal, teleporters come in twos, and a key
comes with a lock. Each reading of the doubtful squares is weighed by the network's odds and by how
well it keeps to those rules.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

import numpy as np

from puzzlepilot.games.slide.read.classify import Sight
from puzzlepilot.games.slide.read.tiles import ALIKE, hues, inner_colours, likeness
from puzzlepilot.games.slide.rules import STEPS
from puzzlepilot.geometry import Cell

_SURE = 0.85
_ODD = 0.003
"""The odds, before looking, of a teleporter, key or lock without a partner."""
_MOST_DOUBTS = 8
_NEIGHBOURS_SAY = 12
"""How much a neighbour, or the lack of one, changes the odds of an antenna."""
_DISTINCT_HUES = 0.1
"""The least distance between two colours, as `hues` gives them: about six degrees."""
_LIKE_HUES = 0.5
_BARE = ("blank", "dot", "goal", "other", "teleporter")
"""The marks that a square with antennas may have."""


class Name(NamedTuple):
    label: str
    """As `Square.label`."""
    confidence: float
    doubt: str = ""
    """Why the square is unsure, if it is."""


def name_squares(sights: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    def likely(*marks: str) -> dict[Cell, Sight]:
        return {c: s for c, s in sights.items() if sum(s.marks[mark] for mark in marks) > 0.5}

    names = {cell: _by_mark(sight) for cell, sight in sights.items()}
    names |= _players(likely("player"))
    names |= _teleporters({c: _among(c, sights) for c in likely(*_BARE)})
    for cell, sight in sights.items():
        # The rules may tip a doubtful antenna, but must not make a teleporter of a speck.
        if names[cell].label.startswith("teleporter") and _barely_wired(sight):
            names[cell] = _unknown("may be a teleporter, but its antennas are unclear")
    for mark in ("player", "goal"):
        names |= _the_missing(mark, sights, names)
    names |= _rival_goals({c: sights[c] for c, name in names.items() if name.label == "goal"})
    pairable = {
        cell: sight
        for cell, sight in sights.items()
        if sight.marks["key"] + sight.marks["lock"] > 0.1
        and not names[cell].label.startswith(("teleporter", "player", "goal"))
    }
    return names | _keys_and_locks(pairable)


def _unknown(doubt: str, confidence: float = 0.0) -> Name:
    return Name("unknown", confidence, doubt)


def _barely_wired(sight: Sight) -> bool:
    return sight.mark == "blank" and max(sight.antennas) < 0.5


def _by_mark(sight: Sight) -> Name:
    mark = sight.mark
    # Without antennas a faint dot is no teleporter's, but a speck or a point of the grid.
    odds = sight.marks[mark] + (mark == "blank") * sight.marks["dot"]
    if mark in ("nothing", "other", "dot"):
        what = "may not be a square" if mark == "nothing" else "holds a symbol that we do not know"
        return _unknown(what)
    label = "normal" if mark == "blank" else mark
    return Name(label, odds) if odds >= _SURE else _unknown(f"may be {label}, but is unclear", odds)


def _the_missing(
    mark: str, sights: Mapping[Cell, Sight], names: Mapping[Cell, Name]
) -> dict[Cell, Name]:
    """If no square is surely the player, or the goal: the one that is by far most like it."""
    if any(name.label == mark for name in names.values()):
        return {}
    odds = {cell: s.marks[mark] / (1.001 - s.marks[mark]) for cell, s in sights.items()}
    best = max(odds, key=odds.__getitem__)
    share = odds[best] / (sum(odds.values()) + 10 * _ODD)
    return {best: Name(mark, share)} if share >= _SURE else {}


def _rival_goals(goals: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    """Several goals are believed only if they look alike: a button's cog is a ring too."""
    if len(goals) < 2:
        return {}
    looks = likeness(np.stack([sight.tile for sight in goals.values()]))
    if np.linalg.norm(looks - looks[0], axis=1).max() < ALIKE:
        return {}
    return dict.fromkeys(goals, _unknown("may be the goal, but so may a square of another look"))


def _players(filled: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    """Where many squares are filled alike, those are normal and the odd one out is the player."""
    if len(filled) < 2:
        return {}
    colours = inner_colours(np.stack([sight.tile for sight in filled.values()]))
    distances = np.linalg.norm(colours - np.median(colours, 0), axis=1)
    usual, odd = np.sort(distances)[-2:]
    if len(filled) > 3 and odd > 40 + 3 * usual:
        return {
            cell: Name("normal", sight.marks["player"])
            for (cell, sight), distance in zip(filled.items(), distances, strict=True)
            if distance < odd
        }
    return dict.fromkeys(filled, _unknown("is filled like the player, and so is another square"))


def _among(cell: Cell, sights: Mapping[Cell, Sight]) -> Sight:
    """The sight, with its antennas weighed by whether they could be a neighbour's instead."""
    sight, antennas = sights[cell], []
    for side, (odds, (down, across)) in enumerate(zip(sight.antennas, STEPS.values(), strict=True)):
        beside = sights.get((cell[0] + down, cell[1] + across))
        if beside is None:
            factor = 1.0 * _NEIGHBOURS_SAY
        else:
            theirs = beside.antennas[side ^ 1]  # Opposite sides are listed next to each other.
            factor = 1 / _NEIGHBOURS_SAY if theirs > max(odds, 0.9) else 1
        antennas.append(factor * odds / (factor * odds + 1 - odds))
    return sight._replace(antennas=antennas)


def _teleporters(sights: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    names = {}
    alike: dict[frozenset[int], dict[Cell, float]] = defaultdict(dict)
    for cell, (sides, odds) in _antennas(sights).items():
        if odds < _SURE:
            names[cell] = _unknown("may be a teleporter, but its antennas are unclear", odds)
        elif sides or sights[cell].mark == "teleporter":
            alike[sides][cell] = odds
    groups = count(1)
    for members in alike.values():
        for cells in _by_colour({cell: sights[cell] for cell in members}):
            label = f"teleporter-{next(groups)}"
            lone = _unknown("looks like a teleporter, but its partner cannot be told")
            names |= {c: Name(label, members[c]) if len(cells) == 2 else lone for c in cells}
    return names


def _antennas(sights: Mapping[Cell, Sight]) -> dict[Cell, tuple[frozenset[int], float]]:
    """The likeliest sides on which each square has antennas, and the odds of that."""
    odds = {(c, n): p for c, sight in sights.items() for n, p in enumerate(sight.antennas)}
    unclear = [spot for spot, p in odds.items() if abs(p - 0.5) < 0.499]
    unclear.sort(key=lambda spot: abs(odds[spot] - 0.5))
    doubts = unclear[:_MOST_DOUBTS]
    plain = {
        cell: frozenset(n for n in range(4) if odds[cell, n] > 0.5 and (cell, n) not in doubts)
        for cell in sights
    }
    votes: dict[Cell, dict[frozenset[int], float]] = {c: defaultdict(float) for c, _ in doubts}
    fixed = Counter(sides for cell, sides in plain.items() if cell not in votes)
    for choice in product((False, True), repeat=len(doubts)):
        sides, weight = {cell: plain[cell] for cell in votes}, 1.0
        for (cell, side), there in zip(doubts, choice, strict=True):
            weight *= odds[cell, side] if there else 1 - odds[cell, side]
            sides[cell] |= {side} if there else set()
        tally = fixed + Counter(sides.values())
        weight *= _ODD ** sum(members % 2 for key, members in tally.items() if key)
        for cell in votes:
            votes[cell][sides[cell]] += weight
    result = {cell: (sides, 1.0) for cell, sides in plain.items()}
    for cell, weights in votes.items():
        best = max(weights, key=weights.__getitem__)
        result[cell] = best, weights[best] / sum(weights.values())
    for spot in unclear[_MOST_DOUBTS:]:
        best, sure = result[spot[0]]
        result[spot[0]] = best, sure * max(odds[spot], 1 - odds[spot])
    return result


def _keys_and_locks(sights: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    groups = [_roles({cell: sights[cell] for cell in cells}) for cells in _by_colour(sights)]
    tallies = [Counter(name.label for name in group.values()) for group in groups]
    spare_keys = any(tally["key"] and not tally["lock"] for tally in tallies)
    spare_locks = any(tally["lock"] and not tally["key"] for tally in tallies)
    names = {}
    for link, (group, tally) in enumerate(zip(groups, tallies, strict=True), 1):
        for cell, name in group.items():
            if name.label not in ("key", "lock"):
                names[cell] = name
                continue
            partner = "lock" if name.label == "key" else "key"
            crowded = tally["key"] > 1 and tally["lock"]
            if crowded or (not tally[partner] and spare_keys and spare_locks):
                names[cell] = _unknown(f"is a {name.label}, but colour does not tell its {partner}")
            else:
                doubt = "" if tally[partner] else f"is a {name.label} with no {partner} in view"
                names[cell] = Name(f"{name.label}-{link}", name.confidence, doubt)
    return names


def _roles(sights: Mapping[Cell, Sight]) -> dict[Cell, Name]:
    """Which squares of one colour are keys, and which are locks."""
    if len(sights) == 2:
        one, other = (sight.marks for sight in sights.values())
        fits = [one["key"] * other["lock"], one["lock"] * other["key"]]
        odds = max(fits) / (sum(fits) + 10 * _ODD * (1 - sum(fits)))
        if odds >= _SURE:
            roles = ("key", "lock") if fits[0] > fits[1] else ("lock", "key")
            return {cell: Name(role, odds) for cell, role in zip(sights, roles, strict=True)}
    return {cell: _by_mark(sight) for cell, sight in sights.items()}


def _by_colour(sights: Mapping[Cell, Sight]) -> Sequence[Sequence[Cell]]:
    """The squares in groups of one colour. A lone two belong together, whatever their colours."""
    cells = list(sights)
    if len(cells) <= 2:
        return [cells]
    colours = hues(np.stack([sight.tile for sight in sights.values()])).reshape(len(cells), -1)
    distances = np.linalg.norm(colours[:, None] - colours, axis=2)
    np.fill_diagonal(distances, math.inf)
    # A square goes with its nearest, and with any other that is not clearly farther.
    reach = np.clip(1.6 * distances.min(1), _DISTINCT_HUES, _LIKE_HUES)
    group = list(range(len(cells)))
    for one, other in np.argwhere(distances < np.minimum.outer(1.5 * reach, reach)).tolist():
        group = [group[one] if member == group[other] else member for member in group]
    # A gradient in the ground pulls the colours of a pair apart, but leaves them the only spares.
    spares = [n for n, member in enumerate(group) if group.count(member) == 1]
    if len(spares) == 2 and distances[spares[0], spares[1]] < 1.5 * _LIKE_HUES:
        group[spares[1]] = group[spares[0]]
    return [[c for c, g in zip(cells, group, strict=True) if g == n] for n in sorted(set(group))]
