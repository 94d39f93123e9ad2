"""From stored predictions to the rows of the tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from msa_core.papers.balikas2017.systems import NOTEBOOK, System
from msa_core.papers.runs import Result
from msa_core.storage import Array

Row = dict[str, Any]
Key = tuple[str, bool]
TABLES = {"macro_mae": "Five points: MAEᴹ, lower is better", "micro_f1": "Five points: micro-F1"}


@dataclass(frozen=True, eq=False)
class Outcome:
    """A system's ``distances`` from the true rating: a row per finished seed, and a column per test tweet."""

    system: System
    distances: Array
    seconds: float
    c: float | None = None


def outcomes(systems: Sequence[System], results: Mapping[str, Result], truth: Array) -> dict[Key, Outcome]:
    """Return the outcome of each system that has finished a run, by model and features."""
    found = {}
    for system in systems:
        if done := [results[task.name] for task in system.runs if task.name in results]:
            distances = np.abs(np.concatenate([each.arrays["ratings"] for each in done]) - truth)
            seconds = sum(each.seconds for each in done) / len(distances)
            c = float(done[0].arrays["c"][0]) if "c" in done[0].arrays else None
            found[system.model, system.features] = Outcome(system, distances, seconds, c)
    return found


def estimate(values: Array, strata: Array) -> Row:
    """Estimate the mean over strata of values with a row per seed and a column per tweet.

    ``sd`` is over the seeds. The 95% interval counts both the choice of seeds and that of tweets.
    """
    parts = [values[:, strata == each] for each in np.unique(strata)]
    by_seed = np.mean([part.mean(axis=1) for part in parts], axis=0)
    sd = float(by_seed.std(ddof=1)) if len(by_seed) > 1 else 0.0
    tweets = sum(part.mean(axis=0).var() / part.shape[1] for part in parts) / len(parts) ** 2
    mean, margin = float(by_seed.mean()), 1.96 * float(np.sqrt(tweets + sd**2 / len(by_seed)))
    return {"mean": mean, "sd": sd, "low": mean - margin, "high": mean + margin, "seeds": len(by_seed)}


def compared(better: Outcome, worse: Outcome, truth: Array) -> dict[str, float]:
    """Return how much lower the MAEᴹ of ``better`` is, paired on tweets and seeds, with a two-sided ``p``."""
    seeds = min(len(better.distances), len(worse.distances))
    gain = estimate(worse.distances[:seeds] - better.distances[:seeds], truth)
    error = (gain["high"] - gain["mean"]) / 1.96
    p = 2 * float(ndtr(-abs(gain["mean"]) / error)) if error else float(not gain["mean"])
    return {"difference": gain["mean"], "low": gain["low"], "high": gain["high"], "p": p}


def table_rows(found: Mapping[Key, Outcome], truth: Array) -> Iterator[Row]:
    """Yield every system's MAEᴹ row, then every system's micro-F1 row."""
    for metric, table in TABLES.items():
        for key, outcome in found.items():
            row: Row = {"system": outcome.system.name, "table": table, "metric": metric}
            row |= {"model": outcome.system.model, "features": outcome.system.features}
            if metric == "micro_f1":
                yield row | {"paper": None} | estimate(outcome.distances == 0, np.zeros(len(truth)))
                continue
            row |= {"paper": NOTEBOOK.get(key)} | estimate(outcome.distances, truth)
            yield row | {"seconds_a_run": outcome.seconds} | ({"c": outcome.c} if outcome.c else {})
