"""The work that a project still waits for, and doing it, in a page, a command or a job."""

from __future__ import annotations

import hashlib
import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from msa_core.models.base import Model
from msa_core.models.loading import load_model
from msa_core.progress import Reporter, part, silent
from msa_core.projects import meaning, theming
from msa_core.projects.additions import read_posts
from msa_core.projects.catalogue import project_with_id
from msa_core.projects.parquet import TEXT_KEY
from msa_core.projects.scoring import model_gone, own_model, pieces, score_posts, scores, use_model, waiting
from msa_core.projects.store import Project
from msa_core.themes import SAMPLE_POSTS, enough_posts

TASK = "project"
_COLUMNS = ["text", "lang", "topic", "key", TEXT_KEY]
_FIRST_QUICK_POSTS, _FIRST_SLOW_POSTS = 2_000, 100
_QUICK_POSTS_A_SECOND = 5_000  # Of the starter, and of assigning themes.


@dataclass(frozen=True)
class Backlog:
    """How many of a project's posts wait for each kind of result, and whether it waits for themes."""

    unscored: int = 0
    unread: int = 0
    untargeted: int = 0
    unassigned: int = 0
    unthemed: bool = False

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def seconds(self) -> float:
        """Return a rough time for the work on one core. About one post in five names a given target."""
        slow = self.unread + max(self.untargeted - self.unread, 0) / 5
        return slow / meaning.POSTS_A_SECOND + (self.unscored + self.unassigned) / _QUICK_POSTS_A_SECOND


def backlog_of(project: Project, posts: pd.DataFrame) -> Backlog:
    """Count what the project's ``posts`` still lack."""
    texts, keys = posts[TEXT_KEY].to_numpy(), posts["key"].to_numpy()
    targets = [meaning.target_results(project, each) for each in meaning.project_targets(project)]
    return Backlog(
        int((~scores(project).has(texts)).sum()),
        int((~meaning.emotion_results(project).has(texts)).sum()),
        max((int((~each.has(texts)).sum()) for each in targets), default=0),
        int((~theming.theme_results(project).has(keys)).sum()) if project.themes else 0,
        not project.themes and _enough_for_themes(project, posts),
    )


def work_key(project: Project) -> str:
    """Return a hash of all that decides what work a project needs."""
    files = [each.posts_file for each in project.additions]
    deciding = [files, project.model, project.targets, [each.grouping for each in project.themes[-1:]]]
    return hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:16]


def finish(project: Project, model: Model | None, report: Reporter = silent, find: bool = True) -> None:
    """Give every post all its results. With ``find``, first themes come from a sample, before the rest.

    The record is read again between pieces, so posts and targets that are added meanwhile are taken in.
    """
    while project.additions and not _finished(project, model, report, find):
        pass


def project_task(arguments: dict[str, Any], folder: Path, report: Reporter) -> dict[str, Any]:
    """Run the job that finishes the ``project`` of this id, or that makes the model ``source`` its own."""
    project = project_with_id(arguments["project"])
    if source := arguments.get("source"):
        rescore(project, load_model(source), source, report)
    else:
        finish(project, own_model(project), report)
    return {"posts": project.posts, "model": project.model}


def score(project: Project, model: Model, posts: pd.DataFrame, report: Reporter = silent) -> None:
    """Score the posts that this model has not. The shipped ``compact`` gives and keeps all its results."""
    if model.identity == meaning.compact_identity():
        meaning.read_meaning(project, posts, report)
    score_posts(project, model, posts, report)


def score_first(project: Project, model: Model, posts: pd.DataFrame, seconds: float) -> None:
    """Score a random part of the unscored posts, or all of them, in about this time."""
    deadline, left = time.monotonic() + seconds, waiting(posts, scores(project))
    first = _FIRST_QUICK_POSTS if model.kind == "cnn" else _FIRST_SLOW_POSTS
    for piece in pieces(left, "Scoring", silent, first, seconds / 2):
        score(project, model, piece)
        if time.monotonic() > deadline:
            return


def rescore(project: Project, model: Model, source: str, report: Reporter = silent) -> None:
    """Score every post with another model, and only then make it the project's."""
    if project.additions:
        score(project, model, read_posts(project, _COLUMNS), report)
    use_model(project_with_id(project.id), model, source)
    vars(project).update(vars(project_with_id(project.id)))


def _finished(project: Project, model: Model | None, report: Reporter, find: bool) -> bool:
    """Do the work of the record as it stands, and return False as soon as the record asks for other work."""

    def changed() -> bool:
        vars(project).update(vars(project_with_id(project.id)))
        return work_key(project) != started

    started, posts = work_key(project), read_posts(project, _COLUMNS)
    # Reading takes nearly all the time, so progress is the share of the posts that have been read.
    read = meaning.emotion_results(project).has(posts[TEXT_KEY].to_numpy())
    done = float(read.mean())
    standing = part(report, done, done)
    if not scores(project).has(posts[TEXT_KEY].to_numpy()).all():
        if model is None or model.identity != project.model:
            model = own_model(project)
        if model is None:
            raise model_gone(project)
        score(project, model, posts, part(report, done, 1) if model.kind == "compact" else standing)
    if not project.themes and find and _enough_for_themes(project, posts):
        sampled = done + (1 - done) * min(SAMPLE_POSTS / len(posts), 1)
        theming.find_themes(project, posts, report=part(report, done, sampled), first=True)
    theming.refresh_themes(project, standing)
    if changed():
        return False
    _catch_up(project, posts[read], standing)
    unread = waiting(posts, meaning.emotion_results(project))
    for piece in pieces(unread, meaning.READING, part(report, done, 1)):
        meaning.read_piece(project, piece)
        theming.assign_themes(project, posts[posts[TEXT_KEY].isin(piece[TEXT_KEY])])
        if changed():
            return False
    _catch_up(project, posts, part(report, 1, 1))
    return not changed()


def _catch_up(project: Project, posts: pd.DataFrame, report: Reporter) -> None:
    theming.assign_themes(project, posts, part(report, 0, 0.5))
    meaning.read_targets(project, posts, part(report, 0.5, 1))


def _enough_for_themes(project: Project, posts: pd.DataFrame) -> bool:
    """Return whether the themes' sample has enough different posts, of those that are or may be scored."""
    sample = theming.theme_sample(posts)
    said, found = scores(project).lookup(sample[TEXT_KEY].to_numpy(), ["sentiment"])
    return enough_posts(sample["text"][~found | said["sentiment"].is_valid().to_numpy()])
