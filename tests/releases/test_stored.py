"""What users stored with a release opens, and has the effect that it had then.

Each folder here is named after a released commit, and was written by that commit from our own
artwork. `home/` is its data folder, `results/` an `evaluate` output and `recordings/` holds
`play --record` folders. Never write these files again: add a folder for a new format.
"""

import shutil
from pathlib import Path

import pytest

import puzzlepilot

STORED = Path(__file__).with_name("40b76f4")
RACK = Path(__file__).parents[2] / "examples" / "bookworm.txt"
GAMES = ("minesweeper", "sigmar", "bookworm", "slide")


def restore(home):
    shutil.copytree(STORED / "home", home, dirs_exist_ok=True)


def reads_its_lesson(game):
    (picture,) = (STORED / "home" / "taught" / game / "examples").glob("*.png")
    try:
        board = puzzlepilot.parse(picture, game=game)
    except puzzlepilot.NoBoardError:
        return False
    truth = puzzlepilot.parse(picture.with_suffix(".json"))
    return board.labels() == truth.labels() and not board.unsure


@pytest.mark.parametrize("game", GAMES)
def test_a_taught_model_still_corrects_the_reader(game, home):
    assert not reads_its_lesson(game)
    restore(home)
    assert reads_its_lesson(game)


@pytest.mark.parametrize("game", GAMES)
def test_a_taught_model_is_built_again_from_its_lessons(game, home, cli):
    restore(home)
    (home / "taught" / game / "model.npz").unlink()
    assert cli("train", game).status == 0
    assert reads_its_lesson(game)


def test_rejected_words_stay_rejected(home):
    def best():
        return [move["word"] for move in puzzlepilot.solve(RACK, words="packaged").moves]

    assert best()[:3] == ["MISADVENTURE", "SEDIMENTARY", "ADVISEMENT"]
    restore(home)
    assert best()[0] == "ADVISEMENT"


def test_stored_games_are_counted_and_not_played_again(tmp_path):
    journal = Path(shutil.copy(STORED / "results" / "games.jsonl", tmp_path))
    before = journal.read_bytes()
    results = puzzlepilot.evaluate(
        "minesweeper", ["simple", "best"], games=40, board="beginner", workers=1, output=tmp_path
    )
    assert {result.agent: result.wins for result in results} == {"simple": 26, "best": 38}
    assert journal.read_bytes() == before


@pytest.mark.parametrize(("game", "answers"), [("minesweeper", 37), ("slide", 25)])
def test_a_recording_replays_alike(game, answers, cli, extension):
    outcome = cli("play", "--replay", STORED / "recordings" / game, "--json")
    assert outcome.lines == [{"alike": answers, "difference": None}]
