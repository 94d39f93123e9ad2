"""The two tasks: which of them a set of posts can teach, and how their logits become answers."""

import numpy as np

from msa_core.errors import MsaError
from msa_core.models import ratings
from msa_core.models.base import Scores
from msa_core.models.targets import Targets
from msa_core.storage import Array

SENTIMENT, RATING = "sentiment", "rating"
COLUMNS = {SENTIMENT: slice(0, 3), RATING: slice(3, 8)}
NEVER = -30.0  # The logit of a class that no training post has.
RULES = {"likeliest": ratings.likeliest_rating, "median": ratings.median_rating}


def answers(targets: Targets, task: str) -> Array:
    """Return each post's target probabilities for a task; all zero where it has no label."""
    return targets.rating if task == RATING else targets.sentiment


def tasks_of(targets: Targets, multitask: bool = True) -> tuple[str, ...]:
    """Return the tasks to train, the primary one first."""
    tasks = tuple(task for task in (RATING, SENTIMENT) if answers(targets, task).any())
    if not tasks:
        raise MsaError("No training post has a label or a rating.", "Give labelled posts.")
    return tasks if multitask else tasks[:1]


def take(targets: Targets, rows: Array) -> Targets:
    """Return the targets of the posts with these numbers."""
    return Targets(*(array[rows] for array in vars(targets).values()))


def as_scores(logits: Array, tasks: tuple[str, ...]) -> Scores:
    """Convert eight logits to scores.

    Without a sentiment head, each polarity takes its higher rating logit.
    """
    sentiment, rating = logits[:, COLUMNS[SENTIMENT]], logits[:, COLUMNS[RATING]]
    if SENTIMENT not in tasks:
        sentiment = np.maximum.reduceat(rating, [0, 2, 3], axis=1)
    return Scores(sentiment, rating if RATING in tasks else None)


def macro_distance(classes: Array, chosen: Array) -> float:
    """Return the MAEᴹ of class numbers, for model selection during training."""
    distances = np.abs(classes - chosen)
    return float(np.mean([distances[classes == number].mean() for number in np.unique(classes)]))


def fold_numbers(classes: Array, folds: int, seed: int) -> Array:
    """Return each row's fold, stratified by class."""
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    return np.asarray(np.argsort(order) % folds)
