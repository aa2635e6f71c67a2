"""Fit the prices of Bookworm's `best` strategy: python -m training.arena_prices

Policy iteration. Each round plays simulated Arena runs with the current prices. The time from one
word to the end of the run is then fitted, by least-squares temporal differences, as a sum of
prices of what that word left behind, plus a constant for the boss. The seeds are negative, and
`evaluate` uses none of those.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from puzzlepilot.games.bookworm.rules.arena import (
    BOSSES,
    CLICK_SECONDS,
    LANDING_SECONDS,
    POTION_SECONDS,
)
from puzzlepilot.games.bookworm.rules.board import LETTERS, VOWELS
from puzzlepilot.games.bookworm.solve import best
from puzzlepilot.games.bookworm.solve.candidates import Numbers
from puzzlepilot.games.bookworm.solve.turn import Choice, Turn
from puzzlepilot.games.bookworm.study.conditions import Conditions
from puzzlepilot.games.bookworm.study.run import ArenaRun, arena_lexicon

SHAPES = {
    "letters": (len(LETTERS), best.PRICED_COPIES),
    "weight": (1,),
    "mix": (3,),
    "need": (len(best.NEEDED_DAMAGE_KNOTS),),
    "gems": (2,),
    "power_up": (1,),
}
"""The arrays of prices, in the order in which they make up one vector."""
PRICE_COUNT = sum(int(np.prod(shape)) for shape in SHAPES.values())
TRACE_DECAY = 0.5
"""The lambda of LSTD(lambda)."""
RETAINED_SHARE = 0.7
"""How much of the earlier rounds' evidence each round keeps."""
RIDGE = 3.0
"""How strongly each price is held to that of the round before."""
SETTINGS = (Conditions(), Conditions(), Conditions(), replace(Conditions(), treasures="none"))
"""Some runs have no treasures, which tells a letter's own worth from what a treasure adds."""


class RecordingStrategy(best.Best):
    """Plays as `best`, and records for each word what it leaves, and the time by then."""

    def __init__(self, prices: best.Prices, conditions: Conditions, seed: int) -> None:
        super().__init__(prices)
        self.run = ArenaRun(self, conditions, arena_lexicon(conditions.words), seed)
        self.turns: dict[int, tuple[Numbers, float]] = {}

    def choose(self, turn: Turn) -> Choice:
        choice = super().choose(turn)
        if move := choice.move:
            run = self.run
            boss = np.zeros((2, len(BOSSES)))
            boss[int(run.conditions.treasures == "none"), run.beaten] = 1
            terms = state_features(turn, choice, run.potions["power-up"] - choice.power_up)
            spelling = (
                CLICK_SECONDS * len(move.tiles)
                + LANDING_SECONDS[len(move.word)]
                + POTION_SECONDS * choice.power_up
            )
            self.turns[run.turns] = np.concatenate([terms, boss.ravel()]), run.clock + spelling
        return choice


def state_features(turn: Turn, choice: Choice, power_ups: int) -> Numbers:
    """How much of each priced thing a word leaves, in the order of `SHAPES`."""
    assert choice.move
    candidates = turn.powered_candidates if choice.power_up else turn.candidates
    entry = np.searchsorted(candidates.indices, turn.lexicon.find([choice.move.word.lower()])[0])
    need, gems = (values[entry] for values in best.state_after(turn, candidates))
    tiles = enumerate(turn.board.tiles)
    kept = Counter(str(tile.letter) for index, tile in tiles if index not in choice.move.tiles)
    letters = np.zeros(SHAPES["letters"])
    for letter, count in kept.items():
        for copy in range(count):
            letters[LETTERS.index(letter), min(copy, best.PRICED_COPIES - 1)] += 1
    vowels = sum(kept[letter] for letter in VOWELS)
    return np.concatenate(
        [
            letters.ravel(),
            [sum(count * best.extra_weight(turn, letter) for letter, count in kept.items())],
            best.vowel_balance_terms(vowels, kept.total() - vowels),
            [
                np.interp(need, best.NEEDED_DAMAGE_KNOTS, knot) * (need > 0)
                for knot in np.eye(len(best.NEEDED_DAMAGE_KNOTS))
            ],
            gems * best.gem_terms(turn),
            [-power_ups],
        ]
    )


def split_prices(values: Numbers) -> dict[str, Numbers]:
    """The vector's first `PRICE_COUNT` values, as the arrays of `SHAPES`."""
    parts = np.split(values[:PRICE_COUNT], np.cumsum([np.prod(s) for s in SHAPES.values()])[:-1])
    return {name: part.reshape(SHAPES[name]) for name, part in zip(SHAPES, parts, strict=True)}


def fit(rounds: int, runs: int) -> dict[str, Numbers]:
    """The prices after so many rounds, of so many runs each."""
    prices = split_prices(np.zeros(PRICE_COUNT))
    prices["need"] = 3 + 0.6 * np.array(best.NEEDED_DAMAGE_KNOTS)
    size = PRICE_COUNT + 2 * len(BOSSES)
    matrix, target = np.zeros((size, size)), np.zeros(size)
    for round_ in range(rounds):
        matrix, target, times = RETAINED_SHARE * matrix, RETAINED_SHARE * target, []
        for number in range(round_ * runs, (round_ + 1) * runs):
            player = RecordingStrategy(prices, SETTINGS[number % len(SETTINGS)], -1 - number)
            if not player.run.play():
                continue
            terms, clocks = map(np.array, zip(*player.turns.values(), strict=True))
            traces = terms.copy()
            for step in range(1, len(traces)):
                traces[step] += TRACE_DECAY * traces[step - 1]
            matrix += traces.T @ (terms - np.vstack([terms[1:], np.zeros(size)]))
            target += traces.T @ np.diff(clocks, append=player.run.clock)
            if player.run.conditions == Conditions():
                times.append(player.run.clock)
        print(f"round {round_ + 1}: {np.mean(times):.1f} s a run", flush=True)
        # Prices that no run met keep their first guess, and the bosses' constants are left free.
        ridge = np.where(np.arange(size) < PRICE_COUNT, RIDGE, 1e-6)
        guess = np.concatenate(
            [*(part.ravel() for part in prices.values()), np.zeros(2 * len(BOSSES))]
        )
        prices = split_prices(np.linalg.solve(matrix + np.diag(ridge), target + ridge * guess))
    return prices


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--runs", type=int, default=240, help="in each round")
    parser.add_argument("--output", type=Path, default=best.PRICES_FILE)
    arguments = parser.parse_args(argv)
    prices = fit(arguments.rounds, arguments.runs)
    lines = [f' "{name}": {json.dumps(part.round(3).tolist())}' for name, part in prices.items()]
    arguments.output.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
