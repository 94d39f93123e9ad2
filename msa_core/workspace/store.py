"""The store: named items in categories, with one file for each item."""

from __future__ import annotations

import hashlib
import itertools
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from msa_core.errors import MsaError
from msa_core.paths import ASSETS
from msa_core.storage import SUFFIX, read_header
from msa_core.workspace.names import checked_name, suggested_name
from msa_core.workspace.tables import read_frame, write_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Shelf:
    """A category of items. ``holds`` is the type in its files' headers; ``noun`` is what users call one."""

    holds: str
    noun: str
    is_table: bool = False


SHELVES = {
    "datasets": Shelf("dataset", "data set", is_table=True),
    "vectors": Shelf("vectors", "set of word vectors"),
    "spaces": Shelf("space", "space"),
    "models": Shelf("model", "model"),
    "analyses": Shelf("analysis", "analysis", is_table=True),
    "corrections": Shelf("corrections", "set of corrections", is_table=True),
    "runs": Shelf("run", "run", is_table=True),
}
LOCK_SECONDS = 120
_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class Entry:
    """A stored item as its header describes it. ``problem`` says why it cannot be opened."""

    shelf: str
    name: str
    path: Path
    shipped: bool
    size: int
    modified: float
    meta: dict[str, Any] = field(default_factory=dict)
    digest: str = ""
    rows: int | None = None
    problem: str | None = None


class Workspace:
    """The store in ``MSA_HOME``, else in the platform's user data folder. Reading never creates it."""

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        chosen = root or os.environ.get("MSA_HOME") or user_data_path("msa", appauthor=False)
        self.root = Path(chosen).expanduser().absolute()

    def path_for(self, shelf: str, name: str) -> Path:
        """Return the path at which to write an item. The names of shipped items are refused."""
        name = checked_name(name)
        if any(name.casefold() == path.stem.casefold() for path in _files(ASSETS / shelf)):
            raise MsaError(f"'{name}' is the name of a shipped {SHELVES[shelf].noun}. Choose another name.")
        return self._folder(shelf) / f"{name}{SUFFIX}"

    def has(self, shelf: str, name: str) -> bool:
        """Return whether the workspace or the shipped pack has an item of this name."""
        return self._named(shelf, name) is not None

    def free_name(self, shelf: str, wanted: str, also_taken: Iterable[str] = ()) -> str:
        """Return a valid, unused name like ``wanted``: ``wanted``, ``wanted-2`` and so on."""
        stem = suggested_name(wanted)
        taken = {path.stem.casefold() for path in (*_files(ASSETS / shelf), *_files(self._folder(shelf)))}
        taken.update(name.casefold() for name in also_taken)
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name.casefold() not in taken)

    def find(self, shelf: str, name_or_path: str | os.PathLike[str]) -> Path:
        """Return the file of a stored or shipped item, else the file at that path."""
        wanted = os.fspath(name_or_path)
        if found := self._named(shelf, wanted):
            return found
        with suppress(OSError, RuntimeError, ValueError):
            if (path := Path(wanted).expanduser()).is_file():
                return path
        raise self._missing(shelf, wanted, ", or give the path of a file")

    def entries(self, shelf: str) -> list[Entry]:
        """List the shipped items (``starter`` first), then the user's, newest first."""
        shipped = sorted(_entries(shelf, ASSETS / shelf, True), key=lambda e: (e.name != "starter", e.name))
        own = sorted(_entries(shelf, self._folder(shelf), False), key=lambda e: (-e.modified, e.name))
        return shipped + own

    def save_table(
        self, shelf: str, name: str, frame: pd.DataFrame, meta: Mapping[str, Any] | None = None
    ) -> Path:
        """Store a table atomically, with JSON about it. The index is not kept."""
        path = self.path_for(shelf, name)
        write_frame(path, SHELVES[shelf].holds, frame, meta or {})
        return path

    def load_table(self, shelf: str, name: str) -> tuple[pd.DataFrame, dict[str, Any]]:
        """Load a stored table and the JSON about it."""
        return read_frame(self.find(shelf, name), SHELVES[shelf].holds)

    def delete(self, shelf: str, name: str) -> None:
        """Delete one of the user's items, given by name and never by path."""
        path = self._named(shelf, checked_name(name))
        if path is None:
            raise self._missing(shelf, name)
        if path.parent != self._folder(shelf):
            raise MsaError(f"'{name}' is shipped with MSA and cannot be deleted. Choose one of your own.")
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise MsaError(f"Could not delete {path}: {error.strerror}. Close what uses it.") from error

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Hold a named lock against other sessions and processes. It is not re-entrant."""
        from filelock import FileLock, Timeout

        key = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
        lock = FileLock(self.root / ".locks" / f"{key}.lock", timeout=LOCK_SECONDS)
        try:
            (self.root / ".locks").mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise MsaError(f"Another session is still working on '{name}'. Try again shortly.") from error
        except OSError as error:
            raise MsaError(
                f"The workspace {self.root} cannot be written to: {error.strerror}. "
                "Make room, or set MSA_HOME to another folder."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def sweep(self) -> None:
        """Remove the temporary files that killed writers left behind."""
        for pattern in ("*/.*.part", "jobs/*/work/**/.*.part"):
            for path in self.root.glob(pattern):
                with suppress(OSError):
                    if time.time() - path.stat().st_mtime > _ABANDONED_SECONDS:
                        path.unlink()

    def _folder(self, shelf: str) -> Path:
        if shelf not in SHELVES:
            raise MsaError(f"There is no shelf '{shelf}'. Choose among {', '.join(SHELVES)}.")
        return self.root / shelf

    def _named(self, shelf: str, name: str) -> Path | None:
        folders = (self._folder(shelf), ASSETS / shelf)
        with suppress(MsaError, OSError):
            file = f"{checked_name(name)}{SUFFIX}"
            return next((folder / file for folder in folders if (folder / file).is_file()), None)
        return None

    def _missing(self, shelf: str, name: str, otherwise: str = "") -> MsaError:
        names = [entry.name for entry in self.entries(shelf)]
        remedy = f"Choose among {', '.join(names[:12])}" if names else "Make or import one"
        return MsaError(f"There is no {SHELVES[shelf].noun} {name[:200]!r}. {remedy}{otherwise}.")


def _files(folder: Path) -> list[Path]:
    return [path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith(".")]


def _entries(shelf: str, folder: Path, shipped: bool) -> Iterator[Entry]:
    for path in _files(folder):
        try:
            stat = path.stat()
        except OSError:
            continue  # Another session has just deleted it.
        facts = (shelf, path.stem, path, shipped, stat.st_size, stat.st_mtime)
        try:
            header = read_header(path)
        except MsaError as error:
            yield Entry(*facts, problem=error.message)
            continue
        if SHELVES[shelf].is_table and "about" in header.meta:
            yield Entry(*facts, header.meta["about"], header.digest, header.meta.get("rows"))
        else:
            yield Entry(*facts, header.meta, header.digest)
