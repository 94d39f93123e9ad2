"""Other tools' word vectors: fastText ``.vec`` and ``.bin``, word2vec text and binary, and GloVe."""

import codecs
import gzip
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, cast

import chardet
import numpy as np

from msa_core.data.source import NamedBytes, Readable, read_errors, source_name
from msa_core.embeddings import fasttext_bin
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.storage import Array, content_digest

DEFAULT_LIMIT = 200_000
MAX_VALUES = 1_000_000_000
MAX_DIMENSIONS = 8192

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,9})\s*")
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_MAX_LINE_BYTES = 2**20
_SAMPLE_LINES = 20
_UNCUT_BYTES = 48
_FORMATS = "fastText (.vec, .bin), word2vec (text, binary) or GloVe, gzipped or not"


def read_vectors(source: Readable, lang: str, limit: int | None = DEFAULT_LIMIT) -> Vectors:
    """Read the first ``limit`` words of a file, whose format is detected from its content.

    Words that are repeated or have NaN values are left out, and ``meta["notes"]`` says so.
    """
    name, limit = source_name(source), MAX_VALUES if limit is None else limit
    if limit < 1:
        raise MsaError(f"The vocabulary cannot be capped at {limit} words.", "Give a positive number.")
    with read_errors(name), _opened(source) as file:
        try:
            form, raw_words, matrix = _read(file, limit)
        except MemoryError as error:
            raise MsaError(
                f"{name} has too many vectors to hold in memory.", "Lower the word limit."
            ) from error
        except EOFError as error:
            raise MsaError(f"{name} is cut short or damaged.", "Download or copy it again.") from error
        except ValueError as error:
            raise MsaError(f"{name} cannot be read as word vectors: {error}.", f"Use {_FORMATS}.") from error
    encoding = _encoding(raw_words)
    words = [word.decode(encoding, "replace") for word in raw_words]
    notes = [] if encoding.lower().startswith("utf") else [f"{name}: the words were read as {encoding} text."]
    finite = np.isfinite(matrix.sum(axis=1, dtype=np.float64))
    rows: dict[str, int] = {}
    for row in np.flatnonzero(finite).tolist():
        rows.setdefault(words[row], row)
    if not rows:
        raise MsaError(f"Every vector in {name} holds NaN or infinite values.", "Train or export them again.")
    if not finite.all():
        notes.append(f"{name}: {(~finite).sum():,} words with NaN or infinite values were left out.")
    if len(rows) < finite.sum():
        notes.append(f"{name}: {finite.sum() - len(rows):,} repeated words were left out.")
    if len(rows) < len(words):
        matrix = matrix[list(rows.values())]
    meta = {"source": f"{name} ({form})", "data_hash": content_digest({}, {"": matrix}), "notes": notes}
    return Vectors(lang, list(rows), matrix, meta)


@contextmanager
def _opened(source: Readable) -> Iterator[IO[bytes]]:
    """Open a stream that is unpacked only as far as it is read, since most of a large file is skipped."""
    with io.BytesIO(source.data) if isinstance(source, NamedBytes) else Path(source).open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if packed else file


def _read(file: IO[bytes], limit: int) -> tuple[str, list[bytes], Array]:
    start = file.read(len(fasttext_bin.MAGIC))
    file.seek(len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0)
    if start == fasttext_bin.MAGIC:
        return "fastText binary", *fasttext_bin.read_fasttext(file, limit, MAX_VALUES)
    if start == b"PK\x03\x04":
        raise ValueError("it is a zip archive, and needs unpacking")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("it is saved as UTF-16, and needs saving as UTF-8")
    top = file.tell()
    first = next((line for line in _lines(file) if line.strip()), b"")
    header = _HEADER.fullmatch(first)
    body = file.tell() if header else top
    file.seek(body)
    sample = [line for line in islice(_lines(file), _SAMPLE_LINES) if line.strip()]
    if not sample:
        raise ValueError("it is empty")
    counted = Counter(map(_trailing_numbers, sample)).most_common(1)[0][0]
    dimensions = int(header[2]) if header else counted
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise ValueError(f"its lines are not a word followed by 2 to {MAX_DIMENSIONS} numbers")
    file.seek(body)
    if header and counted < 2 and any(map(_CONTROL.search, sample)):
        count = min(limit, int(header[1]))
        return "word2vec binary", *_gather(_binary_records(file, dimensions), count, dimensions)
    return "text", *_gather(_text_records(file, dimensions, 2 if header else 1), limit, dimensions)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.readline(_MAX_LINE_BYTES), b"")


def _trailing_numbers(line: bytes) -> int:
    cells = line.split()[:0:-1]
    return next((n for n, cell in enumerate(cells) if not _NUMBER.fullmatch(cell[:64])), len(cells))


def _text_records(file: IO[bytes], dimensions: int, first_line: int) -> Iterator[tuple[bytes, bytes]]:
    for number, line in enumerate(_lines(file), first_line):
        word, *cells = line.rsplit(None, dimensions) or [b""]
        if not word or (len(cells) == dimensions - 1 and line[:1].isspace()):
            continue  # An empty line, or the vector of a space.
        # Some words hold spaces, but a word that ends in a decimal is a sign of too many numbers.
        if len(cells) != dimensions or re.search(rb"\s-?\d+\.\d+$", word[-40:]):
            raise ValueError(f"line {number:,} has {_trailing_numbers(line)} numbers, not {dimensions}")
        try:
            yield word.strip(), array("f", map(float, cells)).tobytes()
        except ValueError as error:
            raise ValueError(f"line {number:,} is not a word followed by {dimensions} numbers") from error


def _binary_records(file: IO[bytes], dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    while start := file.read(1).lstrip(b"\n") or file.read(1):  # Only some writers end a row with a newline.
        word = b"" if start == b" " else start + fasttext_bin.read_word(file, b" ")
        row = file.read(4 * dimensions)
        if len(row) < 4 * dimensions:
            raise EOFError
        yield word, row


def _gather(records: Iterator[tuple[bytes, bytes]], limit: int, dimensions: int) -> tuple[list[bytes], Array]:
    words, values = [], bytearray()
    for word, row in islice(records, limit):
        words.append(word)
        values += row
        if len(words) * dimensions > MAX_VALUES:
            raise MemoryError
    if not words:
        raise ValueError("it is empty")
    return words, np.frombuffer(values, np.float32).reshape(-1, dimensions)


def _encoding(words: list[bytes]) -> str:
    """Detect the words' encoding from the short ones, since word2vec cuts long words in mid-character."""
    sample = b" ".join(word for word in words if len(word) < _UNCUT_BYTES and not word.isascii())
    found = chardet.detect(sample, prefer_superset=True, no_match_encoding="utf-8")
    return found["encoding"] or "utf-8"
