import json

import pytest

import puzzlepilot
from puzzlepilot import BoardError, MinesweeperBoard
from puzzlepilot.games.minesweeper.formats import from_text, to_text

BOARD = MinesweeperBoard(["##10", "F#10", "2210"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "mines: 2\n##10\nF#10\n2210",
        "My game, 2 mines\n\n# # 1 .\nf # 1 .\n2 2 1 .\n",
        "4x3x2\nHH10\nFH10\n2210\n",
        "4x3/2\n#,#,1,0\nF,#,1,0\n2,2,1,0\n",
        'mines,2,,\n"#";"#";"1";"0"\n"F";"#";"1";"0"\n"2";"2";"1";"0"\n',
        ",2 mines,,,,\n,#,#,1,0,\n,F,#,1,0,\n,2,2,1,0,\n,,,,,\n",
        "mines\t2\n#\t#\t1\t0\nF\t#\t1\t0\n2\t2\t1\t0\n",
        'mines: 2\n"#,#,1,0"\n"F,#,1,0"\n"2,2,1,0"\n',
        'mines: 2\n[["#", "#", 1, 0],\n ["F", "#", 1, 0],\n [2, 2, 1, 0]]',
        "mines,2\n#,#,1.0,0.0\nF,#,1.0,0.0\n2,2,1.0,0.0\n",
        "4x3\n##10\nF#10\n2210\ntotal: 2",
        "Game\n##10\nF#10\n2210\n2 bombs",
        f"Mines = 2\n{BOARD}",
    ],
)
def test_typed_grids(text):
    assert from_text(text) == BOARD


def test_a_dot_outside_a_table_is_an_open_cell():
    assert from_text("1.0\n1.0").rows == ("100", "100")


@pytest.mark.parametrize("suffix", ["", ".mine"])
def test_what_is_written_reads_back(suffix):
    assert from_text(to_text(BOARD, suffix)) == BOARD


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("##10\n#10", "line 2: row 1 has 3 cells"),
        ("##10\n#9#1", "line 2: cell"),
        ("5x3x2\nHH10\nFH10\n2210", "the header says"),
        ("mines: 2\nmines: 3\n##1", "two mine totals"),
        ("ooo\n121\n###", "line 1: cell"),
        ("###\n121\nbb#", "line 3: cell"),
        ("#,1,\n,1,#", "line 1: column 2 is empty"),
        ("1\t1\t#\n\t1\t#", "line 2: column 0 is empty"),
        ("#,#,NaN,0\nF,#,1,0\n2,2,1,0", "line 1: cell"),
        ("mines: -2\n##1", "whole number"),
    ],
)
def test_mistakes_are_named(text, words):
    with pytest.raises(BoardError, match=words):
        from_text(text)


def test_a_mine_file_needs_the_total():
    with pytest.raises(BoardError, match="needs the mine total"):
        to_text(MinesweeperBoard(["#1"]), ".mine")


def test_parse_writes_a_mine_file(cli, tmp_path):
    source = tmp_path / "board.json"
    source.write_text(json.dumps(BOARD.to_dict()))
    assert cli("parse", source, "-o", tmp_path / "out.mine").status == 0
    assert (tmp_path / "out.mine").read_text() == "4x3x2\nHH10\nFH10\n2210\n"


def test_the_corpus_link_and_file_are_read(corpus):
    folder = corpus / "minesweeper" / "formats"
    expected = json.loads((folder / "expected.json").read_text())
    for name in ("analysis-url.txt", "expert.mine"):
        assert list(puzzlepilot.solve(folder / name).board.rows) == expected[name]["rows"]


def test_a_link():
    # 3x2 with one mine: a covered cell, two 1s, a covered cell, two more 1s.
    assert from_text("?board=3x2x1&analysis=adacaaabSmSm").rows == ("#11", "#11")
    assert puzzlepilot.parse("example.org/?analysis=adacaaabSmSm").rows == ("#11", "#11")
    with pytest.raises(BoardError, match="cut short"):
        from_text("?board=3x2x1&analysis=adacaaabSm")
