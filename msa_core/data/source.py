"""A file on disk or in memory, as bytes or text, in an archive or not."""

import gzip
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, cast

from msa_core.data import limits
from msa_core.data.archives import archive_member, untarred, unzipped
from msa_core.errors import MsaError

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "iso2022_jp_2",
    "cp932",
    "euc-jp",
    "gb18030",
    "big5",
    "cp949",
    "cp1252",
)
_SAMPLE_BYTES = 2**16
START_CHARACTERS = 2**16
_MAX_LAYERS = 3
_TAR_MARK = slice(257, 262)


@dataclass(frozen=True)
class NamedBytes:
    """A file's content with its name, as an upload gives them."""

    name: str
    data: bytes = field(repr=False)


Readable = str | PathLike[str] | NamedBytes


class Source:
    """The unpacked bytes of one file. ``suffix`` is its extension in lower case, less any ``.gz``.

    ``guessed`` is set once the text has been opened in an encoding that neither the user nor the file
    named, other than UTF-8. ``beside`` opens a file of the same folder or archive, if it is there.
    """

    def __init__(self, name: str, stream: IO[bytes], size: int, encoding: str | None, suffix: str) -> None:
        self.name, self.stream, self.size, self.encoding, self.suffix = name, stream, size, encoding, suffix
        self.head = stream.read(_SAMPLE_BYTES)
        self.guessed = False
        self.beside: Callable[[str], Source | None] = lambda name: None
        self._text: io.TextIOWrapper | None = None

    def text(self, errors: str = "strict") -> IO[str]:
        """Return the text from its start, with line ends as they are."""
        if self._text is None:
            self.encoding = self.encoding or self._detected_encoding()
            self._text = as_text(self.stream, self.encoding)
        self._text.seek(0)
        self._text.reconfigure(errors=errors)
        self._text.seek(0)
        if self._text.read(1) != "\ufeff":
            self._text.seek(0)
        return self._text

    def start(self) -> str:
        """Return the first characters, with any bytes that do not decode replaced."""
        return self.text("replace").read(START_CHARACTERS)

    def _detected_encoding(self) -> str:
        """Detect the encoding from the first stretch that is not plain ASCII, which may come late."""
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
        encoding = found["encoding"] or "utf-8"
        if re.fullmatch("utf-(16|32)-[lb]e", encoding) and any(
            end.encode() in sample and end not in sample.decode(encoding, "ignore") for end in ("\n", "\r\n")
        ):
            return "utf-8"  # A few NULs in a short file pass for UTF-16, but its line ends do not.
        if sample.isascii() and not re.match("utf-(16|32)|iso-2022", encoding, re.IGNORECASE):
            return encoding
        self.guessed = encoding.lower() not in ("utf-8", "utf-8-sig", "utf-16", "utf-32")
        return encoding

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Yield each line from the start, with its line end."""
        return bounded_lines(self.text(errors), self.name)

    def random_access(self, stack: ExitStack) -> IO[bytes]:
        """Return the bytes in a form that is quick to jump about in."""
        self.stream.seek(0)
        if not isinstance(self.stream, gzip.GzipFile):
            return self.stream
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(self.stream, copy)
        copy.seek(0)
        return copy


def as_text(stream: IO[bytes], encoding: str, newline: str = "") -> io.TextIOWrapper:
    """Open a stream of bytes as text."""
    try:
        return io.TextIOWrapper(stream, encoding, newline=newline)
    except LookupError as error:
        raise MsaError(
            f"'{encoding}' is not a known encoding.", "Try utf-8, utf-16, cp932 or gb18030."
        ) from error


def bounded_lines(text: IO[str], name: str) -> Iterator[str]:
    """Yield lines, without ever holding one that is over the limit."""
    limit = limits.MAX_LINE_CHARACTERS
    for line in iter(partial(text.readline, limit + 1), ""):
        if len(line) > limit:
            raise limits.over_limit(
                name, f"a line of more than {limit:,} characters", "Put one post on each line."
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
        raise MsaError(
            f"{name} is a damaged or incomplete gzip file.", "Download or pack it again."
        ) from error
    except FileNotFoundError as error:
        raise MsaError(f"There is no file at {error.filename}.", "Check the path.") from error
    except OSError as error:
        raise MsaError(f"Could not read {name}: {error.strerror or error}.", "Check the file.") from error


def source_name(file: Readable) -> str:
    """Return what messages call the file."""
    return file.name if isinstance(file, NamedBytes) else Path(file).name or str(file)


def open_source(file: Readable, encoding: str | None, stack: ExitStack) -> Source:
    """Open a file until ``stack`` closes, having checked its size."""
    name = inner_name = source_name(file)
    stream: IO[bytes]
    if isinstance(file, NamedBytes):
        stream = io.BytesIO(file.data)
    elif Path(file).is_dir():
        raise MsaError(f"{file} is a folder.", "Name a file in it.")
    else:
        stream = stack.enter_context(Path(file).open("rb"))  # noqa: SIM115
    if not stream.seekable():
        pipe, stream = stream, stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        while block := pipe.read(2**20):
            stream.write(block)
            limits.check_size(name, stream.tell(), stream.tell())
    size = packed_size = stream.seek(0, io.SEEK_END)
    limits.check_size(name, size, size)
    outermost, path = stream, None if isinstance(file, NamedBytes) else Path(file)
    in_zip = False
    for layer in range(_MAX_LAYERS + 1):
        stream.seek(0)
        start = stream.read(_TAR_MARK.stop)
        stream.seek(0)
        if start.startswith(b"PK\x03\x04") and (member := unzipped(name, stream, stack)):
            (inner_name, stream, size), in_zip = member, layer == 0
        elif start[_TAR_MARK] == b"ustar" and b"\0" in start:
            inner_name, stream, size = untarred(name, stream, stack)
        elif start.startswith(b"\x1f\x8b"):
            stream, size = _gunzipped(name, stream, stack)
        else:
            break
        limits.check_size(name, size, packed_size)
    else:
        raise limits.over_limit(name, f"archives nested more than {_MAX_LAYERS} deep", "Unpack it.")
    if size == 0:
        raise MsaError(f"{name} is empty.", "Export it again.")

    def beside(other: str) -> Source | None:
        if in_zip:
            content = archive_member(name, outermost, str(PurePosixPath(inner_name).with_name(other)))
            return open_source(NamedBytes(other, content), None, stack) if content else None
        found = path is not None and path.with_name(other).is_file()
        return open_source(path.with_name(other), None, stack) if path and found else None

    source = Source(name, stream, size, encoding, Path(inner_name.lower().removesuffix(".gz")).suffix)
    source.beside = beside
    return source


def _gunzipped(name: str, stream: IO[bytes], stack: ExitStack) -> tuple[IO[bytes], int]:
    unpacked = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
    while unpacked.read(2**20):
        limits.check_size(name, unpacked.tell(), stream.tell())
    return cast("IO[bytes]", unpacked), unpacked.tell()
