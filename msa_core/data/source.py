"""A file on disk or in memory, as bytes or text, gzipped, zipped or not."""

import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, cast

from msa_core.data import limits
from msa_core.data.archives import unzipped
from msa_core.errors import MsaError

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp932",
    "euc-jp",
    "gb18030",
    "big5",
    "cp949",
    "cp1252",
)
_SAMPLE_BYTES = 2**16


@dataclass(frozen=True)
class NamedBytes:
    """A file's content with its name, as an upload gives them."""

    name: str
    data: bytes = field(repr=False)


Readable = str | PathLike[str] | NamedBytes


class Source:
    """The unpacked bytes of one file. ``suffix`` is its extension in lower case, less any ``.gz``.

    ``guessed`` is set once the text has been opened in a legacy encoding that the user did not name.
    """

    def __init__(self, name: str, stream: IO[bytes], size: int, encoding: str | None, suffix: str) -> None:
        self.name, self.stream, self.size, self.encoding, self.suffix = name, stream, size, encoding, suffix
        self.head = stream.read(_SAMPLE_BYTES)
        self.guessed = False
        self._text: io.TextIOWrapper | None = None

    def text(self) -> IO[str]:
        """The text from its start, with line ends as they are."""
        if self._text is None:
            self.encoding = self.encoding or self._detected_encoding()
            self._text = as_text(self.stream, self.encoding)
        self._text.seek(0)
        if self._text.read(1) != "\ufeff":
            self._text.seek(0)
        return self._text

    def _detected_encoding(self) -> str:
        """Only a stretch that is not plain ASCII tells encodings apart, and it may come late in the file."""
        import chardet

        self.stream.seek(0)
        blocks = iter(partial(self.stream.read, _SAMPLE_BYTES), b"")
        sample = next((block for block in blocks if not block.isascii()), self.head) + self.stream.read(16)
        found = chardet.detect(
            sample,
            max_bytes=_SAMPLE_BYTES + 8,
            include_encodings=_ENCODINGS,
            prefer_superset=True,
            no_match_encoding="utf-8",
        )
        self.guessed = not sample.isascii() and not str(found["encoding"] or "utf").lower().startswith("utf")
        return found["encoding"] or "utf-8"

    def lines(self) -> Iterator[str]:
        """Each line from the start, with its line end."""
        return bounded_lines(self.text(), self.name)

    def random_access(self, stack: ExitStack) -> IO[bytes]:
        """The bytes in a form that is quick to jump about in."""
        self.stream.seek(0)
        if not isinstance(self.stream, gzip.GzipFile):
            return self.stream
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(self.stream, copy)
        copy.seek(0)
        return copy


def as_text(stream: IO[bytes], encoding: str, newline: str = "") -> io.TextIOWrapper:
    """Bytes as text."""
    try:
        return io.TextIOWrapper(stream, encoding, newline=newline)
    except LookupError as error:
        raise MsaError(
            f"'{encoding}' is not a known encoding. Try utf-8, utf-16, cp932 or gb18030."
        ) from error


def bounded_lines(text: IO[str], name: str) -> Iterator[str]:
    """Lines, without ever holding one that is over the limit."""
    most = limits.MAX_LINE_CHARACTERS
    for line in iter(partial(text.readline, most + 1), ""):
        if len(line) > most:
            raise limits.over_limit(
                name, f"a line of more than {most:,} characters", "Put one post on each line."
            )
        yield line


@contextmanager
def read_errors(name: str) -> Iterator[None]:
    """Turn what goes wrong in getting at a file's text into a message."""
    try:
        yield
    except UnicodeError as error:
        raise MsaError(
            f"{name} is not valid {getattr(error, 'encoding', 'Unicode')} text throughout.",
            "Save it again as UTF-8, or name its encoding.",
            flag="--encoding cp932, gb18030, cp1252…",
        ) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise MsaError(f"{name} is a damaged or incomplete gzip file. Download or pack it again.") from error
    except FileNotFoundError as error:
        raise MsaError(f"There is no file at {error.filename}. Check the path.") from error
    except OSError as error:
        raise MsaError(f"Could not read {name}: {error.strerror or error}. Check the file.") from error


def source_name(file: Readable) -> str:
    """What messages call the file."""
    return file.name if isinstance(file, NamedBytes) else Path(file).name or str(file)


def open_source(file: Readable, encoding: str | None, stack: ExitStack) -> Source:
    """Open a file until ``stack`` closes, having checked its size."""
    name = inner_name = source_name(file)
    stream: IO[bytes]
    if isinstance(file, NamedBytes):
        stream = io.BytesIO(file.data)
    elif Path(file).is_dir():
        raise MsaError(f"{file} is a folder. Name a file in it.")
    else:
        stream = stack.enter_context(Path(file).open("rb"))  # noqa: SIM115
    if not stream.seekable():
        pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while block := pipe.read(2**20):
            stream.write(block)
            limits.check_size(name, stream.tell(), stream.tell())
    size = stream.seek(0, io.SEEK_END)
    limits.check_size(name, size, size)
    stream.seek(0)
    start = stream.read(4)
    stream.seek(0)
    if start == b"PK\x03\x04" and (member := unzipped(name, stream, stack)):
        inner_name, stream, size = member
    elif start.startswith(b"\x1f\x8b"):
        unpacked = stack.enter_context(gzip.GzipFile(fileobj=stream))
        while unpacked.read(2**20):
            limits.check_size(name, unpacked.tell(), stream.tell())
        size, stream = unpacked.tell(), cast("IO[bytes]", unpacked)
        stream.seek(0)
    if size == 0:
        raise MsaError(f"{name} is empty. Export it again.")
    return Source(name, stream, size, encoding, Path(inner_name.lower().removesuffix(".gz")).suffix)
