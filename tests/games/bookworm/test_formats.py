import pytest

import puzzlepilot
from puzzlepilot.games.bookworm import formats
from puzzlepilot.games.bookworm.rules.board import EMPTY, KINDS, RAINBOW, BookwormBoard, Tile
from training.corpus import label, screens

PLAIN = tuple(map(Tile, ["QU", *"IZERSTANDLOMEPA"]))


@pytest.mark.parametrize(
    "text",
    [
        "qizerstandlomepa",
        "QUIZERSTANDLOMEPA\n",
        "Qu I Z E\nR S T A\nN D L O\nM E P A",
        "q,i,z,e\nr,s,t,a\n\nn,d,l,o\nm,e,p,a  # the last row",
        "My rack today\nqize\nrsta\nndlo\nmepa",
        "qize rsta ndlo mepa",
        "Quize-rsta-ndlo-mepa",
        "q-i-z-e-r-s-t-a-n-d-l-o-m-e-p-a",
        "Rack: qizerstandlomepa",
        "Tiles:\nqize\nrsta\nndlo\nmepa\n- hearts: 3",
    ],
)
def test_typed_racks(text):
    assert puzzlepilot.parse(text.encode()).tiles == PLAIN


def test_a_q_and_a_u_are_two_tiles_if_that_makes_sixteen():
    assert formats.from_text("quzerstandlomepa").tiles[:2] == (Tile("QU"), Tile("U"))


def test_dashes_are_gaps_where_they_separate_no_rows():
    assert formats.from_text("qize-sta-dlo-epa").tiles[4::4] == (EMPTY,) * 3


def test_a_kind_may_stand_in_brackets():
    tiles = formats.from_text("qi(ruby)ze rsta ndlo mep a (Locked)").tiles
    assert (tiles[1], tiles[15]) == (Tile("I", "ruby"), Tile("A", "locked"))


def test_facts_may_share_the_racks_line():
    board = puzzlepilot.parse(b"qizerstandlomepa enemy: 3,5, potions: health, purify; hearts=2")
    assert board == BookwormBoard(PLAIN, 3.5, 2, ("health", "purify"))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("qizerstandlomep\nqizerstandlomepa", "line 1: a rack has 16 tiles, not 15"),
        ("enemy hearts: 3\nqizerstandlomepa", "line 1: there are no tiles here"),
        ("qizerstandlomepa\nenemy hearts: 3", "line 2: there are no tiles here"),
        ("qizerstandlomepa\nqizerstandlomep7", "line 2: 'qizerstandlomep7' is not a tile"),
    ],
)
def test_no_line_of_a_list_of_racks_is_lost_in_silence(cli, text, error):
    outcome = cli("solve", "-", stdin=text)
    assert outcome.status == 2 and error in outcome.err


def test_every_kind_and_fact_survives_text_and_json():
    lettered = [Tile("E", kind) for kind in KINDS if kind not in ("normal", "rainbow", "empty")]
    board = BookwormBoard((*lettered, RAINBOW, EMPTY), 12.25, 3, ("purify", "health"), True)
    assert formats.from_text(formats.to_text(board)) == board
    assert formats.from_dict(board.to_dict()) == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("abcdefghijklmno", "16 tiles, not 15"),
        ("abcd\nefgh\nijkl\nmnop\n\n" * 2, "this is 2 racks"),
        ("abcdefghijklmno7", "is not a tile"),
        ("abcdefghijklmno p:rubby", "did you mean 'ruby'"),
        ("abcdefghijklmno p:rainbow", "rainbow tile's letter"),
        ("abcdefghijklmnop\nhearts: many", "hearts must be a number"),
        ("abcdefghijklmnop\npotions: helth", "did you mean 'health'"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(puzzlepilot.BoardError, match=message):
        formats.from_text(text)


def test_the_corpus_labels_are_board_files(corpus):
    for screen in screens("bookworm"):
        board = puzzlepilot.parse(screen.with_suffix(".json"))
        assert board.to_dict()["tiles"] == label(screen)["tiles"]
