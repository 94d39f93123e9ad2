"""Excel workbooks."""

import datetime as dt
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import IO, Any
from xml.etree import ElementTree

from msa_core.data import limits
from msa_core.data.header import HEAD_ROWS, Header, find_header
from msa_core.data.options import ReadOptions, listed
from msa_core.data.sheet import Row, Sheet, cell_text, column_type, unique_names
from msa_core.data.source import Source
from msa_core.errors import Message, MsaError

_FILLED_CELL = re.compile(rb"""[ \t\n]r=["']([A-Z]{1,3})(\d+)["'][^>/]*>""")


def read(source: Source, options: ReadOptions, stack: ExitStack) -> Sheet:
    """The sheet that was asked for, else the one that most looks like posts."""
    from python_calamine import CalamineError, CalamineWorkbook

    stream = source.random_access(stack)
    try:
        _check(source, stream)
        stream.seek(0)
        book = stack.enter_context(CalamineWorkbook.from_filelike(stream))
        titles = [title for title in book.sheet_names if (options.sheet or title).lower() == title.lower()]
        if not titles:
            raise MsaError(
                f"{source.name} has no sheet '{options.sheet}'. Choose among {listed(book.sheet_names)}."
            )
        sheets = (book.get_sheet_by_name(title) for title in titles)
        headed = ((sheet, _header(sheet, options)) for sheet in sheets if sheet.height)
        best = max(headed, key=lambda pair: (pair[1].names_text, pair[1].known, pair[0].height), default=None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise MsaError(f"{source.name} is a damaged workbook. Open it in Excel and save it again.") from error
    if best is None or not best[1].names:
        raise MsaError(f"{source.name} is empty. Export it again.")
    sheet, header = best
    notes = header.notes()
    if others := [title for title in titles if title != sheet.name]:
        notes.append(
            Message(
                f"Read the sheet '{sheet.name}', not {listed(others)}.", "You can choose another.", "--sheet"
            )
        )
    kinds: set[tuple[int, type]] = set()
    length, width = 0, len(header.names)
    for row in _rows(sheet, header):
        kinds.update(enumerate(map(type, row)))
        length += 1
    width = max([width, *(place + 1 for place, kind in kinds if kind is not type(None))])
    types = [column_type(kind for at, kind in kinds if at == place) for place in range(width)]
    names = unique_names(header.names + [""] * (width - len(header.names)))
    return Sheet(names, types, (row[:width] for row in _rows(sheet, header)), notes, length=length)


def sheet_names(content: bytes) -> list[str]:
    """The names of a workbook's sheets, without opening them; none for anything else."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("xl/workbook.xml") as xml:
            sheets = ElementTree.fromstring(xml.read(2**20)).iterfind(".//{*}sheet")
            return [sheet.get("name", "") for sheet in sheets]
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ElementTree.ParseError):
        return []


def _check(source: Source, stream: IO[bytes]) -> None:
    """A sheet is held as a full rectangle, so one far-off cell in a small file could fill the memory."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        if "xl/workbook.xml" not in archive.namelist():
            raise MsaError(f"{source.name} holds a zip archive. Unpack it and choose the file of posts.")
        limits.check_size(source.name, sum(member.file_size for member in members), source.size)
        for member in members:
            if not member.filename.startswith("xl/worksheets/"):
                continue
            height = width = 0
            with archive.open(member) as xml:
                while block := xml.read(2**22) + xml.readline(200):
                    if cells := _FILLED_CELL.findall(block):
                        height = max(height, int(cells[-1][1][:12]))
                        width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                    limits.check_columns(source.name, width)
                    if height * width > limits.MAX_SHEET_CELLS:
                        what = f"a sheet that spans more than {limits.MAX_SHEET_CELLS:,} cells"
                        raise limits.over_limit(source.name, what, "Save it as CSV.")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _occupied(sheet: Any) -> Iterator[list[Any]]:
    return (row for row in sheet.iter_rows() if any(type(cell) is not str or cell.strip() for cell in row))


def _header(sheet: Any, options: ReadOptions) -> Header:
    head = [[cell_text(cell) for cell in row] for row in islice(_occupied(sheet), HEAD_ROWS)]
    return find_header(head or [[]], options)


def _rows(sheet: Any, header: Header) -> Iterator[Row]:
    for row in islice(_occupied(sheet), header.start, None):
        yield [(cell or None) if type(cell) is str else _typed(cell) for cell in row]


def _typed(cell: Any) -> Any:
    """Excel has one type for all numbers, and gives a time at midnight as a date."""
    if type(cell) is float and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return dt.datetime.combine(cell, dt.time()) if type(cell) is dt.date else cell
