from collections import Counter
from random import Random

import pytest

from puzzlepilot import BoardError
from puzzlepilot.games.bookworm import Settings, formats
from puzzlepilot.games.bookworm.rules import refill
from puzzlepilot.games.bookworm.rules.board import EMPTY, RAINBOW, VOWELS, Tile
from puzzlepilot.games.bookworm.rules.damage import Scoring, earned_gem
from puzzlepilot.games.bookworm.rules.treasures import scoring_with
from puzzlepilot.games.bookworm.solve import scoring_of


def spelt(word, **kinds):
    return [Tile(letter, kinds.get(letter, "normal")) for letter in word]


def test_damage_rounds_the_weight_half_up_and_the_gem_rounds_it_up():
    assert Scoring().damage(spelt("JUMPING")) == 2.75
    assert earned_gem(8.25) == "sapphire"
    assert scoring_with(["parrot"]).damage(spelt("ADVENTURES")) == 6.75
    assert earned_gem(11.5) == "diamond"
    assert earned_gem(5) is None
    assert earned_gem(3, wasted=5.25) == "garnet"


@pytest.mark.parametrize(
    ("settings", "kinds", "classes", "damage"),
    [
        ({}, {}, (), 1.5),
        ({}, {"S": "amethyst"}, (), 1.75),
        ({}, {"S": "ruby", "T": "diamond"}, (), 3.75),
        ({}, {"S": "plague", "T": "smashed"}, (), 0.75),
        ({"attack_bonus": 49}, {}, (), 2),
        ({"power_up": True}, {}, (), 1.75),
        ({"power_up": True, "power_up_factor": 2}, {}, (), 3),
        ({"armour": 0.5}, {}, (), 1),
        ({"armour": 9}, {}, (), 0),
        ({"min_length": 7}, {}, (), 0),
        ({"treasures": ("scimitar",)}, {"S": "amethyst"}, (), 2),
        ({"treasures": ("hand", "hammer")}, {}, ("metals",), 3.25),
        ({"treasures": ("hand",), "weakness": (("metals", 2),)}, {}, ("metals",), 6.5),
        ({"treasures": ("tome",)}, {}, ("metals",), 1.5),
    ],
)
def test_each_bonus(settings, kinds, classes, damage):
    assert scoring_of(Settings(**settings)).damage(spelt("STRAIN", **kinds), classes) == damage


def test_dealing_keeps_the_caps():
    random = Random(0)
    for _ in range(200):
        letters = Counter(tile.letter for tile in refill.new_tiles(random))
        assert all(count <= refill.MAX_COPIES[letter] for letter, count in letters.items())
        assert 7 <= sum(letters[vowel] for vowel in VOWELS) <= 9


def test_columns_fall_and_the_gem_is_a_new_tile():
    tiles = spelt("ABCDEFGHIJKLMNOP")
    after = refill.refilled(Random(0), tiles, [8, 12, 3], "ruby")
    assert [after[8], after[12], after[7]] == spelt("AEH")
    assert [n for n, tile in enumerate(after) if tile.kind == "ruby"] in ([0], [3], [4])


def test_editing_keeps_letter_and_kind_together():
    board = formats.from_text("abcdefghijklmnop")
    assert board.edited((0, 0), "A empty").tiles[0] == EMPTY
    assert board.edited((0, 0), "? normal").tiles[0] == RAINBOW
    assert board.edited((0, 0), "A rainbow").edited((0, 0), "E rainbow").tiles[0] == Tile("E")
    with pytest.raises(BoardError, match="no tile at"):
        board.edited((4, 0), "A normal")
