"""Scoring the posts that a project has no answer for, in pieces that are kept as they are done."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from msa_core.errors import MsaError
from msa_core.models.base import RESULT_COLUMNS, Model
from msa_core.models.loading import SHIPPED_COMPACT, load_model
from msa_core.progress import Reporter, silent
from msa_core.projects.additions import read_posts
from msa_core.projects.parquet import TEXT_KEY, Results
from msa_core.projects.store import Project, changing
from msa_core.storage import Array

SCORE_COLUMNS = [name for name in RESULT_COLUMNS if name != "model"]
_MAX_PIECE = 50_000


def scores(project: Project, identity: str | None = None) -> Results:
    """Return the stored answers of the model with this identity, by default the project's own."""
    return Results(project, "scores", identity or project.model)


def waiting(posts: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return each distinct text that has no result. They are in hash order, so any first part is random."""
    missing = posts[~results.has(posts[TEXT_KEY].to_numpy())]
    return missing.drop_duplicates(TEXT_KEY).sort_values(TEXT_KEY)


def pieces(
    posts: pd.DataFrame, doing: str, report: Reporter, first: int = 200, seconds: float = 5.0
) -> Iterator[pd.DataFrame]:
    """Yield the posts in pieces that each take the caller about ``seconds``.

    Each piece becomes a file, so in a long run they grow to a twentieth of what is done.
    """
    done, size = 0, first
    while done < len(posts):
        report(done / len(posts), f"{doing}: {done:,} of {len(posts):,} posts")
        started = time.monotonic()
        yield posts.iloc[done : done + size]
        done += size
        pace = size / max(time.monotonic() - started, 1e-3)
        size = int(min(max(pace * seconds, size, done / 20), size * 8, _MAX_PIECE))


def model_inputs(posts: pd.DataFrame) -> tuple[list[str], list[str | None]]:
    """Return the posts' texts and stated languages, as a model takes them."""
    given = posts.reindex(columns=["text", "lang"]).astype("str")
    return given["text"].fillna("").tolist(), given["lang"].tolist()


def score_posts(project: Project, model: Model, posts: pd.DataFrame, report: Reporter = silent) -> None:
    """Score and store those of the project's ``posts`` that this model has not scored."""
    results = scores(project, model.identity)
    for piece in pieces(waiting(posts, results), "Scoring", report):
        results.append(piece[TEXT_KEY].to_numpy(), model.predict(*model_inputs(piece))[SCORE_COLUMNS])


def score_project(project: Project, model: Model, report: Reporter = silent) -> None:
    """Score all the posts that this model has not scored."""
    if project.additions:
        score_posts(project, model, read_posts(project, ["text", "lang", TEXT_KEY]), report)


def stored_scores(project: Project, keys: Array, identity: str | None = None) -> tuple[pd.DataFrame, Array]:
    """Return one model's ``RESULT_COLUMNS`` for the keys that it has scored, and which keys those are."""
    table, found = scores(project, identity).lookup(keys, SCORE_COLUMNS)
    results = table.filter(found).to_pandas().assign(model=identity or project.model)
    return results.astype({"rating": "Int64", "sentiment": "str", "lang": "str", "status": "str"}), found


def use_model(project: Project, model: Model, source: str, report: Reporter = silent) -> None:
    """Score every post with another model, and only then make it the project's."""
    score_project(project, model, report)
    with changing(project) as latest:
        latest.model, latest.model_source = model.identity, lasting_source(source)


def lasting_source(source: str) -> str:
    """Return a model's name as given, or its path made absolute, which holds from any folder."""
    path = Path(source)
    return str(path.absolute()) if path.suffix and path.is_file() else source


def own_model(project: Project) -> Model | None:
    """Load the model that scored the project, or return None if it is gone or has changed."""
    # The shipped compact lies elsewhere on another machine, and a user's own model may have its name.
    shipped = [str(SHIPPED_COMPACT)] * (project.model_name == SHIPPED_COMPACT.stem)
    for source in (project.model_source, *shipped):
        with suppress(MsaError):
            if (model := load_model(source)).identity == project.model:
                return model
    return None


def model_gone(project: Project) -> MsaError:
    """Return the error for new posts that the project's own model cannot score."""
    return MsaError(
        f"The model '{project.model_name}' that scored the project '{project.name}' is gone or has "
        "changed, and two models' answers are never mixed.",
        "Import that model again, or choose one to score all the posts with.",
        flag="--model",
    )
