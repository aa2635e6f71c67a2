"""A run on disk, its replay, and the film of a simulated game."""

import pytest
from PIL import Image

from puzzlepilot.desktop.simulated import SimulatedDesktop
from puzzlepilot.pilot.records import PlayOptions
from puzzlepilot.pilot.session import find_and_play
from puzzlepilot.pilot.simulation import play_simulated
from tests.support import lamps

pytestmark = pytest.mark.usefixtures("only_lamps")


def record(folder):
    find_and_play(SimulatedDesktop(lamps.LampTable()), PlayOptions(games=2, record=folder), bool)
    return folder


def test_a_recording_replays(cli, tmp_path):
    outcome = cli("play", "--replay", record(tmp_path), "--json")
    assert outcome.status == 0
    assert outcome.lines[0]["difference"] is None and outcome.lines[0]["alike"] > 16


def test_a_replay_finds_where_the_player_now_differs(cli, tmp_path):
    record(tmp_path)
    (tmp_path / "00002.png").write_bytes((tmp_path / "00001.png").read_bytes())
    outcome = cli("play", "--replay", tmp_path)
    assert outcome.status == 1 and "at 00002.png: 'done' was True and is now False" in outcome.out


def test_an_earlier_recording_is_kept(tmp_path):
    first = (record(tmp_path) / "run.jsonl").read_text()
    record(tmp_path)
    assert (tmp_path / "run.jsonl").read_text() == first
    assert (tmp_path / "run-2" / "run.jsonl").read_text() == first


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: "", "does not begin as a recording"),
        (lambda text: text + "[1]", "not a JSON object"),
        (lambda text: text + '{"see": "../00001.png"}', "not part of a recording"),
        (lambda text: text + '{"see": "99999.png"}', "99999.png"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade"),
        (lambda text: text.replace('"lamps"', "[]"), "game"),
    ],
)
def test_a_damaged_recording_is_named(cli, tmp_path, spoil, words):
    log = record(tmp_path) / "run.jsonl"
    log.write_text(spoil(log.read_text()))
    outcome = cli("play", "--replay", tmp_path)
    assert outcome.status == 2 and words in outcome.err and "a fault in" not in outcome.err


def test_a_simulated_game_is_filmed_from_first_to_last(tmp_path):
    play_simulated(lamps.GAME).save(tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames > lamps.COUNT
        assert film.convert("RGB").getpixel((320, 25)) == lamps.LIT
        film.seek(film.n_frames - 1)
        assert film.convert("RGB").getpixel((320, 25)) == lamps.DARK
