"""From stored predictions to the rows of the tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from msa_core.evaluation import metrics
from msa_core.evaluation.significance import paired_test
from msa_core.papers.lu2018 import paper
from msa_core.papers.lu2018.corpus import Corpus
from msa_core.papers.lu2018.paper import ANGLE_TABLE, GRID, ZERO_SHOT
from msa_core.papers.lu2018.systems import System
from msa_core.papers.runs import Result
from msa_core.storage import Array

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Outcome:
    """For each post, the fold that tested it and the class it was given; both -1 if none has."""

    system: System
    folds: Array
    predicted: Array
    right: Array
    seconds: float

    @property
    def scored(self) -> Array:
        return np.asarray(self.folds >= 0)


def outcomes(systems: Sequence[System], results: Mapping[str, Result], classes: Array) -> dict[str, Outcome]:
    """Return the outcome of each system that has finished a fold, by key."""
    found = {}
    for system in systems:
        folds, predicted, seconds = np.full(len(classes), -1), np.full(len(classes), -1), []
        for fold, tasks in enumerate(system.runs):
            if all(task.name in results for task in tasks):
                done = [results[task.name] for task in tasks]
                rows, said = np.concatenate([each.arrays[system.output] for each in done], axis=1)
                folds[rows], predicted[rows] = fold, said
                seconds.append(sum(each.seconds for each in done))
        if seconds:
            found[system.key] = Outcome(
                system, folds, predicted, predicted == classes, float(np.median(seconds))
            )
    return found


def compared(first: Outcome, second: Outcome) -> dict[str, float] | None:
    """Return the paired test on the posts that both have scored."""
    both = first.scored & second.scored
    return paired_test(first.right[both], second.right[both]) if both.any() else None


def accuracy_rows(found: Mapping[str, Outcome], corpus: Corpus, best: str) -> Iterator[Row]:
    """Yield a row for each system, tested against ``best``; for zero-shot, a row for each language."""
    grid = [outcome.scored for outcome in found.values() if outcome.system.table == GRID]
    everywhere = np.logical_and.reduce(grid) if grid else np.zeros(len(corpus.classes), bool)
    for key, outcome in found.items():
        system = outcome.system
        langs = {str(lang): corpus.langs == lang for lang in np.unique(corpus.langs[outcome.scored])}
        row: Row = {"system": system.name, "table": system.table}
        if system.mapping:
            row |= {"map": system.mapping.method, "pairs": system.mapping.pairs}
        if system.table == ZERO_SHOT:
            for lang, own in langs.items():
                accuracy = _accuracy(outcome, corpus.classes, own & outcome.scored)
                yield row | {"metric": f"accuracy_{lang}", "lang": lang, "paper": None} | accuracy
            continue
        row |= {"metric": "accuracy", "paper": paper.ACCURACY.get(key)}
        row |= _accuracy(outcome, corpus.classes, outcome.scored)
        row["by_lang"] = {
            lang: float(outcome.right[own & outcome.scored].mean()) for lang, own in langs.items()
        }
        row["seconds_a_fold"] = outcome.seconds
        if key in paper.ACCURACY_BY_LANG:
            row["paper_by_lang"] = paper.ACCURACY_BY_LANG[key]
        if key != best and best in found:
            row["against_ot"] = compared(outcome, found[best])
        if system.mapping and everywhere.any() and outcome.scored[everywhere].all():
            row["on_grid_folds"] = float(outcome.right[everywhere].mean())
        yield row


def angle_rows(corpus: Corpus) -> Iterator[Row]:
    """Return the mean angle of the test pairs under each map, with its spread over the pairs."""
    for mapping, by_lang in corpus.angles.items():
        for lang, angles in by_lang.items():
            mean, margin = float(angles.mean()), float(1.96 * angles.std() / np.sqrt(len(angles)))
            yield {
                "system": f"Word vectors, {mapping.title}", "table": ANGLE_TABLE, "metric": f"angle_{lang}",
                "map": mapping.method, "pairs": mapping.pairs, "lang": lang,
                "mean": mean, "sd": float(angles.std()), "low": mean - margin, "high": mean + margin,
                "paper": paper.ANGLES.get((mapping.key, lang)),
            }  # fmt: skip


def _accuracy(outcome: Outcome, classes: Array, rows: Array) -> Row:
    """Return an accuracy row. ``sd`` is over the folds; with one fold, it is the binomial estimate."""
    right, folds = outcome.right[rows], outcome.folds[rows]
    by_fold = [right[folds == fold].mean() for fold in np.unique(folds)]
    sd = np.std(by_fold, ddof=1) if len(by_fold) > 1 else right.std() / np.sqrt(len(right))
    counts = metrics.confusion(classes[rows], outcome.predicted[rows], range(3))
    low, high = metrics.bootstrap_interval(counts, metrics.accuracy_of)
    return {"mean": float(right.mean()), "sd": float(sd), "low": low, "high": high, "folds": len(by_fold)}
