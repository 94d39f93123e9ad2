"""The filtered posts, deduplicated, weighted and placed in time as the analyst chose."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from msa_core.analysis import matching
from msa_core.analysis.estimates import summarise
from msa_core.analysis.periods import TwoPeriods, local_times
from msa_core.analysis.scored import WEIGHTS, Analysis
from msa_core.errors import MsaError


@dataclass(frozen=True)
class Settings:
    """The analyst's filters. Empty ones keep every post; days are inclusive ISO dates on the chosen clock.

    With ``keywords`` (a topic's name to its words), topics come from those and not from a column.
    ``periods`` are the first and last days of the two periods to compare.
    """

    search: str = ""
    langs: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    sentiments: list[str] = field(default_factory=list)
    first_day: str | None = None
    last_day: str | None = None
    fold: bool = False
    weight: str | None = None
    zone: str | None = None
    written_in: str = "UTC"
    step: str | None = None
    keywords: dict[str, list[str]] = field(default_factory=dict)
    periods: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Settings:
        """Read stored settings, ignoring any that this release does not know."""
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})


class View:
    """The rows of an analysis that pass the settings, as ``posts`` with ``when`` and ``weight`` columns."""

    def __init__(self, analysis: Analysis, settings: Settings | None = None) -> None:
        self.analysis, self.settings = analysis, settings or Settings()
        self.everything = analysis.posts
        when = local_times(self.everything["time"], self.settings.zone, self.settings.written_in)
        posts = self.everything.assign(when=when, weight=self._weights())[self._kept(when)]
        self.repeats = int(posts.duplicated(["repeat", "topic"]).sum())
        if self.settings.fold:
            earliest = posts[["when", "repeat", "topic"]].sort_values("when", kind="stable")
            posts = posts[~earliest.duplicated(["repeat", "topic"]).sort_index()]
        self.posts = posts

    @cached_property
    def overall(self) -> pd.Series:
        """Return the estimates for all the posts."""
        return summarise(self.posts).iloc[0]

    @cached_property
    def by_topic(self) -> pd.DataFrame:
        """Return a row for each post under each of the largest topics. Keywords may give a post several."""
        if self.settings.keywords:
            parts = [
                self.posts[self._mentions(name)[self.posts.index]].assign(topic=name)
                for name in self._chosen_keywords()
            ]
            return pd.concat(parts)
        largest = self.posts["topic"].value_counts().index[: matching.MAX_TOPICS]
        return self.posts[self.posts["topic"].isin(largest)]

    @cached_property
    def two_periods(self) -> TwoPeriods | None:
        """Return the chosen periods, else the two halves of the posts if they span two days."""
        chosen = self.settings.periods
        return TwoPeriods.from_days(chosen) if chosen else TwoPeriods.halves(self.posts["when"])

    def group(self, kind: str | None, name: str | None = None) -> pd.DataFrame:
        """Return the posts of one ``lang``, ``topic`` or ``author``, or all of them for no kind."""
        posts = self.grouped_by(kind)
        return posts if kind is None else posts[posts[kind] == name]

    def grouped_by(self, kind: str | None) -> pd.DataFrame:
        """Return the frame in which to group by this column."""
        return self.by_topic if kind == "topic" else self.posts

    def _kept(self, when: pd.Series) -> np.ndarray:
        settings, posts = self.settings, self.everything
        keep = matching.search(self.analysis.folded, settings.search)
        for column, wanted in (("lang", settings.langs), ("sentiment", settings.sentiments)):
            if wanted:
                keep &= posts[column].isin(wanted).to_numpy()
        if settings.topics and settings.keywords:
            keep &= np.any([self._mentions(name) for name in self._chosen_keywords()], axis=0)
        elif settings.topics:
            keep &= posts["topic"].isin(settings.topics).to_numpy()
        if settings.first_day:
            keep &= (when >= pd.Timestamp(settings.first_day)).to_numpy()
        if settings.last_day:
            keep &= (when.dt.floor("D") <= pd.Timestamp(settings.last_day)).to_numpy()
        return keep

    def _chosen_keywords(self) -> list[str]:
        names = list(self.settings.keywords)
        return [name for name in names if name in self.settings.topics] or names

    def _mentions(self, name: str) -> np.ndarray:
        return self.analysis.mentioning(tuple(self.settings.keywords[name]))

    def _weights(self) -> pd.Series | float:
        """Return the reach or engagement plus one, so that a post with none still counts."""
        name = self.settings.weight
        if name is None:
            return 1.0
        if name not in WEIGHTS or not self.analysis.has(name):
            raise MsaError(f"The file has no column of {name} to weight by.", "Count each post once instead.")
        return 1 + self.everything[name].fillna(0)
