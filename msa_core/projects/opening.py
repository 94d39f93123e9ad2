"""Opening a file, a data set or a project as an analysis, for the commands and the pages alike."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from msa_core.analysis.meaning import SAMPLE_POSTS
from msa_core.analysis.scored import Analysis, analyse
from msa_core.analysis.view import Settings
from msa_core.data import PostTable, ReadOptions
from msa_core.errors import MsaError
from msa_core.models.base import Model
from msa_core.models.loading import load_model
from msa_core.progress import Reporter, silent
from msa_core.projects.additions import read_originals, read_posts
from msa_core.projects.backlog import finish, score
from msa_core.projects.catalogue import find_project
from msa_core.projects.corrections import stored_corrections
from msa_core.projects.live import LiveProject
from msa_core.projects.parquet import TEXT_KEY
from msa_core.projects.scoring import model_gone, own_model, scores
from msa_core.projects.store import Project
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts

DEFAULT_MODEL = "starter"


@dataclass(frozen=True)
class Opened:
    """Scored posts with their saved ``settings``. ``model`` is None if the one that scored them is gone."""

    analysis: Analysis
    settings: Settings
    model: Model | None
    project: Project | None = None


def open_posts(
    file: str,
    reading: ReadOptions | None = None,
    model: str | None = None,
    report: Reporter = silent,
    themes: bool = False,
) -> Opened:
    """Score the file or data set of this name, else open the project, with the stored corrections applied.

    ``model`` defaults to ``starter``, or to a project's own. Another one does not become the project's.
    With ``themes``, a project that has none finds and keeps them, unless it is too large to read whole.
    """
    project = _project_named(file, reading)
    if project is None:
        table, scorer = load_posts(file, reading), load_model(model or DEFAULT_MODEL)
        analysis = analyse(Path(file).name, table, scorer, report)
        analysis.apply_corrections(stored_corrections())
        return Opened(analysis, Settings(), scorer)
    chosen, posts = load_model(model) if model else own_model(project), read_posts(project)
    find = themes and project.posts <= SAMPLE_POSTS
    if project.themes or project.targets or find:
        finish(project, chosen, report, find)
    if chosen:
        score(project, chosen, posts, report)
    elif not scores(project).has(posts[TEXT_KEY].to_numpy()).all():
        raise model_gone(project)
    live = LiveProject()
    live.refresh(replace(project, model=chosen.identity) if chosen else project, chosen, posts=posts)
    return Opened(live.analysis, Settings.from_json(project.settings), chosen, project)


def open_table(file: str, reading: ReadOptions | None = None) -> tuple[PostTable, Project | None]:
    """Read the file or data set of this name, else the project's posts, without scoring them."""
    project = _project_named(file, reading)
    if project is None:
        return load_posts(file, reading), None
    posts = read_posts(project)
    return PostTable(posts, read_originals(project, posts), {}, project.name), project


def _project_named(name: str, reading: ReadOptions | None) -> Project | None:
    """Return the project of this name, unless a file or a data set has it."""
    with suppress(OSError, ValueError):
        if (Path(name).exists() and not Path(name).is_dir()) or Workspace().has("datasets", name):
            return None
    project = find_project(name)
    if (
        project and reading and replace(reading, label_map=None) != ReadOptions()
    ):  # An audit column may need one.
        raise MsaError(
            f"'{name}' is a project, whose exports were read when they were added.",
            "Leave out the flags that say how to read a file, or give them to 'msa project add'.",
        )
    return project
