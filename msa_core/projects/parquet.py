"""A project's Parquet files: whole tables, and a model's results kept by the hash of each text."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from msa_core.errors import MsaError
from msa_core.projects.store import Project, damaged, new_token
from msa_core.storage import Array, atomic_path

TEXT_KEY = "text_key"


def write_table(path: Path, table: pd.DataFrame | pa.Table) -> None:
    """Write a table atomically, with checksums and without pandas' own metadata."""
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    with atomic_path(path) as temporary:
        pq.write_table(
            table.replace_schema_metadata(), temporary, compression="zstd", write_page_checksum=True
        )


def read_table(project: Project, path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """Read and verify one of a project's files. Columns that it lacks are left out."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise damaged(project.name) from error


class Results:
    """What one model said about texts, as a folder of files that only ever gains more.

    ``kind`` and ``source`` say what was asked and of which model, so two models never mix.
    """

    def __init__(self, project: Project, kind: str, source: str) -> None:
        self.project = project
        self.folder = (
            project.folder / "results" / f"{kind}-{hashlib.sha256(source.encode()).hexdigest()[:16]}"
        )

    def files(self) -> list[Path]:
        """Return the files that are complete."""
        return sorted(self.folder.glob("*.parquet"))

    def has(self, keys: Array) -> Array:
        """Return which of these texts have a result."""
        return np.asarray(pd.Index(keys).isin(self._rows(keys, [])[TEXT_KEY].to_numpy()))

    def append(self, keys: Array, results: pd.DataFrame | pa.Table) -> None:
        """Store the results of more texts."""
        if not self.project.folder.is_dir():
            raise MsaError(f"The project '{self.project.name}' has been deleted.")
        if isinstance(results, pd.DataFrame):
            results = pa.Table.from_pandas(results, preserve_index=False, nthreads=1)
        write_table(self.folder / f"{new_token()}.parquet", results.append_column(TEXT_KEY, [keys]))

    def lookup(self, keys: Array, columns: Sequence[str]) -> tuple[pa.Table, Array]:
        """Return these columns with a row for each key, and which keys have a result. Others get gaps."""
        rows = self._rows(keys, columns)
        places = pc.index_in(pa.array(keys, pa.uint64()), value_set=rows[TEXT_KEY])
        return rows.drop_columns(TEXT_KEY).take(places), places.is_valid().to_numpy(zero_copy_only=False)

    def _rows(self, keys: Array, columns: Sequence[str]) -> pa.Table:
        """Return the stored rows of these keys, reading a file at a time so that memory follows the keys."""
        wanted, pieces = pd.Index(pd.unique(keys)), []
        for path in self.files():
            found = wanted.get_indexer(read_table(self.project, path, [TEXT_KEY])[TEXT_KEY].to_numpy()) >= 0
            if found.any():
                pieces.append(read_table(self.project, path, [TEXT_KEY, *columns]).filter(found))
        if pieces:
            return pa.concat_tables(pieces, promote_options="permissive")
        return pa.table({TEXT_KEY: pa.array([], pa.uint64())} | {name: pa.nulls(0) for name in columns})
