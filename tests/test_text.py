import pytest

import puzzlepilot
from puzzlepilot._text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*ENCODINGS, "cp1252"])
@pytest.mark.parametrize(
    "text", ["P - G", "??1\n?21\n", "1\xa02\xa0?\n", "·····\n·1·2·\n", "café\nnaïve\n"]
)
def test_short_texts_are_not_taken_for_another_script(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_grids_of_symbols(encoding):
    text = "■·11\n■■■·\n1■1■\n💣🚩1■\n"
    assert decode(text.encode(encoding)) == text


def test_what_fits_no_encoding_is_replaced():
    assert decode(b"ab\x81\ncd") == "ab\ufffd\ncd"
    assert "\0" in decode(bytes(range(256)))


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_bad_byte_costs_utf_8_only_that_character(mark):
    assert decode(mark + "■·1 caf".encode() + b"\xe9") == "■·1 café"


@pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_utf_16_that_is_cut_at_an_odd_byte(order, mark):
    assert decode(f"{mark}cat\ndog\n".encode(order)[:-1]) == "cat\ndog\ufffd"


@pytest.mark.parametrize("title", ["マインスイーパ", "初級ゲーム"])
def test_a_position_under_a_shift_jis_title(title):
    rows = b"1##\n1##\n###\n"
    assert puzzlepilot.parse(f"{title}\n".encode("shift_jis") + rows) == puzzlepilot.parse(rows)
