"""Evaluation runs: one model's predictions on one set of labelled posts, stored for comparison."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from msa_core.errors import MsaError
from msa_core.evaluation.overlap import trained_on
from msa_core.evaluation.scoring import answers, labelled, summarise
from msa_core.labels import TOWARD
from msa_core.models.base import Model
from msa_core.models.loading import load_model
from msa_core.preprocessing.triage import as_texts
from msa_core.progress import Reporter, part, silent
from msa_core.storage import atomic_path
from msa_core.workspace import Workspace
from msa_core.workspace.tables import read_frame, write_frame

SCORING_TASK = "evaluate"

_POSTS = "posts.safetensors"
_WARM_UP_POSTS = 30


@dataclass(frozen=True, eq=False)
class EvaluationRun:
    """A model's predictions (see ``evaluation.scoring.answers``); ``meta`` names the model and data."""

    answers: pd.DataFrame
    meta: dict[str, Any]

    def posts_hash(self) -> int:
        """Return a number that is equal for runs on the same labelled posts, in whatever file or order."""
        return int(pd.util.hash_pandas_object(self.questions(), index=False).sum())

    def questions(self) -> pd.DataFrame:
        """Return what identifies each labelled post, as text."""
        return self.answers.reindex(columns=["text", "label", "rating", TOWARD]).astype(str).fillna("")

    def metrics(self) -> dict[str, Any]:
        """Return the measures, overall and ``by_lang``, with the model's name and speed."""
        return summarise(self.answers) | self.meta


def scored_run(
    model: Model, posts: pd.DataFrame, data: str, split: str | None = None, report: Reporter = silent
) -> EvaluationRun:
    """Score the labelled posts. Speed is in posts a second, once dictionaries and weights are loaded."""
    warm_up = posts.reindex(columns=["text", "lang"]).iloc[:: len(posts) // _WARM_UP_POSTS + 1]
    model.predict(warm_up["text"], warm_up["lang"])
    started, processor = time.perf_counter(), time.process_time()
    answered = answers(model, posts, report)
    # On one core, processor time leaves out what other programs took; on several, the clock is less.
    seconds = min(time.perf_counter() - started, time.process_time() - processor)
    meta: dict[str, Any] = {"model": model.identity, "data": data, "split": split}
    meta["posts_per_second"] = len(answered) / seconds if seconds else None
    meta["trained_on"] = trained_on(model.digest, as_texts(answered["text"]))
    if "translation" in model.card:
        meta["translation"] = model.card["translation"]
    return EvaluationRun(answered, meta)


def save_run(name: str, run: EvaluationRun) -> None:
    """Save a run in the workspace, replacing any of that name."""
    Workspace().save_table("runs", name, run.answers, run.meta)


def load_run(name: str) -> EvaluationRun:
    """Load a stored run."""
    answered, meta = Workspace().load_table("runs", name)
    needed = {"text", "lang", "label", "rating", "sentiment", "confidence", "predicted_rating"}
    if not needed <= set(answered.columns):
        raise MsaError(f"'{name}' lacks part of a run.", "Score the model again.")
    return EvaluationRun(answered, meta)


def hand_over(posts: pd.DataFrame, folder: Path) -> None:
    """Put the labelled posts in a job's folder, where :func:`scoring_task` looks for them."""
    columns = ["text", "lang", "label", "rating", *[TOWARD] * (TOWARD in posts)]
    write_frame(folder / _POSTS, "dataset", labelled(posts).reindex(columns=columns), {})


def scoring_task(arguments: Mapping[str, Any], folder: Path, report: Reporter) -> dict[str, Any]:
    """Run the job that evaluates each of ``models`` and stores it. ``data`` and ``split`` name the posts."""
    posts, _ = read_frame(folder / _POSTS, "dataset")
    workspace, models, names = Workspace(), arguments["models"], []
    for number, name in enumerate(models):
        done = folder / f"{number}.txt"
        if not done.exists():
            step = part(report, number / len(models), (number + 1) / len(models))
            run = scored_run(load_model(name), posts, arguments["data"], arguments["split"], step)
            with workspace.lock("runs"):
                free = workspace.free_name("runs", f"{name.rpartition('/')[2]} on {arguments['data']}")
                save_run(free, run)
            with atomic_path(done) as temporary:
                temporary.write_text(free, "utf-8")
        names.append(done.read_text("utf-8"))
    (folder / _POSTS).unlink()
    return {"runs": names}
