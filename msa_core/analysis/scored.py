"""Scoring a file of posts into an analysis, which the dashboard, the report and Review all read."""

from __future__ import annotations

import time
from collections.abc import Mapping

import numpy as np
import pandas as pd

from msa_core.analysis import matching
from msa_core.analysis.drivers import PhraseIndex
from msa_core.data import PostTable, read_posts
from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.models.base import BATCH_POSTS, Model
from msa_core.paths import ASSETS
from msa_core.progress import Reporter, silent
from msa_core.storage import Array

TEXT_ROLES = ("id", "text", "topic", "author", "url", "label")
WEIGHTS = ("reach", "engagement")
_SCORES = dict(zip(SENTIMENTS, (-1.0, 0.0, 1.0), strict=True))
_MAX_CACHED_KEYWORDS = 100
SAMPLE_TITLE = "Sample posts"
_FIRST_PIECE = 64
_PIECE_SECONDS = 1.0


class Analysis:
    """A scored file: ``source`` holds the posts, ``results`` the model's columns, and ``original`` the file.

    ``posts`` joins the first two for counting, and adds:

    - ``predicted``, the model's answer, while ``sentiment`` and ``score`` (-1, 0, 1) follow corrections;
    - ``checked``, whether there is a correction, and ``label``, the file's own label or its correction;
    - ``repeat``, equal for a post and its copies, and ``draw``, a fixed random order.
    """

    def __init__(
        self, title: str, source: pd.DataFrame, results: pd.DataFrame, original: pd.DataFrame
    ) -> None:
        self.title = title
        self.source, self.results, self.original = (
            frame.reset_index(drop=True) for frame in (source, results, original)
        )
        self.model = str(self.results["model"].iloc[0])
        given = self.source.reindex(columns=[*TEXT_ROLES, *WEIGHTS, "time"])
        posts = given[list(TEXT_ROLES)].astype("str").join(self.results.drop(columns="model"))
        posts["text"] = posts["text"].fillna("")
        for name in ("topic", "author"):
            posts[name] = _one_spelling(posts[name])
        for name in WEIGHTS:
            posts[name] = pd.to_numeric(given[name], errors="coerce").astype(float).clip(0, 1e12)
        posts["time"] = pd.to_datetime(given["time"]).dt.as_unit("us")
        self.folded = matching.searchable(posts["text"], posts["lang"])
        posts["repeat"] = matching.repeat_keys(self.folded).factorize()[0]
        posts["draw"] = np.random.default_rng(0).permutation(len(posts))
        self._uncorrected = posts.assign(predicted=posts["sentiment"].astype("str"))
        self._mentions: dict[tuple[str, ...], Array] = {}
        self.phrases = PhraseIndex()
        self.apply_corrections({})

    @property
    def model_name(self) -> str:
        """Return the model's name without its content hash."""
        return self.model.rpartition("@")[0]

    @property
    def zoned(self) -> bool:
        """Return whether the file's times state their offset."""
        return self.posts["time"].dt.tz is not None

    def has(self, column: str) -> bool:
        """Return whether any post has a value in this column of ``posts``."""
        return bool(self.posts[column].notna().any())

    def apply_corrections(self, corrections: Mapping[str, str]) -> None:
        """Replace the model's predictions with these corrections, given by text. Copies of a post follow it.

        The model's intensity would contradict a changed answer, so such a post takes -1, 0 or 1.
        """
        posts = self._uncorrected
        named = posts[posts["text"].isin(list(corrections))]
        by_repeat = dict(zip(named["repeat"], named["text"].map(corrections), strict=True))
        answer = posts["repeat"].map(by_repeat).astype("str").where(posts["predicted"].notna())
        checked = answer.notna()
        sentiment = answer.where(checked, posts["predicted"])
        score = sentiment.map(_SCORES).astype(float)
        changed = checked & (answer != posts["predicted"]) & posts["intensity"].notna()
        self.corrections = dict(corrections)
        self.posts = posts.assign(
            checked=checked,
            sentiment=sentiment,
            score=score,
            intensity=posts["intensity"].mask(changed, score),
            label=posts["label"].mask(checked & posts["label"].notna(), answer),
        )

    def mentioning(self, keywords: tuple[str, ...]) -> Array:
        """Return which posts hold any of the keywords."""
        if keywords not in self._mentions:
            if len(self._mentions) >= _MAX_CACHED_KEYWORDS:
                self._mentions.clear()
            self._mentions[keywords] = matching.mentions(self.folded, keywords)
        return self._mentions[keywords]


def _one_spelling(names: pd.Series) -> pd.Series:
    """Merge names that differ only in letter case, under the commonest spelling."""
    spellings = names.value_counts().index.to_series()
    commonest = spellings.groupby(spellings.str.lower().to_numpy()).transform("first")
    return names if commonest.equals(spellings) else names.map(commonest).astype("str")


def sample_table() -> PostTable:
    """Read the shipped sample: model-written posts about three invented brands."""
    return read_posts(ASSETS / "sample.csv")


class Scoring:
    """One model's pass over some posts. If interrupted, :meth:`run` resumes where it stopped."""

    def __init__(self, posts: pd.DataFrame, model: Model) -> None:
        if posts.empty:
            raise MsaError("The file has no posts.", "Choose one with at least a row of text.")
        self.model = model
        self._inputs = _inputs(posts)
        self._places = self._inputs.groupby(["text", "lang"], sort=False, dropna=False).ngroup().to_numpy()
        self._distinct = self._inputs[~pd.Series(self._places).duplicated()]
        self._pieces: list[pd.DataFrame] = []

    def fits(self, posts: pd.DataFrame, model: Model) -> bool:
        """Return whether the model, the texts and their languages are the same as this pass's."""
        return model.identity == self.model.identity and _inputs(posts).equals(self._inputs)

    def run(self, report: Reporter = silent) -> pd.DataFrame:
        """Score each distinct post once, and return the result columns for every post."""
        size, count = _FIRST_PIECE, len(self._distinct)
        while (done := sum(map(len, self._pieces))) < count:
            report(done / count, f"Scored {done:,} of {count:,} distinct posts")
            piece, started = self._distinct.iloc[done : done + size], time.monotonic()
            self._pieces.append(self.model.predict(piece["text"].tolist(), piece["lang"].tolist()))
            if time.monotonic() - started < _PIECE_SECONDS / 2:
                size = min(size * 2, BATCH_POSTS)
        results = pd.concat(self._pieces, ignore_index=True).astype({"sentiment": "str"})
        return results.iloc[self._places].reset_index(drop=True)


def analyse(title: str, table: PostTable, model: Model, report: Reporter = silent) -> Analysis:
    """Score a file's posts."""
    return Analysis(title, table.posts, Scoring(table.posts, model).run(report), table.original)


def _inputs(posts: pd.DataFrame) -> pd.DataFrame:
    return posts.reindex(columns=["text", "lang"]).astype("str").reset_index(drop=True)
