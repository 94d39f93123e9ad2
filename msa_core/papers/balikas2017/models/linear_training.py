"""The four linear classifiers, with classes weighted to balance and C chosen by cross-validation."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from msa_core.models.targets import Targets
from msa_core.papers.balikas2017.models import heads
from msa_core.papers.balikas2017.models.linear import LinearWeights
from msa_core.papers.balikas2017.models.settings import LinearSettings
from msa_core.progress import Reporter, part, silent
from msa_core.storage import Array

Matrix = Any  # Dense or sparse, with rows of about unit length.


def train_linear(
    matrix: Matrix,
    targets: Targets,
    tasks: tuple[str, ...],
    classifier: str,
    settings: LinearSettings,
    seed: int = 0,
    report: Reporter = silent,
) -> tuple[LinearWeights, dict[str, float]]:
    """Train a separate classifier for each task, and return the weights with each task's C."""
    slopes, bias = np.zeros((matrix.shape[1], 8), np.float32), np.full(8, heads.NEVER, np.float32)
    chosen = {}
    for number, task in enumerate(tasks):
        answers = heads.answers(targets, task)
        rows = np.flatnonzero(answers.any(axis=1))
        own, classes, weights = matrix[rows], answers[rows].argmax(axis=1), targets.weight[rows]
        step = part(report, number / len(tasks), (number + 1) / len(tasks))
        chosen[task] = _best_c(own, classes, weights, classifier, settings, seed, step)
        present, fitted = _fit(own, classes, weights, classifier, chosen[task], seed)
        columns = heads.COLUMNS[task].start + present
        slopes[:, columns], bias[columns] = fitted.slopes, fitted.bias
        step(1.0, f"Fitted the {task} classifier")
    return LinearWeights(slopes, bias), chosen


def _best_c(
    matrix: Matrix,
    classes: Array,
    weights: Array,
    name: str,
    settings: LinearSettings,
    seed: int,
    report: Reporter,
) -> float:
    """Return the C with the lowest cross-validated MAEᴹ.

    Crammer-Singer's cost grows in step with C, so it climbs the grid only until the error rises.
    """
    if len(settings.c) == 1 or len(classes) < 2 * settings.folds:
        return max(settings.c)
    folds, chosen = heads.fold_numbers(classes, settings.folds, seed), np.empty(len(classes), int)
    errors: dict[float, float] = {}
    for number, c in enumerate(sorted(settings.c)):
        for fold in range(settings.folds):
            done = (number + fold / settings.folds) / len(settings.c)
            report(0.9 * done, f"Trying C = {c:g}: fold {fold + 1} of {settings.folds}")
            rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            present, fitted = _fit(matrix[rest], classes[rest], weights[rest], name, c, seed)
            chosen[held] = present[fitted.logits(matrix[held]).argmax(axis=1)]
        errors[c] = heads.macro_distance(classes, chosen)
        if name == "svm-cs" and errors[c] > min(errors.values()):
            break
    return min(errors, key=errors.__getitem__)


def _fit(
    matrix: Matrix, classes: Array, weights: Array, name: str, c: float, seed: int
) -> tuple[Array, LinearWeights]:
    """Fit one classifier, and return the classes present with a column of weights for each."""
    present, numbers, counts = np.unique(classes, return_inverse=True, return_counts=True)
    if len(present) == 1:
        return present, LinearWeights(np.zeros((matrix.shape[1], 1)), np.zeros(1))
    weights = weights * (counts.mean() / counts)[numbers]
    problems = [classes == each for each in present] if name == "logistic" and len(present) > 2 else [classes]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fits = [_estimator(name, c, seed, matrix).fit(matrix, y, sample_weight=weights) for y in problems]
    slopes, bias = np.concatenate([f.coef_ for f in fits]).T, np.concatenate([f.intercept_ for f in fits])
    if len(bias) == 1:  # Two classes share one boundary.
        slopes, bias = slopes * [-0.5, 0.5], bias * [-0.5, 0.5]
    return present, LinearWeights(slopes, bias)


def _estimator(name: str, c: float, seed: int, matrix: Matrix) -> Any:
    seed %= 2**32
    if name == "svm":
        return LinearSVC(C=c, tol=1e-2, random_state=seed)
    if name == "svm-cs":
        return LinearSVC(C=c, tol=0.1, multi_class="crammer_singer", random_state=seed)
    if name == "logistic" and matrix.shape[1] > matrix.shape[0]:
        return LogisticRegression(C=c, solver="liblinear", dual=True, tol=0.1, random_state=seed)
    return LogisticRegression(C=c, max_iter=300)
