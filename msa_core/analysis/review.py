"""Choosing the posts to review."""

import numpy as np
import pandas as pd

from msa_core.labels import SENTIMENTS

_CHANCES = [f"p_{name}" for name in SENTIMENTS]


def doubtful(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the scored posts that nobody has checked, without duplicates, the least confident first."""
    waiting = posts[posts["predicted"].notna() & ~posts["checked"]]
    return waiting.sort_values("confidence", kind="stable").drop_duplicates("repeat")


def suspect_labels(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the unchecked posts whose label is probably wrong, the likeliest first.

    As in confident learning, the model must be at least as sure of its own answer as it is, on
    average, of posts that carry that label. The order is by its margin over the given label.
    """
    labelled = posts[posts["predicted"].notna() & posts["label"].notna()]
    chances, rows = labelled[_CHANCES].to_numpy(float), np.arange(len(labelled))
    given, said = (pd.Index(SENTIMENTS).get_indexer(labelled[column]) for column in ("label", "predicted"))
    counts = np.bincount(given, minlength=3)
    usual = np.where(counts > 0, np.bincount(given, chances[rows, given], 3) / np.maximum(counts, 1), 0.5)
    suspect = (given != said) & (chances[rows, said] >= usual[said]) & ~labelled["checked"].to_numpy()
    margin = chances[rows, said] - chances[rows, given]
    return labelled[suspect].iloc[np.argsort(-margin[suspect], kind="stable")].drop_duplicates("repeat")
