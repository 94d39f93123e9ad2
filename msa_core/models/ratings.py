"""Decision rules from five-point probabilities to one rating."""

import numpy as np

from msa_core.labels import RATINGS
from msa_core.storage import Array

# The ratings that each sentiment (negative, neutral, positive) admits.
_LOWEST, _HIGHEST = np.array([-2, -1, 0]), np.array([0, 1, 2])


def median_rating(probabilities: Array) -> Array:
    """Return the median rating, which minimises MAEᴹ under equal class shares."""
    return np.asarray((probabilities.cumsum(axis=1)[:, :-1] < 0.5).sum(axis=1) - 2)


def likeliest_rating(probabilities: Array) -> Array:
    """Return the rating with the highest probability, as in Balikas et al."""
    return np.asarray(probabilities.argmax(axis=1) - 2)


def expected_rating(probabilities: Array) -> Array:
    """Return the expected rating, which results call ``intensity``."""
    return np.asarray(probabilities @ np.array(RATINGS, float))


def agreeing(ratings: Array, classes: Array) -> Array:
    """Clip ratings so that they do not contradict the sentiment classes (0 to 2)."""
    return np.asarray(np.clip(ratings, _LOWEST[classes], _HIGHEST[classes]))
