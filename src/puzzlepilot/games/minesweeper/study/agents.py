"""Five ways to play Minesweeper, after Marina Maznikova's study of 2011. Written to be read.

An agent takes one turn: it opens or marks at least one square, and is called again until the game
is over. A *clue* is a number that still touches covered squares, less the mines marked around it.
A *joker* opens a square without risk. The *two rules* are: if a clue has no mines left, open its
squares; if it has as many mines as squares, mark them. `AgentView` lists what an agent can do.
"""

from collections.abc import Mapping

from puzzlepilot.games.minesweeper.study.agent_view import AgentView
from puzzlepilot.games.minesweeper.study.backtrack import count_solutions

CORNER = 0
MOST_SOLUTIONS = 3000
"""The default of `--solutions`."""


def random(game: AgentView) -> None:
    """Open any covered square. The jokers go on the first ones."""
    game.open(any_covered(game), joker=True)


def simple(game: AgentView) -> None:
    """Use the two rules. When stuck, open any square, with a joker if there is one."""
    if not two_rules(game):
        game.open(any_covered(game), joker=True)


def greedy(game: AgentView) -> None:
    """Use the two rules. When stuck, open the square of least risk.

    A square's risk is taken to be the highest density of mines among its clues, or 1/2 if it has
    none.
    """
    if not game.started:
        game.open(CORNER)
    elif not two_rules(game):
        risks: dict[int, float] = {}
        for clue in game.clues.values():
            density = clue.mines / len(clue.covered)
            for square in clue.covered:
                risks[square] = max(risks.get(square, 0), density)
        open_lowest(game, dict.fromkeys(game.covered, 1 / 2) | risks)


def constraints(game: AgentView, limit: int = MOST_SOLUTIONS) -> None:
    """List up to `limit` ways to place the mines, and act on what they have in common."""
    if not game.started:
        start(game)
        return
    clues = [(sorted(clue.covered), clue.mines) for clue in game.clues.values()]
    solutions, cut_short, times_a_mine = count_solutions(
        clues, game.mines_left, len(game.covered), limit
    )
    if not (solutions and times_a_mine):
        game.open(any_covered(game), joker=True)
        return
    if cut_short and game.jokers:
        open_lowest(game, times_a_mine, joker=True)
        return
    # If the list was cut short, these squares only look certain. The study kept that flaw too.
    mines = [square for square, times in times_a_mine.items() if times == solutions]
    safe = [square for square, times in times_a_mine.items() if times == 0]
    for square in mines:
        game.mark(square)
    for square in safe:
        game.open(square)
    if not (mines or safe):
        open_lowest(game, times_a_mine)


def simple_constraints(game: AgentView, limit: int = MOST_SOLUTIONS) -> None:
    """Use the two rules, and the costly listing only when they are stuck."""
    if not two_rules(game):
        constraints(game, limit)


def two_rules(game: AgentView) -> bool:
    """Apply the two rules for as long as they decide anything. True if they did."""
    before = len(game.covered)
    while game.changed and not game.over:
        clue = game.changed.pop()
        if clue.mines == 0:
            for square in sorted(clue.covered):
                game.open(square)
        elif clue.mines == len(clue.covered):
            for square in sorted(clue.covered):
                game.mark(square)
    return len(game.covered) < before


def start(game: AgentView) -> None:
    """Open the corner. That is safe anyway, so a joker, if there is one, opens a second square."""
    game.open(CORNER)
    if game.jokers and not game.over:
        game.open(any_covered(game), joker=True)


def open_lowest(game: AgentView, risks: Mapping[int, float], joker: bool = False) -> None:
    """Open the square of least risk. If several tie, any of them, with a joker if there is one."""
    least = min(risks.values())
    ties = sorted(square for square, risk in risks.items() if risk == least)
    game.open(game.random.choice(ties), joker=joker or len(ties) > 1)


def any_covered(game: AgentView) -> int:
    """A covered square, chosen at random."""
    return game.random.choice(sorted(game.covered))
