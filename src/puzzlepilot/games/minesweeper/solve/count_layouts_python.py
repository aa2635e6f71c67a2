"""Counts layouts in plain Python and whole numbers: the twin of the kernel in native/minesweeper.

A *clue* is a number, less the mines known around it, with its unknown neighbours. Those cells are
the *frontier*, and the other unknown cells the *interior*. The frontier falls into *components*
that share no clue, and a *solution* places the mines of one component.

Solutions are counted by dynamic programming, and never listed. A forward pass takes a component's
cells one at a time, and counts the ways to reach each *state*: the mines used so far, and those
still needed by each *active* clue, one that has cells both behind and ahead. A backward pass over
the resulting graph then finds how many layouts have a mine on each cell.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb

from puzzlepilot.games.minesweeper.rules import MINE, NUMBERS, UNOPENED, neighbours, symbols
from puzzlepilot.games.minesweeper.solve.probabilities import (
    DENSITY,
    Contradiction,
    Probabilities,
    Risks,
)
from puzzlepilot.geometry import Cell


@dataclass(eq=False, slots=True)
class Clue:
    """The number at `place`: its unknown neighbours, and how many mines they hold."""

    place: Cell
    cells: set[Cell]
    mines_needed: int


State = tuple[int, tuple[int, ...]]
"""The mines used so far, and the mines that each active clue still needs."""
WaysByMines = Mapping[int, int]
"""For each number of mines, the ways to place that many."""
CluesByCell = Mapping[Cell, list[Clue]]
"""For each cell of the frontier, the clues that it touches."""


@dataclass
class Component:
    """The graph of one component's states, and how many solutions it has."""

    layers: list[tuple[Cell, list[tuple[State, int, bool, State]]]]
    """Each cell with its edges: (state before, ways to reach it, mine or not, state after)."""
    solutions: WaysByMines


def count_in_python(
    rows: Sequence[str], total: int | None, budget: int
) -> Probabilities | Contradiction:
    """As `count_layouts`. A component that would exceed the budget gets estimated risks."""
    risk: dict[Cell, float] = {}
    clues_of = _propagate(rows, risk)
    if isinstance(clues_of, Clue):
        return Contradiction(clues_of.place)
    known = "".join(rows).count(MINE) + int(sum(risk.values()))
    interior = sum(map("".join(rows).count, UNOPENED)) - len(risk) - len(clues_of)
    components, too_hard = [], 0
    for cells in _components(clues_of):
        component = _build_graph(cells, clues_of, budget // 2 + 4 * len(cells))
        if component is None:
            risk |= {cell: _rough_risk(clues_of[cell]) for cell in cells}
            too_hard, budget = too_hard + len(cells), budget // 2
        elif component.solutions:
            components.append(component)
            budget = max(budget - sum(len(edges) for _, edges in component.layers), 0)
        else:
            return Contradiction(clues_of[cells[0]][0].place)
    fewest = known + sum(min(component.solutions) for component in components)
    most = known + sum(max(component.solutions) for component in components) + too_hard + interior
    if total is not None and not fewest <= total <= most:
        return Contradiction(None, fewest, most)

    # Combining the components takes steps up to the square of the frontier's range of mines.
    exact = not too_hard and (total is None or (most - fewest - interior) ** 2 <= budget + 10_000)
    if total is not None and exact:
        interior_risk = _count_with_total(components, interior, total - known, risk)
        if interior_risk is None:
            return Contradiction(None, fewest, most)
    else:
        interior_risk = DENSITY if total is None else (total - fewest + 0.5) / (most - fewest + 1)
        # Whole-number weights for a mine and for a safe cell, to three digits.
        mined, clear = (
            max(round(1000 * interior_risk), 1),
            max(round(1000 * (1 - interior_risk)), 1),
        )
        for component in components:
            size = len(component.layers)
            _set_risks(
                component, {k: mined**k * clear ** (size - k) for k in component.solutions}, risk
            )
        if total is not None:
            interior_risk = _fit_to_total(
                risk, interior_risk, interior, total - "".join(rows).count(MINE)
            )
    return _probabilities(rows, risk, interior_risk, exact)


def _propagate(rows: Sequence[str], risk: dict[Cell, float]) -> CluesByCell | Clue:
    """Put in `risk` the cells that single numbers decide.

    Returns the clues of each cell that is left on the frontier, or else a clue that cannot be met.
    """
    clues_of: dict[Cell, list[Clue]] = defaultdict(list)
    waiting = []
    for place, symbol in symbols(rows):
        if symbol in NUMBERS:
            around = {(r, c): rows[r][c] for r, c in neighbours(place, len(rows), len(rows[0]))}
            cells = {cell for cell, shown in around.items() if shown in UNOPENED}
            waiting.append(Clue(place, cells, int(symbol) - [*around.values()].count(MINE)))
            for cell in cells:
                clues_of[cell].append(waiting[-1])
    while waiting:
        clue = waiting.pop()
        if not 0 <= clue.mines_needed <= len(clue.cells):
            return clue
        if clue.mines_needed in (0, len(clue.cells)):
            mine = clue.mines_needed > 0
            for cell in list(clue.cells):
                risk[cell] = float(mine)
                for other in clues_of.pop(cell):
                    other.cells.remove(cell)
                    other.mines_needed -= mine
                    waiting.append(other)
    return clues_of


def _components(clues_of: CluesByCell) -> Iterator[list[Cell]]:
    """The cells of each component, breadth first, so that the last lies at a far end."""
    seen: set[Cell] = set()
    for start in clues_of:
        if start not in seen:
            seen.add(start)
            cells = [start]
            for cell in cells:
                found = {other for clue in clues_of[cell] for other in clue.cells} - seen
                seen |= found
                cells += sorted(found)
            yield cells


def _build_graph(cells: list[Cell], clues_of: CluesByCell, budget: int) -> Component | None:
    """The forward pass over one component. None if it takes more steps than `budget`."""
    cells_left: dict[Clue, int] = {}  # For each active clue, how many of its cells are ahead.
    layer: dict[State, int] = {(0, ()): 1}
    eligible, done, layers = [cells[-1]], {cells[-1]}, []

    def growth(cell: Cell) -> int:
        """How many more clues would be active after this cell."""
        return sum(
            (clue not in cells_left) - (cells_left.get(clue) == 1) for clue in clues_of[cell]
        )

    while eligible:
        budget -= len(layer) + len(eligible) // 8
        if budget < 0:
            return None
        eligible.remove(cell := min(eligible, key=growth))
        before, clues = list(cells_left), clues_of[cell]
        for clue in clues:
            cells_left[clue] = cells_left.get(clue, len(clue.cells)) - 1
            eligible += sorted(clue.cells - done)
            done |= clue.cells
        cells_left = {clue: left for clue, left in cells_left.items() if left}
        edges, after = [], Counter[State]()
        for state, ways in layer.items():
            for mine in (False, True):
                mines_needed = dict(zip(before, state[1], strict=True))
                mines_needed |= {
                    clue: mines_needed.get(clue, clue.mines_needed) - mine for clue in clues
                }
                if all(0 <= mines_needed[clue] <= cells_left.get(clue, 0) for clue in clues):
                    reached = state[0] + mine, tuple(map(mines_needed.__getitem__, cells_left))
                    edges.append((state, ways, mine, reached))
                    after[reached] += ways
        layers.append((cell, edges))
        layer = after
    return Component(layers, {mines: ways for (mines, _), ways in layer.items()})


def _count_with_total(
    components: list[Component], interior: int, mines: int, risk: dict[Cell, float]
) -> float | None:
    """Set the frontier's risks, given the mines left. Returns the interior's risk.

    None if no layout has that many mines.
    """
    products: list[WaysByMines] = [{0: 1}]
    for component in components:
        product = Counter[int]()
        for used, ways in products[-1].items():
            for more, solutions in component.solutions.items():
                product[used + more] += ways * solutions
        products.append(product)
    frontier = products.pop()
    onward = {used: comb(interior, mines - used) if used <= mines else 0 for used in frontier}
    layouts = sum(frontier[used] * onward[used] for used in frontier)
    if not layouts:
        return None
    interior_mines = sum(frontier[used] * onward[used] * (mines - used) for used in frontier)
    for component, before in zip(reversed(components), reversed(products), strict=True):
        own = component.solutions
        _set_risks(
            component,
            {k: sum(before[used] * onward[used + k] for used in before) for k in own},
            risk,
        )
        onward = {used: sum(own[k] * onward[used + k] for k in own) for used in before}
    return _chance(interior_mines, layouts * max(interior, 1))


def _set_risks(component: Component, other_layouts: WaysByMines, risk: dict[Cell, float]) -> None:
    """The backward pass: set the risks of one component.

    `other_layouts` weights each of its solutions by the number of mines in it.
    """
    layouts = sum(ways * other_layouts[mines] for mines, ways in component.solutions.items())
    onward = Counter[State]({(mines, ()): ways for mines, ways in other_layouts.items()})
    for cell, edges in reversed(component.layers):
        earlier, mined = Counter[State](), 0
        for state, ways, mine, reached in edges:
            earlier[state] += onward[reached]
            mined += mine * ways * onward[reached]
        risk[cell], onward = _chance(mined, layouts), earlier


def _chance(some: int, whole: int) -> float:
    """`some / whole`, which is 0 or 1 only if it is exactly so."""
    return min(max(some / whole, 1e-230), 1 - 2**-52) if 0 < some < whole else some / whole


def _rough_risk(clues: list[Clue]) -> float:
    """The mean density of a cell's clues, for a component that is too hard to count."""
    return sum(clue.mines_needed / len(clue.cells) for clue in clues) / len(clues)


def _fit_to_total(
    risk: dict[Cell, float], interior_risk: float, interior: int, mines: int
) -> float:
    """Scale the odds of all estimates alike, by bisection, until the risks add up to `mines`.

    Returns the interior's new risk.
    """

    def scaled(chance: float, factor: float) -> float:
        return chance * factor / (chance * factor + (1 - chance))

    low, high, cells = 1e-3, 1e3, Counter(risk.values()) + Counter({interior_risk: interior})
    for _ in range(20):
        factor = (low * high) ** 0.5
        expected = sum(scaled(chance, factor) * number for chance, number in cells.items())
        low, high = (factor, high) if expected < mines else (low, factor)
    risk |= {cell: min(scaled(p, factor), 1 - 2**-52) for cell, p in risk.items() if 0 < p < 1}
    return scaled(interior_risk, factor)


def _probabilities(
    rows: Sequence[str], risk: dict[Cell, float], interior_risk: float, exact: bool
) -> Probabilities:
    """The result, in which each unopened cell that `risk` lacks is in the interior."""
    risks: Risks = [[None] * len(row) for row in rows]
    certain: dict[float, list[Cell]] = {0: [], 1: []}
    for (row, column), symbol in symbols(rows):
        if symbol not in NUMBERS:
            chance = (
                risk.get((row, column), interior_risk)
                if symbol in UNOPENED
                else float(symbol == MINE)
            )
            risks[row][column] = chance
            if chance in certain and symbol in UNOPENED + MINE:
                certain[chance].append((row, column))
    return Probabilities(risks, certain[0], certain[1], exact)
