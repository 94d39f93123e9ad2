"""Bringing public sets into the workspace: as data sets, and as a folder for ``msa reproduce``."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from msa_core.data.public import PublicSet, get_public_set
from msa_core.data.public.fetching import download, read_folder
from msa_core.data.public.trio import TRIO, TRIO_SOURCES, draw_trio
from msa_core.progress import Reporter, part, silent
from msa_core.storage import atomic_path
from msa_core.workspace import Workspace

PUBLIC_DATA_TASK = "public-data"


def data_folder() -> Path:
    """Return the folder to give ``msa reproduce --data``."""
    return Workspace().root / "data"


def is_installed(public: PublicSet) -> bool:
    """Return whether all of the set's tables are in the workspace."""
    return all(Workspace().has("datasets", name) for name in public.tables)


def install(name: str, source: Path | None = None, report: Reporter = silent) -> dict[str, int]:
    """Download a set, or read it from the folder ``source``, and return each stored table's row count."""
    public, workspace = get_public_set(name), Workspace()
    downloads = workspace.root / ".downloads" / name.lower()
    with workspace.lock(f"public set {name.lower()}"):
        tables = read_folder(public, source) if source else download(public, downloads, part(report, 0, 0.9))
        report(0.9, f"Storing {public.title}")
        for table, posts in tables.items():
            _store(table, posts, {"credit": public.credit, "terms": public.terms})
        shutil.rmtree(downloads, ignore_errors=True)
    if not tables.keys().isdisjoint(TRIO_SOURCES) and all(workspace.has("datasets", n) for n in TRIO_SOURCES):
        tables[TRIO] = draw_trio(
            {table: workspace.load_table("datasets", table)[0] for table in TRIO_SOURCES}
        )
        about = {
            "credit": f"Drawn from the training posts of {', '.join(TRIO_SOURCES)}.",
            "terms": "Those of its three sources, so not for commercial use.",
        }
        _store(TRIO, tables[TRIO], about)
    return {table: len(posts) for table, posts in tables.items()}


def _store(name: str, posts: pd.DataFrame, about: dict[str, str]) -> None:
    # These files are read by programs, so the texts stay exact: no guard against formulas.
    with atomic_path(data_folder() / "labelled" / f"{name}.csv") as temporary:
        posts.to_csv(temporary, index=False, lineterminator="\r\n")
    languages = sorted(posts["lang"].dropna().unique())
    kept = posts.drop(
        columns=[
            column for column in ("topic", "created_at") if column in posts and posts[column].isna().all()
        ]
    )
    Workspace().save_table("datasets", name, kept, {**about, "languages": languages})


def public_data_task(arguments: dict[str, Any], folder: Path, report: Reporter) -> dict[str, Any]:
    """Run the job that installs the sets ``names``, from ``folder`` if given and else by download."""
    names, source = arguments["names"], arguments.get("folder")
    tables: dict[str, int] = {}
    for number, name in enumerate(names):
        step = part(report, number / len(names), (number + 1) / len(names))
        tables |= install(name, Path(source) if source else None, step)
    return {"tables": tables, "data": str(data_folder())}
