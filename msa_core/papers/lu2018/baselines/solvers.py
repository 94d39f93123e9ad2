"""Binary word n-grams, and the linear SVM and Naive Bayes that scikit-learn fits on them."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from msa_core.errors import MsaError
from msa_core.models.neural.sequences import Sequences
from msa_core.storage import Array

_PAIRS = list(combinations(range(3), 2))
_NEVER = -30.0  # The logit of a class that the training posts lack.


def post_ngrams(tokens: Sequence[str], longest: int) -> set[str]:
    """Return a post's n-grams of one to ``longest`` tokens."""
    return {
        " ".join(tokens[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(tokens) - size + 1)
    }


def ngram_columns(posts: Iterable[Sequence[str]], longest: int, min_count: int = 1) -> dict[str, int]:
    """Number the n-grams that occur in at least ``min_count`` posts, whatever their language."""
    counts = Counter(ngram for post in posts for ngram in post_ngrams(post, longest))
    kept = sorted(ngram for ngram, count in counts.items() if count >= min_count)
    return {ngram: column for column, ngram in enumerate(kept)}


def ngram_matrix(posts: Iterable[Sequence[str]], columns: Mapping[str, int], longest: int) -> csr_array:
    """Return the binary post-by-n-gram matrix."""
    rows = Sequences.of(
        [sorted(columns[ngram] for ngram in post_ngrams(post, longest) if ngram in columns) for post in posts]
    )
    ends = np.r_[0, np.cumsum(rows.lengths)].astype(np.int32)
    shape = (len(rows), len(columns))
    return csr_array((np.ones(len(rows.ids)), rows.ids.astype(np.int32), ends), shape=shape)


@dataclass(frozen=True)
class LinearSettings:
    """The baselines' settings: the longest ``ngrams``, the SVM's cost ``c`` and Naive Bayes's ``smoothing``.

    ``balance`` weighs the classes as if they were equally common.
    """

    ngrams: int = 2
    min_count: int = 1
    c: float = 0.1
    smoothing: float = 1.0
    balance: bool = True

    def __post_init__(self) -> None:
        if not (1 <= self.ngrams <= 5 and self.min_count >= 1):
            raise MsaError("ngrams must be from 1 to 5, and min_count 1 or more.", "Change them.")
        if not (0 < self.c < np.inf and 0 < self.smoothing < np.inf):
            raise MsaError("c and smoothing must be numbers above 0.", "Change them.")


PRESETS = {"default": LinearSettings(), "paper": LinearSettings(c=1.0, balance=False)}


@dataclass(frozen=True, eq=False)
class LinearWeights:
    """Three columns of ``weights``: one a class or, if ``pairwise``, one for each pair of classes."""

    weights: Array
    bias: Array
    pairwise: bool

    def logits(self, posts: csr_array) -> Array:
        """Return a logit for each sentiment.

        With pairwise margins a class gets its worst, so the class that wins both its votes comes first.
        """
        margins = np.asarray(posts @ self.weights + self.bias)
        if not self.pairwise:
            return margins
        logits = np.full(margins.shape, np.inf)
        for margin, (first, second) in zip(margins.T, _PAIRS, strict=True):
            logits[:, first] = np.minimum(logits[:, first], -margin)
            logits[:, second] = np.minimum(logits[:, second], margin)
        return logits


def fit_svm(posts: csr_array, classes: Array, settings: LinearSettings, seed: int = 0) -> LinearWeights:
    """Fit one-vs-one linear SVMs with the hinge loss, for ``classes`` 0 to 2."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights, bias = np.zeros((posts.shape[1], 3), np.float32), np.zeros(3, np.float32)
    for column, (first, second) in enumerate(_PAIRS):
        if first not in classes or second not in classes:
            bias[column] = _NEVER * ((first in classes) - (second in classes))
            continue
        rows = np.flatnonzero((classes == first) | (classes == second))
        balance = "balanced" if settings.balance else None
        svm = LinearSVC(C=settings.c, loss="hinge", class_weight=balance, max_iter=2000, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm.fit(posts[rows], classes[rows] == second)
        weights[:, column], bias[column] = svm.coef_[0], svm.intercept_[0]
    return LinearWeights(weights, bias, pairwise=True)


def fit_naive_bayes(
    posts: csr_array, classes: Array, settings: LinearSettings, seed: int = 0
) -> LinearWeights:
    """Fit multinomial Naive Bayes, which ignores the seed."""
    from sklearn.naive_bayes import MultinomialNB

    bayes = MultinomialNB(alpha=settings.smoothing, fit_prior=not settings.balance).fit(posts, classes)
    weights, bias = np.zeros((posts.shape[1], 3), np.float32), np.full(3, _NEVER, np.float32)
    weights[:, bayes.classes_] = (bayes.feature_log_prob_ - bayes.feature_log_prob_.max(axis=0)).T
    weights[:, np.setdiff1d(range(3), bayes.classes_)] = weights.min(axis=1, keepdims=True)
    bias[bayes.classes_] = bayes.class_log_prior_
    return LinearWeights(weights, bias, pairwise=False)
