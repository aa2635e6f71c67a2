"""Types of the compiled kernels in native/."""

from collections.abc import Sequence

def backtrack(
    clues: Sequence[tuple[list[int], int]], mines: int, covered: int, limit: int, steps: int
) -> tuple[int, bool, list[tuple[int, int]]]: ...
def sigmar_search(
    kinds: bytes, old_rules: bool, budget: int
) -> tuple[int, list[list[int]], int]: ...

_Cells = list[tuple[int, int]]

def mines_count(
    symbols: str, width: int, mines: int | None, density: float, budget: int, /
) -> tuple[tuple[list[list[float | None]], _Cells, _Cells] | None, bool, int | None, int, int]: ...
def mines_contradict(symbols: str, width: int, budget: int, /) -> bool: ...

class MinesPlayer:
    def __init__(self, weights: bytes, /) -> None: ...
    def advise(
        self, symbols: str, width: int, mines: int, effort: Sequence[int], /
    ) -> tuple[int, list[tuple[int, float, float]]] | None: ...
    def play(
        self,
        size: Sequence[int],
        start: int,
        modern: bool,
        seed: int,
        effort: Sequence[int],
        jokers: int,
        /,
    ) -> tuple[bool, int]: ...
