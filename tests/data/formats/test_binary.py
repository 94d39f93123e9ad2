import bz2
import datetime as dt
import io

import pandas as pd
import pytest
import xlsxwriter

from msa_core.errors import MsaError
from tests.data.files import as_xlsx, cells, read


def test_a_workbook_keeps_text_numbers_and_dates_below_its_title():
    rows = [
        ["June mentions"],
        [],
        ["ID", "Date", "Text"],
        ["007", dt.datetime(2025, 6, 14, 9, 30), "=)"],
        [],
        [12, dt.datetime(2025, 6, 15), 233],
    ]
    table = read(as_xlsx(Posts=rows), "posts.xlsx")
    assert (cells(table, "id"), cells(table)) == (["007", "12"], ["=)", "233"])
    assert cells(table, "time") == [pd.Timestamp("2025-06-14 09:30"), pd.Timestamp("2025-06-15")]


def test_the_sheet_of_posts_is_found_and_another_can_be_named():
    book = as_xlsx(Cover=[["Made for Acme"]], May=[["text"], ["a"], ["b"]], June=[["text"], ["c"]])
    table = read(book, "posts.xlsx")
    assert cells(table) == ["a", "b"]
    assert "Read the sheet 'May', not 'Cover', 'June'" in table.notes[0]
    assert cells(read(book, "posts.xlsx", sheet="june")) == ["c"]
    with pytest.raises(MsaError, match="no sheet 'July'"):
        read(book, "posts.xlsx", sheet="July")


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {
            "id": pd.array([1800000000000000321, None], "Int64"),
            "text": ["NA", None],
            "lang": pd.Categorical(["en", "ja"]),
            "created_at": pd.to_datetime(["2025-06-14 09:30", None]).tz_localize("Asia/Tokyo"),
            "tags": [["a"], []],
        },
        index=[5, 3],
    )
    table = read(frame.to_parquet(), "posts.parquet")
    assert (cells(table, "id"), cells(table)) == (["1800000000000000321", None], ["NA", ""])
    assert cells(table, "time") == [pd.Timestamp("2025-06-14 00:30Z"), None]
    assert list(table.original) == list(frame)
    assert table.original["id"][0] == 1800000000000000321


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (as_xlsx(Posts=[["text"], ["a"]])[:900], "posts.xlsx", "damaged"),
        (pd.DataFrame({"text": ["a"]}).to_parquet()[:-9], "posts.parquet", "damaged"),
        (b"text\na\n", "posts.xlsx", "not really a .xlsx"),
        (b"\xd0\xcf\x11\xe0" + bytes(40), "posts.xls", "Save it as .xlsx"),
        (b"%PDF-1.7 ", "posts.csv", "not a file of posts"),
        (as_xlsx(Posts=[]), "posts.xlsx", "is empty"),
    ],
    ids=["cut workbook", "cut parquet", "misnamed", "old Excel", "PDF", "blank workbook"],
)
def test_a_file_that_cannot_be_read_says_why(content, name, message):
    with pytest.raises(MsaError, match=message):
        read(content, name)


def workbook(fill):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        fill(book)
    return read(content.getvalue(), "posts.xlsx")


def test_a_hidden_sheet_is_read_only_if_no_other_has_posts():
    def fill(book, visible):
        book.add_worksheet("Answers").write_column(0, 0, visible)
        old = book.add_worksheet("Old")
        old.write_column(0, 0, ["text", "a", "b", "c"])
        old.hide()

    posts = ["The lid sticks", "Boils very fast"]
    assert cells(workbook(lambda book: fill(book, ["Q1", *posts]))) == posts
    assert "hidden sheet 'Old'" in workbook(lambda book: fill(book, ["Made for Acme"])).notes[0]


@pytest.mark.parametrize(("title", "lines"), [("Notes", 30), ("説明", 30), ("Sheet2", 1)])
def test_a_sheet_of_notes_does_not_beat_the_posts(title, lines):
    notes = [["Date", "Author", "Comment"], *[["2025-06-14", "Mo", "Checked the rows again"]] * lines]
    posts = [f"The lid sticks on day {n}" for n in range(5)]
    book = as_xlsx(**{title: notes, "Data": [["n", "Q1"], *enumerate(posts)]})
    assert cells(read(book, "posts.xlsx")) == posts


def test_a_merged_topic_reaches_each_of_its_rows_but_a_merged_count_does_not():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row("B3", ["topic", "text", "likes"])
        sheet.write_column("C4", "abcd")
        sheet.merge_range("B4:B6", "Kettle")
        sheet.merge_range("D4:D5", 8)

    table = workbook(fill)
    assert cells(table, "topic") == ["Kettle", "Kettle", "Kettle", None]
    assert cells(table, "engagement") == [8, None, None, None]
    assert "merged" in table.notes[0]


@pytest.mark.parametrize("column", ["id", "reply_to"])
def test_a_number_too_long_for_excel_is_noted_once(column):
    rows = [["text", column], ["a", 1800000000000000321], ["b", 1800000000000000999]]
    notes = read(as_xlsx(Posts=rows), "posts.xlsx").notes
    assert len(notes) == 1 and f"rounded the ids in column '{column}'" in notes[0]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("<html><body><table><tr><td>text</td></tr></table>", "posts.xls", "HTML"),
        ("<table border=1>\n<tr><td>遅い</td></tr></table>".encode("utf-16"), "posts.csv", "HTML"),
        ('<?xml version="1.0"?><Workbook/>', "posts.xls", "XML"),
        ("<!DOCTYPE html>\n<title>Sign in</title>", "posts.jsonl", "HTML"),
        (bz2.compress(b"text\nfine\n"), "posts.csv.bz2", "bz2"),
        (b"SQLite format 3\0" + bytes(40), "posts.db", "SQLite"),
        (bytes(range(32)) * 20, "posts.dat", "binary data"),
    ],
    ids=["HTML", "HTML in UTF-16", "XML", "login page", "bzip2", "SQLite", "other bytes"],
)
def test_other_formats_are_refused_by_name(content, name, message):
    with pytest.raises(MsaError, match=message):
        read(content, name)


def test_text_that_only_resembles_them_is_read():
    assert cells(read("<table> is broken again\n<3 you\n", "posts.txt")) == [
        "<table> is broken again",
        "<3 you",
    ]
    assert cells(read("id\ttext\n1\tfine\n", "posts.xls")) == ["fine"]


def test_a_long_parquet_file_is_copied_exactly_and_loses_its_total():
    count = 10_050
    frame = pd.DataFrame({"text": ["fine"] * count + ["Total"], "likes": [2] * count + [2 * count]})
    frame["seen"] = pd.to_datetime([*range(count), None], unit="ns")
    table = read(frame.to_parquet(), "posts.parquet", time_column="")
    assert table.original["seen"].equals(frame["seen"][:count]) and "totals" in table.notes[0]
