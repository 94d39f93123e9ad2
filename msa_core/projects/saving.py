"""An analysis in the workspace: its file, its scores and its settings, so that it reopens at once."""

from dataclasses import asdict

import pandas as pd

from msa_core.analysis.scored import Analysis
from msa_core.analysis.view import Settings, View
from msa_core.data.writing import with_results
from msa_core.errors import MsaError
from msa_core.workspace import Workspace

ANALYSIS_FORMAT = 1
_PARTS = ("source", "results", "original")


def save_analysis(name: str, analysis: Analysis, settings: Settings) -> None:
    """Store every post, whatever the filters, with the settings as they are."""
    parts = {part: getattr(analysis, part) for part in _PARTS}
    stored = [
        frame.set_axis([f"{part}/{place}" for place in range(frame.shape[1])], axis=1)
        for part, frame in parts.items()
    ]
    meta = {
        "format": ANALYSIS_FORMAT,
        "title": analysis.title,
        "model": analysis.model,
        "columns": {part: [str(column) for column in frame.columns] for part, frame in parts.items()},
        "settings": asdict(settings),
    }
    Workspace().save_table("analyses", name, pd.concat(stored, axis=1), meta)


def open_analysis(name: str) -> tuple[Analysis, Settings]:
    """Load a saved analysis and its settings. Nothing is scored, so the model need not exist."""
    frame, meta = Workspace().load_table("analyses", name)
    if meta.get("format", 0) > ANALYSIS_FORMAT:
        raise MsaError(f"The analysis '{name}' was saved by a newer release.", "Upgrade MSA to open it.")
    try:
        parts = [frame.filter(regex=f"^{part}/").set_axis(meta["columns"][part], axis=1) for part in _PARTS]
        return Analysis(meta["title"], *parts), Settings.from_json(meta["settings"])
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise MsaError(f"The analysis '{name}' lacks part of its table.", "Save it again.") from error


def scored_rows(view: View) -> pd.DataFrame:
    """Return the file's rows that the view holds, with the model's columns and any ``msa_correction``."""
    analysis, rows = view.analysis, view.posts.index
    frame = with_results(
        *(part.iloc[rows].reset_index(drop=True) for part in (analysis.original, analysis.results))
    )
    if view.posts["checked"].any():
        frame["msa_correction"] = view.posts["sentiment"].where(view.posts["checked"]).to_numpy()
    return frame
