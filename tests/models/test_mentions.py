"""Where a post names a target."""

import pytest

from msa_core.errors import MsaError
from msa_core.models.mentions import MAX_MENTIONS, Target, as_targets


@pytest.mark.parametrize(
    ("target", "text", "found"),
    [
        ("Norvo", "NORVO beats norvo's old self", ["NORVO", "norvo"]),
        ("art", "a smart party", []),
        ("united", "reunited at last", []),
        ("united", "@UnitedAir #unitedfail", ["United", "united"]),
        ("bag", "two bags, no baggage", ["bag"]),
        ("it", "its case", []),
        ("Norvo", "see https://norvo.example/norvo", []),
        ("battery life", "Battery  life is short", ["Battery  life"]),
        ("C++", "c++ (not c)", ["c++"]),
        ("Norvo", "新しいＮｏｒｖｏが好き", ["Ｎｏｒｖｏ"]),
        ("カメラ", "ﾊﾞｸﾞとｶﾒﾗ", ["ｶﾒﾗ"]),
        ("电池", "這個電池很差", ["電池"]),
        ("Norvo=ノルボ、诺沃", "ノルボと诺沃", ["ノルボ", "诺沃"]),
        ("Norvo=Norvo Air", "Norvo Air is late", ["Norvo Air"]),
        ("café", "İİ the CAFÉ \ud800", ["CAFÉ"]),
        ("x", "x " * 50, ["x"] * MAX_MENTIONS),
    ],
)
def test_a_name_is_found_as_people_write_it(target, text, found):
    assert [text[start:end] for start, end in Target.parse(target).spans(text)] == found


def test_targets_of_one_name_are_joined():
    assert as_targets(["a=b", Target("a", ["c"]), "d"]) == (Target("a", ("b", "c")), Target("d"))


def test_a_target_needs_a_name():
    with pytest.raises(MsaError, match="NAME=WORD"):
        Target.parse("=bag")
