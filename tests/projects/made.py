"""Exports and projects with known answers."""

import pandas as pd

from msa_core.data import NamedBytes, read_posts
from msa_core.projects.additions import add_export
from msa_core.projects.catalogue import make_project
from msa_core.projects.scoring import score_project
from tests.analysis.made import WordModel


def week(numbers, **changes):
    """Dated posts with lasting ids, of which every third is bad. A column given as None is left out."""
    columns = {
        "id": [f"t{n}" for n in numbers],
        "text": [f"{'good' if n % 3 else 'bad'} flight number {n}" for n in numbers],
        "lang": "en",
        "time": [(pd.Timestamp("2026-03-02T00:30Z") + pd.Timedelta(hours=n)).isoformat() for n in numbers],
        "author": [f"user{n}" for n in numbers],
        "brand": "Acme",
    }
    return pd.DataFrame({name: cells for name, cells in (columns | changes).items() if cells is not None})


def export(frame, name="week.csv"):
    return read_posts(NamedBytes(name, frame.to_csv(index=False).encode()))


def project_of(*frames, name="study", model=None):
    model = model or WordModel()
    project = make_project(name, model, "words")
    for frame in frames:
        add_export(project, export(frame))
    score_project(project, model)
    return project
