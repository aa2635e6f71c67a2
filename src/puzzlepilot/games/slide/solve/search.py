"""Shortest routes, and proofs that there is none.

In the *relaxed* puzzle every lock that has a key is open or closed as suits each move. Its only
state is the place, so it is solved at once, and its distance to the goal never exceeds the true
one. That bound steers an A* search over the true states. Where the relaxed puzzle has no route,
neither has the true one.

A closed lock that can be stood on is never in the way, so of two states at one place, the one
with a subset of the other's open locks can reach all that the other can. `explore` keeps only
such minimal states, which settles most puzzles that a badly placed key makes unsolvable.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from puzzlepilot.games.slide.rules import Maze, Slide, State
from puzzlepilot.geometry import Cell

_EXPLORING_EFFORT = 2_000_000
"""Comparisons of lock sets after which `explore` gives up: about a tenth of a second."""
_EFFORT_PER_STATE = 40
"""What expanding one state counts as, in those comparisons."""


class SearchResult(NamedTuple):
    """A route; or else the places reached, and whether the search saw all that there are."""

    route: list[Slide] | None
    states: int
    reached: frozenset[Cell] = frozenset()
    complete: bool = True


def relaxed_moves(maze: Maze) -> dict[Cell, set[Cell]]:
    """The places that the relaxed puzzle reaches, each with those that are one move on."""
    moves: dict[Cell, set[Cell]] = {}
    waiting = [maze.start[0]]
    while waiting:
        place = waiting.pop()
        if place not in moves:
            moves[place] = set() if place in maze.goals else set(maze.possible_ends(place))
            waiting.extend(moves[place])
    return moves


def relaxed_distances(moves: Mapping[Cell, set[Cell]], goals: Iterable[Cell]) -> dict[Cell, int]:
    """Moves from each place to the nearest goal. Places that lead to none are left out."""
    sources = defaultdict(list)
    for place, ends in moves.items():
        for end in ends:
            sources[end].append(place)
    distances = dict.fromkeys(goals, 0)
    queue = deque(distances)
    while queue:
        place = queue.popleft()
        for source in sources[place]:
            if source not in distances:
                distances[source] = distances[place] + 1
                queue.append(source)
    return distances


def shortest_route(maze: Maze, bounds: Mapping[Cell, int], most_states: int) -> SearchResult:
    """A* search. `bounds` are the relaxed distances, and must include the start."""
    best: dict[State, tuple[int, State]] = {maze.start: (0, maze.start)}
    # Among equal estimates the deepest state comes first, as it is nearest to the goal.
    heap = [(bounds[maze.start[0]], 0, maze.start)]
    while heap and len(best) <= most_states:
        _, minus_moves, state = heappop(heap)
        if state[0] in maze.goals:
            return SearchResult(_route_to(state, best, maze), len(best))
        if -minus_moves > best[state][0]:
            continue
        moves = 1 - minus_moves
        for slide in maze.slides(state):
            after = slide.end, slide.opened
            if slide.end in bounds and (after not in best or moves < best[after][0]):
                best[after] = moves, state
                heappush(heap, (moves + bounds[slide.end], -moves, after))
    return SearchResult(None, len(best), complete=not heap)


def _route_to(state: State, best: Mapping[State, tuple[int, State]], maze: Maze) -> list[Slide]:
    """The moves from the start to this state. `best` gives each state's cost and predecessor."""
    route = []
    while state != maze.start:
        before = best[state][1]
        route.append(next(s for s in maze.slides(before) if (s.end, s.opened) == state))
        state = before
    return route[::-1]


def explore(maze: Maze, most_places: int) -> SearchResult:
    """The places that the player can reach. Stops at a goal, or when `most_places` are found."""
    kept: dict[Cell, set[int]] = {}
    heap = [(0, maze.start)]
    states = effort = 0
    while heap and len(kept) < most_places and effort < _EXPLORING_EFFORT:
        _, (place, opened) = heappop(heap)
        earlier = kept.setdefault(place, set())
        if place in maze.goals:
            return SearchResult(None, states, frozenset(kept), complete=False)
        if opened in earlier:
            continue
        if not maze.solid_locks:
            effort += len(earlier)
            if any(fewer & opened == fewer for fewer in earlier):
                continue
        earlier.add(opened)
        states += 1
        effort += _EFFORT_PER_STATE
        for slide in maze.slides((place, opened)):
            heappush(heap, (slide.opened.bit_count(), (slide.end, slide.opened)))
    return SearchResult(
        None, states, frozenset(kept), complete=not heap or len(kept) == most_places
    )
