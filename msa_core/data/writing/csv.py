"""CSV that opens rightly in Excel. It is built by column, which is much faster than the ``csv`` module."""

import codecs
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import IO, Any

import msgspec

from msa_core.data.sheet import Columns, ColumnType, cell_texts
from msa_core.data.writing.base import Schema

# Semicolons and tabs are quoted too: where Excel splits on them, they could start a new cell.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_TRIGGER = r"[\t\r]|\s*[=+\-@＝＋－＠]"
_FORMULA = re.compile(rf"(?![-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\Z)(?:{_TRIGGER})")
_GUARDED = re.compile(rf"'(?:{_TRIGGER})")
_JSON = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # The hook is for NumPy's numbers.


def encode(schema: Schema, columns: Columns) -> bytes:
    """Return the lines of these rows."""
    line_end = b"\r\n" if schema.for_excel else b"\n"
    cells: list[Sequence[str]] = []
    for numeric, pairs in groupby(zip(columns, schema.types, strict=True), _is_numeric):
        alike = [column for column, _ in pairs]
        cells += [_numbers(alike)] if numeric else map(_cells, alike)
    lines = map(",".join, zip(*cells, strict=True)) if len(cells) > 1 else (cell or '""' for cell in cells[0])
    # Line by line, since one emoji would make the whole text four bytes a character.
    return line_end.join([*(line.encode("utf-8", "replace") for line in lines), b""])


def write(stream: IO[bytes], schema: Schema, pieces: Iterable[bytes]) -> None:
    """Write the header and the rows. Excel takes a file for UTF-8 only with a byte-order mark."""
    heading = Schema(schema.names, ["text"] * len(schema.names), schema.for_excel)
    stream.write(codecs.BOM_UTF8 if schema.for_excel else b"")
    stream.write(encode(heading, [[name] for name in schema.names]))
    for piece in pieces:
        stream.write(piece)


def guarded(cell: str) -> str:
    """Return the cell with a leading apostrophe if it starts as a formula does. A number is left alone."""
    return "'" + cell if not cell[:1].isalnum() and _FORMULA.match(cell) else cell


def may_need_guard(first_characters: set[str]) -> bool:
    """Return whether any cell that starts with one of these could be a formula."""
    return any(first.isspace() or _FORMULA.match(first) for first in first_characters)


def unguarded(cell: str) -> str:
    """Undo :func:`guarded`, for reading a result file again."""
    return cell[1:] if _GUARDED.match(cell) else cell


def _is_numeric(pair: tuple[Sequence[Any], ColumnType]) -> bool:
    return isinstance(pair[1], str) and pair[1] in ("int", "float")


def _cells(column: Sequence[Any]) -> Sequence[str]:
    texts = cell_texts(column)
    distinct = set(texts[:200])
    if len(distinct) < 20:
        written = {text: _quoted(guarded(text)) for text in set(texts)}
        return list(map(written.__getitem__, texts))
    if may_need_guard({text[:1] for text in texts}):
        texts = list(map(guarded, texts))
    return list(map(_quoted, texts)) if _NEEDS_QUOTES.search("".join(texts)) else texts


def _numbers(columns: list[Sequence[Any]]) -> list[str]:
    """Join neighbouring columns of numbers. JSON spells them fast, but cannot write an infinity."""
    rows = list(zip(*columns, strict=True))
    text = _JSON.encode(rows)[2:-2].decode()
    if not rows or text.count("null") > sum(column.count(None) for column in columns):
        return [",".join("" if number is None else guarded(str(number)) for number in row) for row in rows]
    return text.replace("null", "").split("],[")


def _quoted(text: str) -> str:
    if "," in text or '"' in text or "\n" in text or ";" in text or "\r" in text or "\t" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
