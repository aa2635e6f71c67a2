import os

import pytest

from puzzlepilot import OutputError, SetupError
from puzzlepilot._extras import require
from puzzlepilot._files import refuse_to_overwrite, replacing, write_text


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "board.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name == "nt", reason="links and modes differ on Windows")
def test_a_link_and_a_mode_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    with pytest.raises(OutputError, match="is an input"):
        refuse_to_overwrite(link, [real])
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode % 512) == (True, "new", 0o600)


def test_a_place_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    for path in (tmp_path, tmp_path / "file" / "below"):
        with pytest.raises(OutputError, match="cannot write"):
            write_text(path, "text")


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(SetupError, match="the 'plots' extra: run pip install no_such_module"):
        require("plots", "a report", "json", "no_such_module")
