import pytest

from msa_core.data import NamedBytes, ReadOptions
from msa_core.data.table import open_table
from msa_core.errors import MsaError
from tests.data.files import as_csv, as_xlsx, cells, read

POSTS = ["The lid sticks", "Boils very fast"]


@pytest.fixture(params=["csv", "xlsx"])
def read_rows(request):
    if request.param == "csv":
        return lambda rows: read(as_csv(rows))
    return lambda rows: read(as_xlsx(Posts=rows), "posts.xlsx")


def test_qualtrics_extra_headers_are_not_posts(read_rows):
    table = read_rows(
        [
            ["StartDate", "ResponseId", "Q1"],
            ["Start Date", "Response ID", "What would you change about it?"],
            ['{"ImportId":"startDate"}', '{"ImportId":"_recordId"}', '{"ImportId":"QID1_TEXT"}'],
            *(["2025-06-14 09:30:00", f"R_{n}", post] for n, post in enumerate(POSTS)),
        ]
    )
    assert (cells(table), table.columns["time"]) == (POSTS, "StartDate")
    assert sum("describes the columns" in note for note in table.notes) == 2


@pytest.mark.parametrize(
    "second",
    [
        ["(free text)", "(count)", ""],
        ["string", "integer", "yyyy-mm-dd"],
        ["", "件", ""],
        ["", "-", ""],
        ["-", "thousands", "-"],
        ["free text", "thousands", "ISO 8601"],
        ["What would you change?", "", "Date"],
        ["内容", "点赞", "日期"],
        ["Open-Ended Response", "Response", ""],
        ["What people wrote", "count", "UTC"],
    ],
)
def test_a_row_of_units_is_not_a_post(read_rows, second):
    table = read_rows([["text", "likes", "date"], second, *([post, 3, "2025-06-14"] for post in POSTS)])
    assert cells(table) == POSTS
    assert ["describes the columns" in note for note in table.notes] == [True]


@pytest.mark.parametrize(
    "first", [["(sigh)", 4, ""], ["(sigh)", "", ""], ["Great", "many", "soon"], ["text", 2, "2025-06-14"]]
)
def test_an_odd_first_post_stays(read_rows, first):
    table = read_rows([["text", "likes", "date"], first, *([post, 3, "2025-06-14"] for post in POSTS)])
    assert cells(table) == [first[0], *POSTS]


@pytest.mark.parametrize(
    "last", [[["Total", 7]], [["合計", 7]], [["GRAND TOTAL:", 7]], [["Total", 7], ["Average", 3.5]]]
)
def test_totals_that_add_up_are_left_out(read_rows, last):
    table = read_rows([["text", "likes"], [POSTS[0], 3], [POSTS[1], 4], *last])
    assert cells(table) == POSTS
    assert len(table.notes) == 1 and "of totals" in table.notes[0]


def test_subtotals_and_a_count_of_posts_are_left_out(read_rows):
    section = [[POSTS[0], 3], [POSTS[1], 4], ["Subtotal", 7]]
    assert cells(read_rows([["text", "likes"], *section, *section, ["Total", 14]])) == POSTS * 2
    assert cells(read_rows([["No.", "text"], *enumerate(POSTS), ["Total", "2 posts"]])) == POSTS


@pytest.mark.parametrize(
    "rows",
    [
        [["text", "likes"], ["a", 3], ["b", 4], ["Total", 2]],
        [["text", "likes"], ["a", 3], ["Total", 3], ["b", 4]],
        [["text", "id"], ["a", 1], ["b", 2], ["Total", 3]],
        [["text", "stars"], ["a", 1], ["b", 2], ["Total", 3]],
        [["text", "stars"], ["a", 2], ["b", 4], ["Average", 3]],
        [["text", "likes", "brand"], ["a", 3, "X"], ["b", 4, "X"], ["Total", 7, "X"]],
        [["brand", "text"], ["Shell", "a"], ["Total", "b"]],
        [["text"], ["a"], ["text"], ["Total"]],
    ],
)
def test_a_post_that_says_total_stays(read_rows, rows):
    assert cells(read_rows(rows)) == [row[rows[0].index("text")] for row in rows[1:]]


@pytest.mark.parametrize("size", [1, 2, 700, 1500, 1501])
def test_where_a_chunk_ends_changes_nothing(size):
    count = 1500 if size > 2 else 4
    content = "text,likes\n" + "fine,2\n" * count + f"Total,{2 * count}\n"
    with open_table(NamedBytes("posts.csv", content.encode()), ReadOptions()) as table:
        assert [text for chunk in table.chunks(size) for text in chunk[0]] == ["fine"] * count


def test_a_repeated_header_is_left_out(read_rows):
    table = read_rows([["id", "text"], [1, POSTS[0]], ["ID", "Text"], [2, POSTS[1]]])
    assert (cells(table), table.notes) == (POSTS, ("Left out the row of repeated headings.",))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "part", ["id,text\n1,{}\n", '"text","id"\n"{}","1"\n', "text\n{}\n", '"text"\n"{}"\n']
)
def test_joined_files_with_a_byte_order_mark_each(part, encoding):
    table = read(b"".join(part.format(post).encode(encoding) for post in POSTS))
    assert (cells(table), table.notes) == (POSTS, ("Left out the row of repeated headings.",))


def test_joined_files_whose_columns_differ_in_order_are_refused():
    with pytest.raises(MsaError, match="different orders"):
        read("id,text\n1,a\ntext,id\nb,2\n")


@pytest.mark.parametrize("label", ["Total (2 posts)", "Gesamtergebnis", "합계"])
def test_a_total_may_have_a_remark_or_another_language(read_rows, label):
    assert cells(read_rows([["text", "likes"], [POSTS[0], 3], [POSTS[1], 4], [label, 7]])) == POSTS


def test_a_row_of_types_is_not_a_post(read_rows):
    rows = [["text", "likes"], ["varchar(280)", "int64"], [POSTS[0], 3], [POSTS[1], 4]]
    assert cells(read_rows(rows)) == POSTS


@pytest.mark.parametrize(
    "rows",
    [
        [["text", "wave"], [POSTS[0], 2], [POSTS[1], 2], ["Average", 2]],
        [["body", "author"], ["[removed]", "[deleted]"], [POSTS[0], "mo"]],
        [["text", "age", "pay", "cars"], ["Too loud", *["withheld"] * 3], [POSTS[0], 31, 900, 1]],
        [["text", "age", "pay", "cars"], ["It is too loud.", "old", "low", "few"], [POSTS[0], 31, 900, 1]],
    ],
)
def test_a_post_that_only_resembles_a_total_or_units_stays(read_rows, rows):
    assert cells(read_rows(rows)) == [row[0] for row in rows[1:]]


@pytest.mark.parametrize("header", ["\ufefftext,likes,lang", "TEXT,LIKES,LANG", "text,likes"])
def test_files_joined_by_windows_have_only_the_note_of_their_header(header):
    table = read(f"text,likes,lang\r\n{POSTS[0]},3,en\r\n{header}\r\n{POSTS[1]},4,en\r\n\x1a")
    assert (cells(table), table.notes) == (POSTS, ("Left out the row of repeated headings.",))


def test_a_joined_table_with_more_columns_does_not_hide_the_first():
    with pytest.raises(MsaError, match=r"Line 3 .* 3 cells"):
        read(f"text,likes\n{POSTS[0]},3\ntext,likes,lang\n{POSTS[1]},4,en\n")


def test_a_joined_table_that_lacks_a_middle_column_is_refused():
    with pytest.raises(MsaError, match="joins tables"):
        read(f"text,likes,lang\n{POSTS[0]},3,en\ntext,lang\n{POSTS[1]},en\n")
