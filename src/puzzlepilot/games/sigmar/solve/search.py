"""The search, in Python: the twin of `native/sigmar/search.cpp`, which makes the very same moves.

A *position* is the set of marbles left, as the bits of one integer. Taking marbles away never
locks another, so a move that is possible now stays possible. The search is depth-first, and:

- remembers *dead* positions, from which there is no win;
- makes no move after which too little salt is left for the elements with an odd count;
- drops a position that cannot be cleared even if each marble could be matched many times;
- *bans* a pair that has failed while it tries that pair's siblings, as taking it later cannot help;
- tries promising moves first, with noise, and starts again after a growing number of positions,
  because one early mistake can cost more than many fresh starts.
"""

from collections.abc import Iterator
from itertools import product

from puzzlepilot.games.sigmar.rules import CELLS, ELEMENTS, KINDS, METALS, axial, matches

WON, LOST, UNDECIDED = range(3)

# Fitted to take the fewest positions on 3,456 solvable shuffles; no real deal was used.
_UNLOCK_WORTH, _METAL_WORTH, _SALT_COST, _NOISE = 12, 32, 32, 56
_FIRST_ROUND = 35
_MOST_DEAD = 1_000_000
"""About 100 MB. Forgetting costs time and never changes an answer."""

_BITS = [1 << (12 * (r + 5) + q + 5) for q, r in map(axial, CELLS)]
"""Rows lie 12 bits apart, so that each of a cell's six neighbours is a fixed shift away."""


def search(kinds: bytes, old_rules: bool, budget: int) -> tuple[int, list[list[int]], int]:
    """The verdict, the winning moves as indices into `CELLS`, and the positions searched."""
    state = _Search([KINDS[kind] for kind in kinds], old_rules)
    verdict, length = UNDECIDED, _FIRST_ROUND
    while verdict == UNDECIDED and state.positions < budget:
        state.limit = min(budget, state.positions + length)
        verdict = state.explore(state.start)
        length += length // 10
    moves = [[_BITS.index(bit) for bit in _each(move)] for move in reversed(state.line)]
    return verdict, moves, state.positions


def _each(marbles: int) -> Iterator[int]:
    while marbles:
        yield (lowest := marbles & -marbles)
        marbles ^= lowest


class _Search:
    def __init__(self, kinds: list[str], old_rules: bool) -> None:
        self.old_rules = old_rules
        self.of = dict.fromkeys(KINDS, 0)
        for bit, kind in zip(_BITS, kinds, strict=True):
            self.of[kind] |= bit
        self.start = sum(_BITS) ^ self.of["empty"]
        self.elements = sum(self.of[kind] for kind in ELEMENTS)
        self.metals = sum(self.of[kind] for kind in METALS)
        mates = {
            kind: sum(self.of[other] for other in KINDS if matches((kind, other), old_rules))
            for kind in KINDS
        }
        self.partners = {bit: mates[kind] & ~bit for bit, kind in zip(_BITS, kinds, strict=True)}
        self.dead: set[int] = set()
        self.line: list[int] = []
        self.positions = self.limit = self.random = 0

    def explore(self, left: int) -> int:
        if not left:
            return WON
        if left in self.dead:
            return LOST
        if self.positions >= self.limit:
            return UNDECIDED
        self.positions += 1
        if not self.might_clear(left):
            return LOST
        free = self.free(left)
        moves = [move for move in self.moves(free) if self.salt_suffices(left ^ move)]
        verdict, tried = LOST, []
        for move in sorted(moves, key=lambda move: -self.promise(left, free, move)):
            verdict = self.explore(left ^ move)
            if verdict == WON:
                self.line.append(move)
            if verdict != LOST:
                break
            self.toggle_ban(move)
            tried.append(move)
        for move in tried:
            self.toggle_ban(move)
        if verdict == LOST:
            if len(self.dead) >= _MOST_DEAD:
                self.dead.clear()
            self.dead.add(left)
        return verdict

    def free(self, left: int) -> int:
        a, b, c, d, e, f = left >> 1, left >> 12, left >> 11, left << 1, left << 12, left << 11
        hemmed = (b | c | a & d) & (d | e | c & f) & (f | a | e & b)
        lowest = next((self.of[kind] for kind in METALS if left & self.of[kind]), 0)
        return left & ~hemmed & ~(self.metals ^ lowest)

    def moves(self, free: int) -> Iterator[int]:
        if gold := free & self.of["gold"]:  # It needs no partner, so taking it cannot hurt.
            yield next(_each(gold))
            return
        for one in _each(free):
            if one & self.of["quintessence"]:
                choices = (_each(free & self.of[kind]) for kind in ELEMENTS)
                yield from (one + sum(four) for four in product(*choices))
            yield from (one | other for other in _each(self.partners[one] & free) if other > one)

    def promise(self, left: int, free: int, move: int) -> int:
        self.random = (self.random * 1664525 + 1013904223) % 2**32
        return (
            (self.random >> 16) % _NOISE
            + _UNLOCK_WORTH * (self.free(left ^ move) & ~free).bit_count()
            + _METAL_WORTH * bool(move & (self.metals | self.of["quintessence"]))
            - _SALT_COST * (move & self.of["salt"]).bit_count()
        )

    def toggle_ban(self, move: int) -> None:
        if move.bit_count() == 2:
            for one in _each(move):
                self.partners[one] ^= move ^ one

    def salt_suffices(self, left: int) -> bool:
        stars, salt = ((left & self.of[kind]).bit_count() for kind in ("quintessence", "salt"))
        spare = [(left & self.of[kind]).bit_count() - stars for kind in ELEMENTS]
        if min(spare) < 0 or (self.old_rules and salt > sum(spare)):
            return False
        return sum(count % 2 for count in spare) <= salt

    def might_clear(self, left: int) -> bool:
        """Keep deleting each free marble that has ever had a partner free. Do they all go?"""
        stars, seen, metals_gone = left & self.of["quintessence"], 0, 0
        while left:
            free = self.free(left)
            seen |= free
            gone = free & (self.of["gold"] | stars | (self.elements if seen & stars else 0))
            gone |= sum(one for one in _each(free) if self.partners[one] & seen)
            if metal := gone & self.metals & ~self.of["gold"]:
                if (seen & self.of["quicksilver"]).bit_count() > metals_gone:
                    metals_gone += 1
                else:
                    gone ^= metal
            if not gone:
                return False
            left ^= gone
        return True
