"""Several models' metrics on the same posts: the user's runs, or the shipped models on public tests."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from msa_core.evaluation.results import right_answers
from msa_core.evaluation.runs import EvaluationRun
from msa_core.evaluation.scoring import is_right
from msa_core.evaluation.significance import paired_test
from msa_core.storage import Array

UNSCORED = "unscored"


@dataclass(frozen=True, eq=False)
class SideBySide:
    """Runs to compare. ``right`` marks correct predictions by run and language, if the posts are the same."""

    metrics: dict[str, dict[str, Any]]
    right: dict[str, dict[str, Array]]

    @classmethod
    def of_runs(cls, runs: Mapping[str, EvaluationRun], same_posts: bool) -> SideBySide:
        """Compare runs. ``same_posts`` says that they came from :func:`on_common_posts`."""
        right = {
            name: {str(lang): is_right(rows) for lang, rows in run.answers.groupby("lang")}
            for name, run in runs.items()
        }
        return cls({name: run.metrics() for name, run in runs.items()}, right if same_posts else {})

    @classmethod
    def of_shipped(cls, models: Mapping[str, Any], test: str) -> SideBySide:
        """Compare the ``models`` of the shipped scores on one test."""
        metrics = {name: own | own["tests"][test] for name, own in models.items()}
        right = {
            name: {lang: right_answers(each) for lang, each in own["by_lang"].items() if "right" in each}
            for name, own in metrics.items()
        }
        return cls(metrics, right if all(right.values()) else {})

    @property
    def langs(self) -> list[str]:
        """Return the languages that any run has."""
        return list(dict.fromkeys(lang for own in self.metrics.values() for lang in own["by_lang"]))

    def within(self, lang: str | None) -> dict[str, dict[str, Any]]:
        """Return each run's metrics in one language, or in all for None.

        A run without that language has none.
        """
        return {name: own["by_lang"].get(lang, {}) if lang else own for name, own in self.metrics.items()}

    def against_first(self, lang: str | None) -> dict[str, dict[str, float]]:
        """Return the paired test of each other run's accuracy against the first's."""
        right = {
            name: own[lang] if lang else np.concatenate(list(own.values()))
            for name, own in self.right.items()
        }
        names = list(right)
        return {name: paired_test(right[name], right[names[0]]) for name in names[1:]}


def on_common_posts(runs: Mapping[str, EvaluationRun]) -> dict[str, EvaluationRun]:
    """Restrict the runs to the posts that all have, in the first's order and languages; {} if none."""
    keyed = {}
    for name, run in runs.items():
        keys = run.questions()
        keys["copy"] = keys.groupby(list(keys.columns)).cumcount()
        keyed[name] = run.answers.set_axis(pd.MultiIndex.from_frame(keys))
    first, *others = keyed.values()
    for other in others:
        first = first[first.index.isin(other.index)]
    if first.empty:
        return {}
    return {
        name: EvaluationRun(
            own.loc[first.index].assign(lang=first["lang"]).reset_index(drop=True), runs[name].meta
        )
        for name, own in keyed.items()
    }


def disagreements(runs: Mapping[str, EvaluationRun], lang: str | None = None) -> pd.DataFrame:
    """Return the posts on which runs from :func:`on_common_posts` disagree, the most confident first.

    The columns are ``text``, ``lang``, ``label``, then each run's answer under its number.
    """
    answered = [run.answers for run in runs.values()]
    said = pd.concat([each["sentiment"].astype(object) for each in answered], axis=1, ignore_index=True)
    said = said.fillna(UNSCORED)
    confidence = pd.concat([each["confidence"] for each in answered], axis=1).fillna(0).min(axis=1)
    wanted = said.ne(said[0], axis=0).any(axis=1) & (answered[0]["lang"] == lang if lang else True)
    table = pd.concat([answered[0][["text", "lang", "label"]], said], axis=1)
    return table.loc[confidence[wanted].sort_values(ascending=False, kind="stable").index].reset_index(
        drop=True
    )
