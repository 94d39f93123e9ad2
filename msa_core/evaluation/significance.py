"""Significance tests between two systems."""

from collections.abc import Mapping

import numpy as np

from msa_core.storage import Array

LEVEL = 0.05


def paired_test(first: Array, second: Array) -> dict[str, float]:
    """Compare two systems by which of the same posts each got right.

    Gives the ``difference`` in accuracy (first minus second), its 95% interval ``low`` to ``high``,
    and the two-sided ``p`` of McNemar's exact test. Where a side is the mean of several runs, so
    that a post can be partly right, ``p`` is from the normal approximation.
    """
    from scipy.special import bdtr, ndtr

    gains = np.asarray(first, float) - np.asarray(second, float)
    difference, error = float(gains.mean()), float(gains.std() / np.sqrt(len(gains)))
    won, lost = int((gains > 0).sum()), int((gains < 0).sum())
    if not won + lost:
        p = 1.0
    elif np.isin(gains, (-1, 0, 1)).all():
        p = min(1.0, 2 * float(bdtr(min(won, lost), won + lost, 0.5)))
    else:
        p = 2 * float(ndtr(-abs(difference) / error)) if error else 0.0
    return {
        "difference": difference,
        "low": difference - 1.96 * error,
        "high": difference + 1.96 * error,
        "p": p,
    }


def in_points(test: Mapping[str, float]) -> str:
    """Format a :func:`paired_test` as points of accuracy, with its interval and p."""
    p = "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"
    difference, low, high = (f"{test[name] * 100:+.1f}" for name in ("difference", "low", "high"))
    return f"{difference} points ({low} to {high}, {p})"
