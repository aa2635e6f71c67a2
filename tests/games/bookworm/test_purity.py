"""Reading and solving are functions of their arguments. Files are loaded before, or elsewhere."""

import builtins
import io
import os
from contextlib import contextmanager
from pathlib import Path

from puzzlepilot.games.bookworm import GAME, Settings, draw
from puzzlepilot.games.bookworm.read import read
from puzzlepilot.games.bookworm.read.classify import NETWORK_FILE
from puzzlepilot.games.bookworm.rules.arena import BOSSES
from puzzlepilot.games.bookworm.simulate import deal
from puzzlepilot.games.bookworm.solve import prepare, solve
from puzzlepilot.games.bookworm.solve.strategies import STRATEGIES
from puzzlepilot.games.bookworm.study.conditions import Conditions
from puzzlepilot.games.bookworm.study.run import ArenaRun, arena_lexicon
from puzzlepilot.games.bookworm.words.rejected import rejected_path, remember_rejected
from puzzlepilot.vision.memory import model_path
from puzzlepilot.vision.picture import Picture

_FILE_FUNCTIONS = {
    builtins: ["open"],
    io: ["open"],
    os: ["open", "stat", "lstat", "listdir", "scandir", "mkdir", "replace", "unlink"],
}


@contextmanager
def files_touched(monkeypatch):
    """Yields a set that gathers every path which is opened, listed, written or even asked about."""
    paths = set()

    def recording(function):
        return lambda path, *args, **options: paths.add(path) or function(path, *args, **options)

    with monkeypatch.context() as patch:
        for module, names in _FILE_FUNCTIONS.items():
            for name in names:
                patch.setattr(module, name, recording(getattr(module, name)))
        yield paths


def test_only_prepare_touches_files_and_solve_touches_none(monkeypatch):
    with files_touched(monkeypatch) as paths:
        prepared = GAME.prepared(Settings(words="packaged", treasures=("signet",)))
    assert rejected_path(1) in set(map(Path, paths))
    with files_touched(monkeypatch) as paths:
        solution = GAME.solve.solve(deal(1), prepared)
        assert solution.hints() and solution.describe() and solution.extras()
    assert not paths


def test_a_word_rejected_later_does_not_change_what_was_prepared():
    prepared = prepare(Settings(words="packaged"))
    before = solve(deal(1), prepared)
    remember_rejected(before.ranking[0].word, 1)
    assert solve(deal(1), prepared) == before
    assert solve(deal(1), prepare(Settings(words="packaged"))).ranking[0] != before.ranking[0]


def test_strategies_and_an_arena_run_touch_no_file(monkeypatch):
    strategies, lexicon = [make() for make in STRATEGIES.values()], arena_lexicon("packaged")
    with files_touched(monkeypatch) as paths:
        for strategy in strategies:
            assert ArenaRun(strategy, Conditions(), lexicon, 0).play(BOSSES[:3])
    assert not paths


def test_the_reader_touches_only_its_weights_and_the_taught_model(monkeypatch, home):
    picture = Picture(draw.render(deal(1)).image)
    with files_touched(monkeypatch) as paths:
        assert read(picture, read(picture)).board == deal(1)
    assert set(map(Path, paths)) <= {NETWORK_FILE, model_path("bookworm")}
    assert not any(home.iterdir())
