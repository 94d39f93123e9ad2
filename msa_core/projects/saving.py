"""A saved analysis, the first release's one-file forerunner of a project: its posts, scores and settings."""

from dataclasses import asdict

import pandas as pd

from msa_core.analysis.scored import Analysis
from msa_core.analysis.view import Settings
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
