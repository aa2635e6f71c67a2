"""Counting layouts in plain Python and whole numbers: the twin of native/minesweeper.

A *clue* is a number, less the mines known around it, with its unknown neighbours. Those cells are
the *frontier*, and the other unknown cells the *interior*. The frontier falls into *parts* that
share no clue. We never list a part's solutions. We sweep it cell by cell, and count the ways to
reach each *state*: the mines used so far, and the mines still owed to each clue that is begun but
not finished. A sweep back then tells how many layouts have a mine on each cell.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb

from puzzlepilot.games.minesweeper.rules import MINE, NUMBERS, UNOPENED, neighbours, symbols
from puzzlepilot.games.minesweeper.solve.count_layouts import DENSITY, Count, Misfit, Risks
from puzzlepilot.geometry import Cell


@dataclass(eq=False, slots=True)
class Clue:
    place: Cell
    cells: set[Cell]
    owed: int


State = tuple[int, tuple[int, ...]]
Series = Mapping[int, int]
"""Ways, by the number of mines."""
Touching = Mapping[Cell, list[Clue]]


@dataclass
class Part:
    steps: list[tuple[Cell, list[tuple[State, int, bool, State]]]]
    """For each cell, its moves: from a state, reached in so many ways, mine or not, to a state."""
    solutions: Series


def count(rows: Sequence[str], total: int | None, budget: int) -> Count | Misfit:
    risk: dict[Cell, float] = {}
    touching = _clues(rows, risk)
    if isinstance(touching, Clue):
        return Misfit(touching.place)
    known = "".join(rows).count(MINE) + int(sum(risk.values()))
    interior = sum(map("".join(rows).count, UNOPENED)) - len(risk) - len(touching)
    parts, unswept = [], 0
    for cells in _parts(touching):
        part = _sweep(cells, touching, budget // 2 + 4 * len(cells))
        if part is None:
            risk |= {cell: _rough_risk(touching[cell]) for cell in cells}
            unswept, budget = unswept + len(cells), budget // 2
        elif part.solutions:
            parts.append(part)
            budget = max(budget - sum(len(moves) for _, moves in part.steps), 0)
        else:
            return Misfit(touching[cells[0]][0].place)
    fewest = known + sum(min(part.solutions) for part in parts)
    most = known + sum(max(part.solutions) for part in parts) + unswept + interior
    if total is not None and not fewest <= total <= most:
        return Misfit(None, fewest, most)

    exact = not unswept and (total is None or (most - fewest - interior) ** 2 <= budget + 10_000)
    if total is not None and exact:
        inside = _weigh(parts, interior, total - known, risk)
        if inside is None:
            return Misfit(None, fewest, most)
    else:
        inside = DENSITY if total is None else (total - fewest + 0.5) / (most - fewest + 1)
        mined, clear = max(round(1000 * inside), 1), max(round(1000 * (1 - inside)), 1)
        for part in parts:
            size = len(part.steps)
            _share(part, {k: mined**k * clear ** (size - k) for k in part.solutions}, risk)
        if total is not None:
            inside = _fit(risk, inside, interior, total - "".join(rows).count(MINE))
    return _report(rows, risk, inside, exact)


def _clues(rows: Sequence[str], risk: dict[Cell, float]) -> Touching | Clue:
    """Settle what single numbers decide. Returns each frontier cell's clues, or a broken one."""
    touching: dict[Cell, list[Clue]] = defaultdict(list)
    waiting = []
    for place, symbol in symbols(rows):
        if symbol in NUMBERS:
            around = {(r, c): rows[r][c] for r, c in neighbours(place, len(rows), len(rows[0]))}
            cells = {cell for cell, shown in around.items() if shown in UNOPENED}
            waiting.append(Clue(place, cells, int(symbol) - [*around.values()].count(MINE)))
            for cell in cells:
                touching[cell].append(waiting[-1])
    while waiting:
        clue = waiting.pop()
        if not 0 <= clue.owed <= len(clue.cells):
            return clue
        if clue.owed in (0, len(clue.cells)):
            mine = clue.owed > 0
            for cell in list(clue.cells):
                risk[cell] = float(mine)
                for other in touching.pop(cell):
                    other.cells.remove(cell)
                    other.owed -= mine
                    waiting.append(other)
    return touching


def _parts(touching: Touching) -> Iterator[list[Cell]]:
    """Each part's cells, breadth first, so that the last lies at a far end."""
    seen: set[Cell] = set()
    for start in touching:
        if start not in seen:
            seen.add(start)
            cells = [start]
            for cell in cells:
                found = {other for clue in touching[cell] for other in clue.cells} - seen
                seen |= found
                cells += sorted(found)
            yield cells


def _sweep(cells: list[Cell], touching: Touching, budget: int) -> Part | None:
    room: dict[Clue, int] = {}  # The unfinished clues, with their cells that are yet to come.
    layer: dict[State, int] = {(0, ()): 1}
    offers, done, steps = [cells[-1]], {cells[-1]}, []

    def growth(cell: Cell) -> int:
        return sum((clue not in room) - (room.get(clue) == 1) for clue in touching[cell])

    while offers:
        budget -= len(layer) + len(offers) // 8
        if budget < 0:
            return None
        offers.remove(cell := min(offers, key=growth))
        before, clues = list(room), touching[cell]
        for clue in clues:
            room[clue] = room.get(clue, len(clue.cells)) - 1
            offers += sorted(clue.cells - done)
            done |= clue.cells
        room = {clue: left for clue, left in room.items() if left}
        moves, after = [], Counter[State]()
        for state, ways in layer.items():
            for mine in (False, True):
                owed = dict(zip(before, state[1], strict=True))
                owed |= {clue: owed.get(clue, clue.owed) - mine for clue in clues}
                if all(0 <= owed[clue] <= room.get(clue, 0) for clue in clues):
                    reached = state[0] + mine, tuple(map(owed.__getitem__, room))
                    moves.append((state, ways, mine, reached))
                    after[reached] += ways
        steps.append((cell, moves))
        layer = after
    return Part(steps, {mines: ways for (mines, _), ways in layer.items()})


def _weigh(parts: list[Part], interior: int, mines: int, risk: dict[Cell, float]) -> float | None:
    """Set the frontier's risks, and return the interior's. None if there is no layout."""
    products: list[Series] = [{0: 1}]
    for part in parts:
        product = Counter[int]()
        for used, ways in products[-1].items():
            for more, solutions in part.solutions.items():
                product[used + more] += ways * solutions
        products.append(product)
    frontier = products.pop()
    onward = {used: comb(interior, mines - used) if used <= mines else 0 for used in frontier}
    layouts = sum(frontier[used] * onward[used] for used in frontier)
    if not layouts:
        return None
    inside = sum(frontier[used] * onward[used] * (mines - used) for used in frontier)
    for part, before in zip(reversed(parts), reversed(products), strict=True):
        own = part.solutions
        _share(
            part, {k: sum(before[used] * onward[used + k] for used in before) for k in own}, risk
        )
        onward = {used: sum(own[k] * onward[used + k] for k in own) for used in before}
    return _chance(inside, layouts * max(interior, 1))


def _share(part: Part, rest: Series, risk: dict[Cell, float]) -> None:
    """Set a part's risks. `rest` weighs its solutions by their mines."""
    layouts = sum(ways * rest[mines] for mines, ways in part.solutions.items())
    onward = Counter[State]({(mines, ()): ways for mines, ways in rest.items()})
    for cell, moves in reversed(part.steps):
        earlier, mined = Counter[State](), 0
        for state, ways, mine, reached in moves:
            earlier[state] += onward[reached]
            mined += mine * ways * onward[reached]
        risk[cell], onward = _chance(mined, layouts), earlier


def _chance(some: int, whole: int) -> float:
    """Never rounded to 0 or 1."""
    return min(max(some / whole, 1e-230), 1 - 2**-52) if 0 < some < whole else some / whole


def _rough_risk(clues: list[Clue]) -> float:
    return sum(clue.owed / len(clue.cells) for clue in clues) / len(clues)


def _fit(risk: dict[Cell, float], inside: float, interior: int, mines: int) -> float:
    """Scale the odds of all estimates alike, until they add up to the total. Returns `inside`."""

    def scaled(chance: float, factor: float) -> float:
        return chance * factor / (chance * factor + (1 - chance))

    low, high, cells = 1e-3, 1e3, Counter(risk.values()) + Counter({inside: interior})
    for _ in range(20):
        factor = (low * high) ** 0.5
        expected = sum(scaled(chance, factor) * number for chance, number in cells.items())
        low, high = (factor, high) if expected < mines else (low, factor)
    risk |= {cell: min(scaled(p, factor), 1 - 2**-52) for cell, p in risk.items() if 0 < p < 1}
    return scaled(inside, factor)


def _report(rows: Sequence[str], risk: dict[Cell, float], inside: float, exact: bool) -> Count:
    risks: Risks = [[None] * len(row) for row in rows]
    certain: dict[float, list[Cell]] = {0: [], 1: []}
    for (row, column), symbol in symbols(rows):
        if symbol not in NUMBERS:
            chance = (
                risk.get((row, column), inside) if symbol in UNOPENED else float(symbol == MINE)
            )
            risks[row][column] = chance
            if chance in certain and symbol in UNOPENED + MINE:
                certain[chance].append((row, column))
    return Count(risks, certain[0], certain[1], exact)
