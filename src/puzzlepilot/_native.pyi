"""Types of the compiled kernels in native/."""

from collections.abc import Sequence

def backtrack(
    clues: Sequence[tuple[list[int], int]], mines: int, covered: int, limit: int, steps: int
) -> tuple[int, bool, list[tuple[int, int]]]: ...
def sigmar_search(
    kinds: bytes, old_rules: bool, budget: int
) -> tuple[int, list[list[int]], int]: ...
