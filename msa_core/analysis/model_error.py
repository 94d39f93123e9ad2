"""Shares corrected for the model's error, from the posts that carry a label.

This is double sampling: the labelled posts tell what the model's "negative", "neutral" and
"positive" really were, and all posts tell how often it said each. It needs the labelled posts to be
a fair sample of those given the same answer, so corrections from Review, which are chosen for
their low confidence, never add to them.
"""

import numpy as np
import pandas as pd

from msa_core.analysis.estimates import Z
from msa_core.labels import SENTIMENTS

MIN_LABELLED = 30
_MEASURES = dict(zip((*SENTIMENTS, "net"), np.vstack([np.eye(3), [-1.0, 0.0, 1.0]]), strict=True))
_COLUMNS = [
    "labelled",
    "accuracy",
    "model_net",
    *(m + end for m in _MEASURES for end in ("", "_low", "_high")),
]


def corrected_shares(posts: pd.DataFrame, by: str) -> pd.DataFrame:
    """Return the model's accuracy and the corrected estimates for each group that has enough labels.

    A group is corrected with its own labels alone, since the model errs differently in each.
    """
    scored = posts.loc[posts["predicted"].notna(), [by, "predicted", "label", "weight"]]
    if not scored["label"].notna().any():
        scored = scored.iloc[:0]
    rows = {
        name: _corrected(group)
        for name, group in scored.groupby(by, observed=True)
        if group["label"].count() >= MIN_LABELLED
    }
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=_COLUMNS)


def _corrected(posts: pd.DataFrame) -> dict[str, float]:
    said, truth = (pd.Index(SENTIMENTS).get_indexer(posts[column]) for column in ("predicted", "label"))
    weight, known = posts["weight"].to_numpy(float), truth >= 0
    said_share = np.bincount(said, weight, 3) / weight.sum()
    size = weight.sum() ** 2 / (weight**2).sum()
    table = np.bincount(said[known] * 3 + truth[known], weight[known], 9).reshape(3, 3)
    checked = table.sum(axis=1, keepdims=True)
    sizes = checked[:, 0] ** 2 / np.maximum(np.bincount(said[known], weight[known] ** 2, 3), 1e-12)
    really = np.where(checked > 0, table / np.maximum(checked, 1e-12), np.eye(3))
    # Half a post in each cell keeps a stratum with few or unanimous labels from looking certain.
    padded = (really * sizes[:, None] + 0.5) / (sizes[:, None] + 1.5)
    found = {
        "labelled": int(known.sum()),
        "accuracy": float((said[known] == truth[known]).mean()),
        "model_net": said_share[2] - said_share[0],
    }
    for name, values in _MEASURES.items():
        means = really @ values
        value = said_share @ means
        within = padded @ values**2 - (padded @ values) ** 2
        variance = said_share**2 @ (within / np.maximum(sizes, 1)) + said_share @ (means - value) ** 2 / size
        half = Z * np.sqrt(variance)
        found |= {
            name: value,
            f"{name}_low": max(value - half, values.min()),
            f"{name}_high": min(value + half, 1),
        }
    return found
