"""A network's training targets, as plain arrays."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from msa_core.labels import RATINGS, SENTIMENTS
from msa_core.storage import Array

if TYPE_CHECKING:
    import pandas as pd

SOFT_COLUMNS = [f"p_{name}" for name in SENTIMENTS]
SOFT_RATING_COLUMNS = [f"p_rating_{rating}" for rating in RATINGS]


@dataclass(frozen=True)
class Targets:
    """Training targets with one row per post. A task's row is all zero where the post has no label for it.

    ``offset`` is added to the eight logits (three sentiments, five ratings) in training only.
    Set to the log class shares of a post's source, it lets each source keep its own idea of how
    common "neutral" is, and leaves the network answering as if all classes were equally common.
    """

    sentiment: Array
    rating: Array
    weight: Array
    offset: Array

    def __len__(self) -> int:
        return len(self.weight)

    @classmethod
    def from_classes(cls, classes: Array) -> Targets:
        """Build targets from sentiment classes (0 to 2) alone."""
        rows = len(classes)
        return cls(
            np.eye(3, dtype=np.float32)[classes],
            np.zeros((rows, 5), np.float32),
            np.ones(rows, np.float32),
            np.zeros((rows, 8), np.float32),
        )

    @classmethod
    def from_posts(cls, posts: pd.DataFrame, balance: bool = False) -> Targets:
        """Read ``label``, and where present ``rating``, ``weight``, ``source`` and soft ``p_*``."""
        table = posts.reindex(
            columns=["label", "rating", "weight", "source", *SOFT_COLUMNS, *SOFT_RATING_COLUMNS]
        )
        hard = np.column_stack([table["label"].isin([name]) for name in SENTIMENTS])
        soft = table[SOFT_COLUMNS].to_numpy(np.float32, na_value=np.nan)
        is_soft = ~np.isnan(soft).any(axis=1)
        sentiment = np.where(is_soft[:, None], soft, hard).astype(np.float32)
        stars = table["rating"].to_numpy(np.float32, na_value=np.nan)
        rating = (stars[:, None] == np.arange(-2, 3)).astype(np.float32)
        soft_rating = table[SOFT_RATING_COLUMNS].to_numpy(np.float32, na_value=np.nan)
        rating = np.where(np.isnan(soft_rating), rating, soft_rating)
        offset = np.zeros((len(table), 8), np.float32)
        if balance:
            sources = table["source"].factorize()[0]
            for source in np.unique(sources):
                rows = (sources == source) & ~is_soft
                offset[rows] = np.r_[_log_shares(sentiment[rows]), _log_shares(rating[rows])]
        return cls(sentiment, rating, table["weight"].to_numpy(np.float32, na_value=1.0), offset)


def _log_shares(answers: Array) -> Array:
    counts = answers.sum(axis=0) + 0.5
    return np.log(counts / counts.mean())
