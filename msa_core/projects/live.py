"""A project in memory as an analysis, which follows the stored project by redoing only what has changed."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from msa_core import __version__
from msa_core.analysis.scored import Analysis, text_keys
from msa_core.analysis.view import Settings, View
from msa_core.models.base import Model
from msa_core.projects import choices, meaning, theming
from msa_core.projects.additions import read_originals, read_posts
from msa_core.projects.backlog import Backlog, backlog_of
from msa_core.projects.corrections import corrections_version, stored_corrections
from msa_core.projects.parquet import TEXT_KEY, Results
from msa_core.projects.scoring import model_gone, scores, stored_scores
from msa_core.projects.store import Project
from msa_core.storage import Array
from msa_core.themes import ThemeSet
from msa_core.training.rows import learned

T = TypeVar("T")
_MAX_VIEWS = 3
_MIN_KEPT_WORDS = 20_000
_MIN_PAUSE_SECONDS, _PAUSE_RATIO = 6.0, 10  # Between taking in a job's results: times what that took.


class LiveProject:
    """A project's ``posts``, and the ``analysis`` of those that are scored. Sessions may share one.

    Call :meth:`refresh` first, and again whenever the project may have changed.
    """

    analysis: Analysis
    project: Project

    def __init__(self) -> None:
        self.posts = pd.DataFrame()
        self.themes: ThemeSet | None = None
        self._lock = threading.RLock()
        self._done: dict[str, tuple[Any, Any]] = {}
        self._views: dict[str, View] = {}
        self._files: dict[str, int] = {}
        self._next_results = 0.0

    @property
    def backlog(self) -> Backlog:
        """Return the work that the project waits for."""
        stamp = self._stamps("posts", "scores", "extras", "themes"), self._files
        return self.kept("backlog", stamp, lambda: backlog_of(self.project, self.posts))

    def load_posts(self, project: Project, posts: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return all the project's posts, scored or not. They are read only if its additions have changed."""
        stamp = [each.posts_file for each in project.additions], project.settings.get("written_in", "UTC")
        self.posts = self.kept("posts", stamp, lambda: read_posts(project) if posts is None else posts)
        return self.posts

    def has_news(self, project: Project) -> bool:
        """Return whether a job has stored more results, and it is time to take them in.

        The last scores are taken in at once, since they complete the headline.
        """
        if time.monotonic() >= self._next_results:
            return _result_files(project) != self._files
        if len(self.analysis.posts) == len(self.posts) or (files := _result_files(project)) == self._files:
            return False
        stored = scores(project)
        return self.kept(
            "all scored",
            (self._stamps("posts"), project.model, files.get(stored.folder.name)),
            lambda: bool(stored.has(self.posts[TEXT_KEY].to_numpy()).all()),
        )

    def refresh(
        self, project: Project, model: Model | None, patient: bool = False, posts: pd.DataFrame | None = None
    ) -> None:
        """Follow the record, the corrections and the stored results; if ``patient``, those only in time."""
        with self._lock:
            started, files = time.monotonic(), self._files
            if not patient or self.has_news(project):
                self._files = _result_files(project)
            self.project = project = deepcopy(project)
            self.load_posts(project, posts)
            stamp = self._stamps("posts"), project.model, self._count(scores(project))
            self.analysis = analysis = self.kept("scores", stamp, self._scored)
            analysis.title = project.name
            before = analysis.posts
            self._apply(model)
            if analysis.posts is not before or any(
                each.analysis is not analysis for each in self._views.values()
            ):
                self._views = {}
            if self._files != files:
                now = time.monotonic()
                self._next_results = now + max(_MIN_PAUSE_SECONDS, _PAUSE_RATIO * (now - started))

    def view(self, settings: Settings) -> View:
        """Return the view for these settings. The last few are kept until the analysis changes."""
        key = json.dumps(asdict(settings))
        with self._lock:
            view = self._views.pop(key, None)
            if view is None or view.everything is not self.analysis.posts:
                view = View(self.analysis, settings)
            self._views = dict([*self._views.items(), (key, view)][-_MAX_VIEWS:])
            return view

    def vectors(self, rows: pd.Index | None = None, encoder: str = meaning.DEFAULT_ENCODER) -> Array:
        """Return the vectors of the analysis's posts, or of some rows; zeros for those not yet read."""
        keys = self.analysis.source[TEXT_KEY].to_numpy()
        return meaning.stored_vectors(self.project, keys if rows is None else keys[rows], encoder)

    def kept(self, name: str, stamp: Any, make: Callable[[], T]) -> T:
        """Return what ``make`` gives, calling it again only when ``stamp`` differs."""
        with self._lock:
            if name not in self._done or self._done[name][0] != stamp:
                self._done[name] = stamp, make()
            made: T = self._done[name][1]
            return made

    def for_posts(self, name: str, make: Callable[[], T], *more: Any) -> T:
        """Return what ``make`` gives, calling it again only when the scored posts, or ``more``, differ."""
        return self.kept(name, (self._stamps("scores"), more), make)

    def _apply(self, model: Model | None) -> None:
        project, analysis = self.project, self.analysis
        keys = analysis.source[TEXT_KEY].to_numpy()
        read = self._count(meaning.emotion_results(project))
        toward = [
            self._count(meaning.target_results(project, each)) for each in meaning.project_targets(project)
        ]
        self.for_posts(
            "extras",
            lambda: analysis.apply_extras(meaning.stored_extras(project, keys)),
            read, project.targets, toward,
        )  # fmt: skip
        file = project.themes[-1].file if project.themes else None
        self.themes = self.kept("theme set", file, lambda: theming.stored_themes(project))
        self.for_posts(
            "themes", self._apply_themes, file, file and self._count(theming.theme_results(project))
        )
        rules = choices.project_rules(project)
        by_meaning = any(rule.kind == "like" for rule in rules)
        self.for_posts(
            "rules",
            lambda: analysis.apply_rules(rules, self.vectors() if by_meaning else None),
            rules, by_meaning and read,
        )  # fmt: skip
        self.for_posts(
            "corrections", lambda: analysis.apply_corrections(stored_corrections()), corrections_version()
        )
        adapted = self.for_posts("adapted", lambda: self._adapted(model), model is None)
        labelled = project.labels_are_audit and "label" in analysis.source
        self.for_posts(
            "audit",
            lambda: analysis.apply_audit(
                analysis.source["label"] if labelled else choices.audit_answers(project), adapted
            ),
            project.audit, labelled, model is None,
        )  # fmt: skip

    def _scored(self) -> Analysis:
        project, posts = self.project, self.posts
        results, found = stored_scores(project, posts[TEXT_KEY].to_numpy())
        if not found.any():
            raise model_gone(project)
        original = read_originals(project, posts)
        if not found.all():
            posts, original = posts[found].reset_index(drop=True), original[found]
        if len(posts) >= _MIN_KEPT_WORDS:
            posts = posts.join(self._words(posts, results["lang"]))
        return Analysis(project.name, posts, results, original)

    def _words(self, posts: pd.DataFrame, langs: pd.Series) -> pd.DataFrame:
        """Return the posts' searchable forms, which are slow to make and so are kept for a large project."""
        kept = Results(self.project, "words", f"{__version__} {pd.__version__} {self.project.model}")
        keys = posts[TEXT_KEY].to_numpy()
        if (missing := ~kept.has(keys)).any():
            kept.append(keys[missing], text_keys(posts["text"].astype("str")[missing], langs[missing]))
        return kept.lookup(keys, ["folded", "repeat_key", "opening_key"])[0].to_pandas()

    def _apply_themes(self) -> None:
        analysis = self.analysis
        if self.themes is None:
            analysis.apply_themes(analysis.posts["theme"].where(np.zeros(len(analysis.posts), bool)))
            return
        ids, assigned = theming.theme_ids(self.project, analysis.source["key"].to_numpy())
        if not assigned.all():
            # Posts are read in the order of their hashes, so those before the first gap are a fair sample,
            # whereas all that have a theme might be last week's alone.
            hashes = analysis.source[TEXT_KEY].to_numpy()
            assigned = hashes < hashes[~assigned].min()
        texts, shown = analysis.posts["text"], self.themes.visible
        examples = texts[texts.isin([text for theme in shown for text in theme.examples])].drop_duplicates()
        rows = dict(zip(examples, examples.index, strict=True))
        analysis.apply_themes(
            self.themes.labels(ids),
            {theme.name: theme.phrases for theme in shown},
            {theme.name: [rows[text] for text in theme.examples if text in rows] for theme in shown},
            assigned,
        )

    def _adapted(self, model: Model | None) -> Array:
        """Return which posts the model learned from. If it does not say, any corrected post may be one."""
        texts = self.analysis.posts["text"]
        if model is not None and (known := learned(model, texts)) is not None:
            return known
        reviewed = "review" in model.card if model else "-reviewed" in self.project.model_name
        return np.asarray(texts.isin(list(self.analysis.corrections))) & reviewed

    def _count(self, results: Results) -> int:
        return self._files.get(results.folder.name, 0)

    def _stamps(self, *names: str) -> list[Any]:
        return [self._done[name][0] for name in names]


def _result_files(project: Project) -> dict[str, int]:
    """Count the files of each kind of result. They only ever grow in number."""
    folders = (path for path in project.folder.glob("results/*") if not path.name.startswith("words-"))
    return {path.name: len(list(path.glob("*.parquet"))) for path in folders}
