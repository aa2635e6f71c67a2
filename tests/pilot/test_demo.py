"""`demo` plays every game through the loop, and saves a film of it."""

from PIL import Image

from puzzlepilot._registry import games


def test_each_game_is_played_and_filmed(cli, tmp_path):
    outcome = cli("demo", "--json", "-o", tmp_path)
    assert outcome.status == 0, outcome.err
    assert [line["game"] for line in outcome.lines] == [game.name for game in games()]
    for line in outcome.lines:
        assert line["play"]["result"] != "stopped"
        with Image.open(tmp_path / f"{line['game']}_play.gif") as film:
            assert film.n_frames >= line["play"]["moves"] > 0
