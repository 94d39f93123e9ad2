"""A project's record, which names its files and holds every choice made about its posts.

Files are written first and never changed, and the record is then replaced under a lock. So a killed
process leaves the project as it was, and two sessions each change the latest record.
"""

from __future__ import annotations

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from msa_core.errors import MsaError
from msa_core.storage import read_bundle, write_bundle
from msa_core.workspace import Workspace, checked_name

CATEGORY, HOLDS = "projects", "project"
PROJECT_FORMAT = 1
_TOKEN = re.compile(r"[0-9a-f]{32}")


def new_token() -> str:
    """Return a name that no file or project has had."""
    return uuid.uuid4().hex


@dataclass
class Addition:
    """One export in a project. Of its ``rows``, ``added`` were not in an earlier one.

    ``posts_file`` and ``original_file`` name its Parquet files. ``first`` and ``last`` are the
    times of the earliest and latest post that it added.
    """

    number: int
    name: str
    added_at: str
    rows: int
    added: int
    posts_file: str
    original_file: str
    layout: str | None = None
    first: str | None = None
    last: str | None = None

    @property
    def known(self) -> int:
        """Return how many of its rows the project already had."""
        return self.rows - self.added


@dataclass
class SavedThemes:
    """One version of a project's themes. Versions of one ``grouping`` give each post the same theme.

    They were found ``within`` a filter, if that is not empty, and take in the additions up to ``seen``.
    """

    file: str
    grouping: str
    within: str = ""
    seen: int = 0


@dataclass
class Project:
    """A project as it stood when read. Change it only inside :func:`changing`.

    ``model`` is the identity of the model whose answers it shows, and ``model_source`` what loads
    that model. ``origin`` is the hash of the saved analysis that it was made from, if any.
    The last of ``themes`` is in force, and the others are there to undo a change.
    """

    name: str
    model: str
    model_source: str
    id: str = field(default_factory=new_token)
    origin: str = ""
    additions: list[Addition] = field(default_factory=list)
    last_number: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    targets: dict[str, list[str]] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    audit: list[dict[str, Any]] = field(default_factory=list)
    labels_are_audit: bool = False
    themes: list[SavedThemes] = field(default_factory=list)

    @property
    def posts(self) -> int:
        """Return the number of distinct posts."""
        return sum(addition.added for addition in self.additions)

    @property
    def folder(self) -> Path:
        """Return the folder of its files."""
        return Workspace().root / CATEGORY / self.id

    @property
    def model_name(self) -> str:
        """Return its model's name without the content hash."""
        return self.model.rpartition("@")[0]

    @property
    def zones_note(self) -> str:
        """Say how times are read where only some exports state their offset; otherwise return ""."""
        bare = {datetime.fromisoformat(each.first).tzinfo is None for each in self.additions if each.first}
        zone = self.settings.get("written_in", "UTC")
        return f"Some exports state no time zone, and are taken to be in {zone}." if len(bare) > 1 else ""

    def file(self, token: str) -> Path:
        """Return the path of a file that the record names."""
        return self.folder / "files" / token

    def named_files(self) -> set[str]:
        """Return every file that the record names."""
        tokens = [token for each in self.additions for token in (each.posts_file, each.original_file)]
        return {*tokens, *(each.file for each in self.themes)}

    def to_json(self) -> dict[str, Any]:
        """Return the record as it is stored. The name is the file's."""
        stored = {name: value for name, value in asdict(self).items() if name != "name"}
        return {"format": PROJECT_FORMAT, "posts": self.posts, **stored}

    @classmethod
    def from_json(cls, name: str, stored: dict[str, Any]) -> Project:
        """Read a stored record, and refuse one that is newer or names a file outside its folder."""
        try:
            if stored["format"] > PROJECT_FORMAT:
                raise MsaError(
                    f"The project '{name}' was saved by a newer release.", "Upgrade MSA to open it."
                )
            values = {key: value for key, value in stored.items() if key not in ("format", "posts")}
            values["additions"] = [Addition(**each) for each in values["additions"]]
            values["themes"] = [SavedThemes(**each) for each in values["themes"]]
            project = cls(name, **values)
            if all(map(_TOKEN.fullmatch, {project.id, *project.named_files()})):
                return project
        except (KeyError, TypeError) as error:
            raise damaged(name) from error
        raise damaged(name)


def damaged(name: str) -> MsaError:
    """Return the error for a project that cannot be read."""
    return MsaError(
        f"Part of the project '{name}' is damaged or missing.",
        "Import an exported copy, or add its exports to a new project.",
    )


def has_project(name: str) -> bool:
    """Return whether a project of this name is stored."""
    return Workspace().has(CATEGORY, name)


def read_project(name: str) -> Project:
    """Read the stored project of this name, which is never taken as a path."""
    if not has_project(name):
        raise MsaError(f"There is no project {name[:200]!r}.", "It may have been deleted. Choose another.")
    path = Workspace().find(CATEGORY, name)
    return Project.from_json(path.stem, read_bundle(path, HOLDS).meta)


def project_lock(name: str) -> Any:
    """Return the lock that guards a project's record. It is not re-entrant."""
    return Workspace().lock(f"{CATEGORY}/{checked_name(name).casefold()}")


def write_project(project: Project) -> None:
    """Replace the record, then remove the files that it no longer names. Hold :func:`project_lock`."""
    write_bundle(Workspace().path_for(CATEGORY, project.name), HOLDS, project.to_json(), {})
    named = project.named_files()
    for path in project.folder.glob("files/*"):
        if path.name not in named:
            path.unlink(missing_ok=True)


@contextmanager
def changing(project: Project) -> Iterator[Project]:
    """Yield the project's latest record, and store it if the block succeeds. ``project`` then follows it."""
    with project_lock(project.name):
        latest = read_project(project.name)
        if latest.id != project.id:
            raise MsaError(f"The project '{project.name}' was replaced by another.", "Open it again.")
        yield latest
        write_project(latest)
    vars(project).update(vars(latest))


def delete_project(name: str) -> None:
    """Delete a project with its posts and results. Corrections belong to the workspace, and stay."""
    with project_lock(name):
        try:
            folder = read_project(name).folder
        except MsaError:
            folder = None  # A damaged record can still be deleted.
        Workspace().delete(CATEGORY, name)
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
