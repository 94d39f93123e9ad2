"""Review: which posts to check, and the corrections, kept by text so that they apply to any file."""

import json
from collections.abc import Hashable, Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from msa_core.analysis.scored import Analysis
from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.workspace import Workspace

_PROBABILITIES = [f"p_{name}" for name in SENTIMENTS]
CATEGORY, NAME = "corrections", "review"
CORRECTIONS_FORMAT = 1
_COLUMNS = ["text", "lang", "label", "predicted", "model", "corrected_at"]


def least_confident(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the scored posts that nobody has checked, without duplicates, the least confident first."""
    waiting = posts[posts["predicted"].notna() & ~posts["checked"]]
    return waiting.sort_values("confidence", kind="stable").drop_duplicates("repeat")


def suspect_labels(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the unchecked posts whose label is probably wrong, the likeliest first.

    As in confident learning, the model must be at least as sure of its own answer as it is, on
    average, of posts that carry that label. The order is by its margin over the given label.
    """
    labelled = posts[posts["predicted"].notna() & posts["label"].notna()]
    probabilities, rows = labelled[_PROBABILITIES].to_numpy(float), np.arange(len(labelled))
    given, said = (pd.Index(SENTIMENTS).get_indexer(labelled[column]) for column in ("label", "predicted"))
    counts = np.bincount(given, minlength=3)
    usual = np.where(
        counts > 0, np.bincount(given, probabilities[rows, given], 3) / np.maximum(counts, 1), 0.5
    )
    suspect = (given != said) & (probabilities[rows, said] >= usual[said]) & ~labelled["checked"].to_numpy()
    margin = probabilities[rows, said] - probabilities[rows, given]
    return labelled[suspect].iloc[np.argsort(-margin[suspect], kind="stable")].drop_duplicates("repeat")


def corrections_version() -> tuple[int, int, int] | None:
    """Return a value that changes whenever the stored corrections do."""
    try:
        stat = Workspace().path_for(CATEGORY, NAME).stat()
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_size, stat.st_ino


def stored_corrections() -> dict[str, str]:
    """Return the sentiment of each corrected text, the oldest correction first."""
    table = _table()
    return dict(zip(table["text"], table["label"], strict=True))


def correct(analysis: Analysis, answers: Mapping[int, str | None]) -> None:
    """Store a correction for each of these rows (None removes one), and apply it to the analysis."""
    if wrong := [answer for answer in answers.values() if answer not in (*SENTIMENTS, None)]:
        raise MsaError(f"'{wrong[0]}' is not a sentiment.", f"Choose among {', '.join(SENTIMENTS)}.")
    posts = analysis.posts.loc[list(answers)]
    copies = analysis.posts.loc[analysis.posts["repeat"].isin(posts["repeat"]), "text"]
    fresh = posts.assign(
        label=list(answers.values()),
        model=analysis.model,
        corrected_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )[_COLUMNS].dropna(subset="label")
    workspace = Workspace()
    with workspace.lock(f"{CATEGORY}/{NAME}"):
        kept = _table()
        table = pd.concat([kept[~kept["text"].isin(copies)], fresh.astype("str")], ignore_index=True)
        workspace.save_table(CATEGORY, NAME, table, {"format": CORRECTIONS_FORMAT})
    analysis.apply_corrections(dict(zip(table["text"], table["label"], strict=True)))


def checked_posts(analysis: Analysis) -> pd.DataFrame:
    """Return the analysis's corrected posts without duplicates, the latest correction first."""
    checked = analysis.posts[analysis.posts["checked"]]
    order = checked["text"].map({text: place for place, text in enumerate(analysis.corrections)})
    return checked.loc[order.dropna().sort_values(ascending=False).index].drop_duplicates("repeat")


def correction_records(texts: pd.Series) -> list[dict[Hashable, Any]]:
    """Return the stored corrections of these texts, to carry to another workspace."""
    table = _table()
    return table[table["text"].isin(texts)].fillna("").to_dict("records")


def merge_corrections(records: bytes) -> None:
    """Store :func:`correction_records` given as JSON. A text that is corrected here keeps its answer."""
    try:
        given = pd.DataFrame(json.loads(records), columns=_COLUMNS).astype("str")
    except (TypeError, ValueError) as error:
        raise MsaError("The project's corrections are damaged.", "Export it again.") from error
    workspace = Workspace()
    with workspace.lock(f"{CATEGORY}/{NAME}"):
        kept = _table()
        if len(fresh := given[~given["text"].isin(kept["text"])]):
            workspace.save_table(CATEGORY, NAME, pd.concat([fresh, kept]), {"format": CORRECTIONS_FORMAT})


def _table() -> pd.DataFrame:
    workspace = Workspace()
    if not workspace.has(CATEGORY, NAME):
        return pd.DataFrame(columns=_COLUMNS, dtype="str")
    table, meta = workspace.load_table(CATEGORY, NAME)
    if meta.get("format", 0) > CORRECTIONS_FORMAT:
        raise MsaError("The corrections were stored by a newer release.", "Upgrade MSA to use them.")
    table = table.reindex(columns=_COLUMNS).astype("str")
    return table[table["label"].isin(SENTIMENTS)]
