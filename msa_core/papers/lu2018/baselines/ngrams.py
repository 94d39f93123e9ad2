"""Posts as binary word n-grams."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from msa_core.models.neural.sequences import Sequences


def post_ngrams(tokens: Sequence[str], longest: int) -> set[str]:
    """Return a post's n-grams of one to ``longest`` tokens."""
    return {
        " ".join(tokens[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(tokens) - size + 1)
    }


def ngram_columns(posts: Iterable[Sequence[str]], longest: int, least: int = 1) -> dict[str, int]:
    """Number the n-grams that occur in at least ``min_count`` posts, whatever their language."""
    counts = Counter(ngram for post in posts for ngram in post_ngrams(post, longest))
    kept = sorted(ngram for ngram, count in counts.items() if count >= least)
    return {ngram: column for column, ngram in enumerate(kept)}


def ngram_matrix(posts: Iterable[Sequence[str]], columns: Mapping[str, int], longest: int) -> csr_array:
    """Return the binary post-by-n-gram matrix."""
    rows = Sequences.of(
        [sorted(columns[ngram] for ngram in post_ngrams(post, longest) if ngram in columns) for post in posts]
    )
    ends = np.r_[0, np.cumsum(rows.lengths)].astype(np.int32)
    shape = (len(rows), len(columns))
    return csr_array((np.ones(len(rows.ids)), rows.ids.astype(np.int32), ends), shape=shape)
