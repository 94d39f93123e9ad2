"""Reading a hub classifier's labels by their names."""

import re
from collections.abc import Sequence

import numpy as np

from msa_core.errors import MsaError
from msa_core.storage import Array

_RATINGS = {
    "very negative": -2, "negative": -1, "neg": -1, "neutral": 0, "neu": 0, "mixed": 0,
    "positive": 1, "pos": 1, "very positive": 2,
    "ネガティブ": -1, "中立": 0, "ポジティブ": 1, "负面": -1, "消极": -1, "中性": 0, "正面": 1, "积极": 1,
    **{f"{stars} star{end}": stars - 3 for stars in range(1, 6) for end in ("", "s")},
}  # fmt: skip


def label_ratings(repo: str, names: Sequence[str]) -> Array:
    """Return each label's rating from -2 to 2. Uninformative names such as ``LABEL_0`` are refused."""
    plain = [re.sub(r"[\s_-]+", " ", name.lower().partition("(")[0]).strip() for name in names]
    if len(names) < 2 or not all(name in _RATINGS for name in plain):
        raise MsaError(
            f"{repo} calls its labels {', '.join(names[:8])}, which do not name sentiments. Choose a "
            "classifier whose labels are negative, neutral and positive, or one to five stars."
        )
    return np.array([_RATINGS[name] for name in plain])
