"""A word list, indexed to find every word that a rack can spell.

A *slot* is one copy of one letter: the first E, the second E. A word is a set of slots, and so
is a rack, so a rack spells a word if the word needs no slot that the rack lacks. For each slot
the index has a row of bits, one a word, set where the word needs it. The rack lacks one first
slot of each letter, and the OR of those 26 rows marks every word that it cannot spell.
"""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from puzzlepilot.games.bookworm.rules.board import LETTERS, LONGEST, SHORTEST

Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]

COPIES = 9
"""Slots for each letter. Slot `1 + COPIES * letter + copy` fits a byte, and 0 ends a word."""
SLOTS = 1 + COPIES * len(LETTERS)
FIRST_SLOT = {letter: 1 + COPIES * number for number, letter in enumerate(LETTERS)}
LETTER_OF_SLOT = ("", *(letter for letter in LETTERS for _ in range(COPIES)))
KNOWN_CHANCE = 95
"""The chance, in percent, from which a word counts as one that the game knows."""

_HEADER = struct.Struct("<8sQ")
_FORMAT = b"PPWORDS1"


@dataclass(frozen=True, eq=False)
class Lexicon:
    slots: Bytes
    """Words, in alphabetical order, by their `LONGEST` slots in the order of spelling."""
    lengths: Bytes
    chances: Bytes
    """How likely the game is to know each word, in percent."""
    needs: NDArray[np.uint64]
    """Slots by words, as bits. Row 0 marks the words that are never to be offered."""
    classes: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)
    hidden: NDArray[np.uint64] | None = None
    """Stands in for row 0 once more words have been ruled out."""

    @classmethod
    def of(cls, words: Sequence[str], chances: Sequence[int] | None = None) -> Lexicon:
        """Index words in the letters a to z. Those that no rack can spell are left out."""
        slots, lengths, kept = _encode(words)
        _, order = np.unique(_keys(slots), return_index=True)
        odds = np.array([100] * len(words) if chances is None else chances, np.uint8)
        return cls._indexed(slots[order], lengths[order], odds[kept][order])

    @classmethod
    def _indexed(cls, slots: Bytes, lengths: Bytes, chances: Bytes) -> Lexicon:
        needs = np.zeros((SLOTS, _row_length(len(slots)) * 8), np.uint8)
        for bit in range(8):  # Words that share a byte must be written in separate passes.
            eighth = slots[bit::8]
            needs[eighth, np.arange(len(eighth))[:, None]] |= 1 << bit
        needs[0] = np.packbits(np.arange(needs.shape[1] * 8) >= len(slots), bitorder="little")
        return cls(slots, lengths, chances, needs.view(np.uint64))

    @classmethod
    def load(cls, path: Path) -> Lexicon:
        """Map a saved index into memory. Raises `ValueError` if the file is not one."""
        with path.open("rb") as stream:
            data = np.frombuffer(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
        mark, count = _HEADER.unpack(data[: _HEADER.size].tobytes().ljust(_HEADER.size))
        sizes = [_HEADER.size, SLOTS * _row_length(count) * 8, count * LONGEST, count, count]
        if mark != _FORMAT or len(data) != sum(sizes):
            raise ValueError("not a word index of this format")
        _, needs, slots, lengths, chances = np.split(data, np.cumsum(sizes[:-1]))
        rows = needs.view(np.uint64).reshape(SLOTS, -1)
        return cls(slots.reshape(count, LONGEST), lengths, chances, rows)

    def save(self, stream: IO[bytes]) -> None:
        stream.write(_HEADER.pack(_FORMAT, len(self)))
        for array in (self.needs, self.slots, self.lengths, self.chances):
            stream.write(array.tobytes())

    def __len__(self) -> int:
        return len(self.slots)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(len(self.find([word.lower()])))

    def word(self, index: int) -> str:
        return "".join([LETTER_OF_SLOT[slot] for slot in self.slots[index].tolist()])

    def find(self, words: Sequence[str]) -> Indices:
        """The indices of those of these lower-case words that are in the list."""
        known, asked = _keys(self.slots), _keys(_encode(words)[0])
        places = np.searchsorted(known, asked)
        inside = places < len(known)
        found: Indices = places[inside][known[places[inside]] == asked[inside]]
        return found

    def with_classes(self, classes: Mapping[str, Sequence[str]]) -> Lexicon:
        members = {name: self._marked(words) for name, words in classes.items()}
        return replace(self, classes={**self.classes, **members})

    def without(self, words: Iterable[str]) -> Lexicon:
        """A list that never offers these words."""
        return self._hiding(self._marked([word.lower() for word in words]))

    def likelier_than(self, chance: int) -> Lexicon:
        """A list that offers only the words with at least this chance."""
        return self._hiding(self.chances < chance)

    def without_anagrams(self, chance: int) -> Lexicon:
        """A smaller list for simulations: one likely word for each set of tiles."""
        likely = np.flatnonzero(self.chances >= chance)
        _, firsts = np.unique(_keys(np.sort(self.slots[likely], axis=1)), return_index=True)
        kept = likely[np.sort(firsts)]
        return self._indexed(
            self.slots[kept], self.lengths[kept], np.full(len(kept), 100, np.uint8)
        )

    def spellable(self, copies: Mapping[str, int], wildcards: int = 0) -> Indices:
        """The words that so many copies of each letter and so many wildcards can spell."""
        never = self.needs[0] if self.hidden is None else self.hidden
        # lacking[n] marks the words that need more than n slots which the rack lacks.
        lacking = [never.copy() for _ in range(wildcards + 1)]
        for letter, first in FIRST_SLOT.items():
            held = copies.get(letter, 0)
            for slot in range(first + held, first + min(held + wildcards + 1, COPIES)):
                row = self.needs[slot]
                for count in range(wildcards, 0, -1):
                    lacking[count] |= lacking[count - 1] & row
                lacking[0] |= row
        fits = (~lacking[-1]).view(np.uint8)
        used = np.flatnonzero(fits != 0)
        bits = np.flatnonzero(np.unpackbits(fits[used], bitorder="little").view(np.bool_))
        found: Indices = used[bits >> 3] * 8 + (bits & 7)
        return found

    def _marked(self, words: Sequence[str]) -> NDArray[np.bool_]:
        marks = np.zeros(len(self), np.bool_)
        marks[self.find(words)] = True
        return marks

    def _hiding(self, marks: NDArray[np.bool_]) -> Lexicon:
        hidden = (self.needs[0] if self.hidden is None else self.hidden).copy()
        bits = np.packbits(marks, bitorder="little")
        hidden.view(np.uint8)[: len(bits)] |= bits
        return replace(self, hidden=hidden)


def _row_length(count: int) -> int:
    return count // 64 + 1


def _keys(slots: Bytes) -> NDArray[np.bytes_]:
    return slots.view(f"S{LONGEST}")[:, 0]


def _encode(words: Sequence[str]) -> tuple[Bytes, Bytes, NDArray[np.bool_]]:
    """The slots and lengths of the words that tiles can spell, and which words those are."""
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    # A bare q becomes a character past z, which rules its word out.
    text = "\n".join(words).replace("qu", "\t").replace("q", "~").replace("\t", "q")
    tiles = text.encode("ascii", "replace").split(b"\n") if words else []
    letters = np.array(tiles, f"S{LONGEST}").view(np.uint8).reshape(-1, LONGEST).T.copy()
    blank = letters == 0
    letters -= ord("a")
    copies = np.zeros_like(letters)
    for place in range(1, LONGEST):
        copies[place:] += letters[place:] == letters[place - 1]
    fitting = (blank | ((letters < len(LETTERS)) & (copies < COPIES))).all(axis=0)
    kept = fitting & (lengths >= SHORTEST) & (lengths <= LONGEST)
    slots = (1 + COPIES * letters + copies) * ~blank
    return np.ascontiguousarray(slots.T[kept]), lengths[kept].astype(np.uint8), kept
