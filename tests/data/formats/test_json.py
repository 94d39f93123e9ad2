import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from msa_core.data.formats import json_values
from msa_core.errors import MsaError
from tests.data.files import cells, read

POSTS = [{"id": 1800000000000000321, "text": "NA"}, {"id": 2, "text": "太慢了"}]
SHAPES = {
    "array": json.dumps(POSTS, indent=2),
    "lines": "\n\n".join(map(json.dumps, POSTS)),
    "wrapped": json.dumps({"meta": {"page": 1}, "results": POSTS}),
    "lists by column": json.dumps(pd.DataFrame(POSTS).to_dict("list")),
    **{
        f"pandas {orient}": pd.DataFrame(POSTS).to_json(orient=orient)
        for orient in ("columns", "index", "split", "table")
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_usual_shape_gives_the_same_posts(shape):
    table = read(SHAPES[shape], "posts.json")
    assert (cells(table, "id"), cells(table)) == (["1800000000000000321", "2"], ["NA", "太慢了"])


def test_a_long_id_beside_a_gap_is_not_rounded():
    table = read('{"id": 1800000000000000321, "text": "a"}\n{"text": "b", "user": {"name": "Mo"}}', "p.jsonl")
    assert table.original["id"][0] == 1800000000000000321
    assert cells(table, "author") == [None, "Mo"]


def test_half_an_emoji_anywhere_is_replaced():
    table = read(r'{"text": "cut \ud83d", "tags": ["\ud83d"], "\ud83d": 1}', "posts.json")
    assert table.original.to_dict("records") == [{"text": "cut ?", "tags": '["?"]', "?": 1}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"text": "a"},\n{"text": oops}]', "not valid JSON at line 2"),
        ('{"text": oops}\n{"text": oops}\n', "not valid JSON at line 1"),
        ('[{"text": "a"},', "stops in the middle"),
        ("[]", "holds no posts"),
        ('[["a", 1]]', "lists with no field names"),
    ],
)
def test_bad_json_names_its_fault(content, message):
    with pytest.raises(MsaError, match=message):
        read(content, "posts.json")


@given(st.lists(st.text(max_size=20), min_size=1, max_size=6), st.integers(1, 40), st.booleans())
def test_where_a_block_ends_changes_nothing(posts, block, as_array):
    records = [{"n": -1.5e10, "text": post, "seen": True} for post in posts]
    content = json.dumps(records) if as_array else "\n".join(map(json.dumps, records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_BLOCK", block)
        assert cells(read(content, "posts.json")) == posts


@pytest.mark.parametrize("name", ["posts.jsonl", "posts.json"])
@pytest.mark.parametrize(
    "broken",
    [
        b'{"text": oops}',
        b'{"text": "cut',
        b'{"text":',
        b'{"text": "\xe5\xa4',
        b"[INFO] 200 OK",
        b"429 Too Many",
    ],
)
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_broken_line_is_skipped_with_a_note(name, broken, line):
    lines = [json.dumps(post, ensure_ascii=False).encode() for post in POSTS]
    lines.insert(line - 1, broken)
    table = read(b"\n".join(lines), name, encoding="utf-8")
    assert cells(table) == ["NA", "太慢了"]
    assert table.notes == (f"Skipped line {line}, which is not valid JSON.",)


def test_joined_files_with_a_byte_order_mark_each():
    table = read(b"".join((json.dumps(post) + "\n").encode("utf-8-sig") for post in POSTS), "posts.jsonl")
    assert (cells(table), table.notes) == (["NA", "太慢了"], ())
