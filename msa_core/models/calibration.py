"""Calibration of logits into probabilities, for each language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from msa_core.storage import Array

Balance = bool | Mapping[str, float]

ANY_LANGUAGE = "*"
_PRIOR_ROWS = 20.0  # How firmly a language with few rows is held to the fit of all languages.


def softmax(logits: Array) -> Array:
    """Convert rows of logits to rows of probabilities."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True, initial=-np.inf))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def balancing_weights(classes: Array, langs: Sequence[str], balance: Balance = True) -> Array:
    """Return row weights, 1 on average, that move each language's classes towards being equally common."""
    weights = np.ones(len(classes))
    for lang in set(langs):
        rows = np.array(langs) == lang
        _, inverse, counts = np.unique(classes[rows], return_inverse=True, return_counts=True)
        own = counts[inverse] ** -float(balance.get(lang, 1) if isinstance(balance, Mapping) else balance)
        weights[rows] = own / own.mean()
    return weights


@dataclass(frozen=True)
class Calibration:
    """A scale and a bias per class for one head's logits, fitted for each language."""

    by_lang: dict[str, list[float]] = field(default_factory=dict)

    def probabilities(self, logits: Array, langs: Sequence[str]) -> Array:
        """Return the calibrated probabilities of posts in these languages."""
        general = self.by_lang.get(ANY_LANGUAGE, _unchanged(logits))
        number = {lang: row for row, lang in enumerate(self.by_lang, 1)}
        rows = np.fromiter(map(number.get, langs, repeat(0)), np.intp, len(langs))
        # With the classes along the first axis in memory, each step runs over whole columns.
        fits = np.array([general, *self.by_lang.values()]).T.take(rows, axis=1)
        return softmax((np.ascontiguousarray(logits.T) * fits[0] + fits[1:]).T)

    @classmethod
    def fit(
        cls, logits: Array, langs: Sequence[str], classes: Array, weights: Array | None = None
    ) -> Calibration:
        """Fit by maximum likelihood to held-out ``classes``, which count from 0."""
        weights = np.ones(len(classes)) if weights is None else weights
        general = _fit(logits, classes, weights, np.array(_unchanged(logits)), _PRIOR_ROWS / 4)
        by_lang = {ANY_LANGUAGE: general.tolist()}
        for lang in sorted(set(langs)):
            rows = np.array(langs) == lang
            by_lang[lang] = _fit(logits[rows], classes[rows], weights[rows], general, _PRIOR_ROWS).tolist()
        return cls(by_lang)


def _unchanged(logits: Array) -> list[float]:
    return [1.0] + [0.0] * logits.shape[1]


def _fit(logits: Array, classes: Array, weights: Array, prior: Array, firmness: float) -> Array:
    from scipy.optimize import minimize

    truth = np.eye(logits.shape[1])[classes]

    def loss(fit: Array) -> tuple[float, Array]:
        probabilities = softmax(logits * fit[0] + fit[1:])
        error = (probabilities - truth) * weights[:, None]
        surprise = -weights @ np.log((probabilities * truth).sum(axis=1) + 1e-12)
        slope = np.r_[(error * logits).sum(), error.sum(axis=0)] + firmness * (fit - prior)
        return float(surprise + firmness / 2 * ((fit - prior) ** 2).sum()), slope

    bounds = [(0.01, 20.0)] + [(-10.0, 10.0)] * logits.shape[1]
    return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x.round(4))
