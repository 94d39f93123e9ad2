"""The answers given on the Review page. They are kept by text, so they apply to any file with that post."""

from collections.abc import Mapping
from datetime import UTC, datetime

import pandas as pd

from msa_core.analysis.scored import Analysis
from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.workspace import Workspace

SHELF, NAME = "corrections", "review"
CORRECTIONS_FORMAT = 1
_COLUMNS = ["text", "lang", "label", "predicted", "model", "corrected_at"]


def corrections_version() -> tuple[int, int, int] | None:
    """Return a value that changes whenever the stored corrections do."""
    try:
        stat = Workspace().path_for(SHELF, NAME).stat()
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
        raise MsaError(f"'{wrong[0]}' is not a sentiment. Choose among {', '.join(SENTIMENTS)}.")
    posts = analysis.posts.loc[list(answers)]
    copies = analysis.posts.loc[analysis.posts["repeat"].isin(posts["repeat"]), "text"]
    fresh = posts.assign(
        label=list(answers.values()),
        model=analysis.model,
        corrected_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )[_COLUMNS].dropna(subset="label")
    workspace = Workspace()
    with workspace.lock(f"{SHELF}/{NAME}"):
        kept = _table()
        table = pd.concat([kept[~kept["text"].isin(copies)], fresh.astype("str")], ignore_index=True)
        workspace.save_table(SHELF, NAME, table, {"format": CORRECTIONS_FORMAT})
    analysis.apply_corrections(dict(zip(table["text"], table["label"], strict=True)))


def checked_posts(analysis: Analysis) -> pd.DataFrame:
    """Return the analysis's corrected posts without duplicates, the latest correction first."""
    checked = analysis.posts[analysis.posts["checked"]]
    order = checked["text"].map({text: place for place, text in enumerate(analysis.corrections)})
    return checked.loc[order.dropna().sort_values(ascending=False).index].drop_duplicates("repeat")


def _table() -> pd.DataFrame:
    workspace = Workspace()
    if not workspace.has(SHELF, NAME):
        return pd.DataFrame(columns=_COLUMNS, dtype="str")
    table, meta = workspace.load_table(SHELF, NAME)
    if meta.get("format", 0) > CORRECTIONS_FORMAT:
        raise MsaError("The corrections were stored by a newer release. Upgrade MSA to use them.")
    table = table.reindex(columns=_COLUMNS).astype("str")
    return table[table["label"].isin(SENTIMENTS)]
