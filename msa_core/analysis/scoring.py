"""Scoring a file for the dashboard, a piece at a time."""

from __future__ import annotations

import time

import pandas as pd

from msa_core.analysis.scored import Analysis
from msa_core.data import PostTable, read_posts
from msa_core.errors import MsaError
from msa_core.models.base import BATCH_POSTS, Model
from msa_core.paths import ASSETS
from msa_core.progress import Reporter, silent

SAMPLE_TITLE = "Sample posts"
_FIRST_PIECE = 64
_PIECE_SECONDS = 1.0


def sample_table() -> PostTable:
    """Read the shipped sample: model-written posts about three invented brands."""
    return read_posts(ASSETS / "sample.csv")


class Scoring:
    """One model's pass over some posts. If interrupted, :meth:`run` resumes where it stopped."""

    def __init__(self, posts: pd.DataFrame, model: Model) -> None:
        if posts.empty:
            raise MsaError("The file has no posts. Choose one with at least a row of text.")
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
