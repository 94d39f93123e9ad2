"""Splits of labelled posts: train, dev and test, and cross-validation folds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from msa_core.errors import MsaError
from msa_core.preprocessing.triage import as_texts
from msa_core.storage import Array

_SPLIT_NAMES = {
    "training": "train", "val": "dev", "valid": "dev", "validation": "dev", "development": "dev",
    "testing": "test",
}  # fmt: skip


def stratified_folds(strata: Iterable[Any], folds: int, seed: int = 0) -> Array:
    """Return each row's fold. Folds differ by at most one row in size, and in each stratum's share."""
    _, groups = np.unique(np.array([str(each) for each in strata]), return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    order = shuffled[np.argsort(groups[shuffled], kind="stable")]
    numbers = np.empty(len(groups), np.int64)
    numbers[order] = np.arange(len(groups)) % folds
    return numbers


def split_name(written: str) -> str:
    """Return ``train``, ``dev`` or ``test`` for their usual spellings; anything else in lower case."""
    name = written.strip().lower()
    return _SPLIT_NAMES.get(name, name)


def in_split(posts: pd.DataFrame, split: str | None) -> pd.DataFrame:
    """Return the posts of one split, however it is spelt; all of them for None."""
    if split is None:
        return posts
    names = [split_name(each) for each in as_texts(posts.reindex(columns=["split"])["split"])]
    chosen = posts[[name == split_name(split) for name in names]]
    if chosen.empty:
        present = ", ".join(sorted(set(names) - {""})[:10])
        remedy = f"Choose among {present}" if present else "The posts have no splits, so leave it out"
        raise MsaError(f"No post is in the split '{split}'.", f"{remedy}.")
    return chosen


def splits_of(posts: pd.DataFrame) -> list[str]:
    """Return the splits that the posts have, ``test`` first."""
    names = {split_name(each) for each in as_texts(posts.reindex(columns=["split"])["split"].unique())}
    return sorted(names - {""}, key=lambda name: (name != "test", name))
