import gzip
import io
import json

import pandas as pd
import pytest
import xlsxwriter

from msa_core.data import limits
from msa_core.errors import MsaError
from tests.data.files import as_xlsx, as_zip, read

LONG = b"text\n" + b"again and again\n" * 50_000


def refused(content, name, what):
    with pytest.raises(MsaError, match=f"over a limit: it has .*{what}"):
        read(content, name)


def test_real_use_is_within_the_limits():
    limits.check_loaded("posts.csv", rows=2_000_000, columns=150)
    limits.check_size("posts.csv.gz", unpacked=3 * 2**30, packed=200 * 2**20)


def test_size_is_checked_before_any_row_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    refused(LONG, "posts.csv", "a size")
    refused(gzip.compress(LONG), "posts.csv.gz", "a size")


def test_a_file_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 10_000)
    refused(gzip.compress(LONG), "posts.csv.gz", "unpacked size")
    refused(as_zip({"posts.csv": LONG}), "posts.zip", "unpacked size")
    refused(as_zip({"xl/workbook.xml": LONG}), "posts.xlsx", "unpacked size")
    refused(
        pd.DataFrame({"text": [LONG.decode()]}).to_parquet(compression="zstd"), "p.parquet", "unpacked size"
    )


def test_too_many_rows_or_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LOADED_ROWS", 3)
    monkeypatch.setattr(limits, "MAX_LOADED_CELLS", 6)
    assert len(read("id,text\n1,a\n2,b\n3,c\n").posts) == 3
    refused("text\na\nb\nc\nd\n", "posts.csv", "3 rows")
    refused(as_xlsx(A=[["text"], *"abcd"]), "posts.xlsx", "3 rows")
    refused("id,text,n\n1,a,1\n2,b,1\n3,c,1\n", "posts.csv", "6 cells")


@pytest.mark.parametrize("depth", [70, 100_000])
def test_deep_json_is_refused(depth):
    refused('{"text": "a", "x": ' + "[" * depth + "]" * depth + "}", "posts.json", "nested")
    refused('{"x": ' * depth + "1" + "}" * depth, "posts.json", "nested")


def test_too_many_columns_are_refused():
    names = ["text", *(f"c{n}" for n in range(limits.MAX_COLUMNS))]
    refused(",".join(names) + "\n", "posts.csv", "columns")
    refused(json.dumps(dict.fromkeys(names, "a")), "posts.json", "columns")


def test_a_line_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 1000)
    refused("a" * 2000, "posts.txt", "a line")
    long = json.dumps({"text": "a" * 2000})
    refused(long, "posts.jsonl", "a line")
    refused(f'{{"text": "a"}}\n{long}', "posts.json", "a line")
    assert len(read(f"[{long}]", "posts.json").posts) == 1


@pytest.mark.parametrize(("row", "column"), [(100_000, 1500), (29_000, 1990), (1_000_000, 25)])
def test_one_far_off_cell_cannot_fill_the_memory(row, column):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(row, column, "stray")
    refused(content.getvalue(), "posts.xlsx", "cells")
