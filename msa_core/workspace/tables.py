"""A table as a stored item: Parquet bytes inside the common checked file format."""

from __future__ import annotations

import io
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from msa_core.errors import MsaError
from msa_core.storage import read_bundle, write_bundle

if TYPE_CHECKING:
    import pandas as pd

_HALF_CHARACTER = "[\ud800-\udfff]"


def write_frame(path: Path, holds: str, frame: pd.DataFrame, meta: Mapping[str, Any]) -> str:
    """Store a table without its index, and return its content hash."""
    parquet = np.frombuffer(_storable(frame).to_parquet(index=False, compression="zstd"), np.uint8)
    return write_bundle(path, holds, {"rows": len(frame), "about": dict(meta)}, {"parquet": parquet})


def read_frame(path: Path, holds: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Read the table and the JSON that :func:`write_frame` wrote."""
    import pandas as pd
    import pyarrow as pa

    bundle = read_bundle(path, holds)
    try:
        return pd.read_parquet(io.BytesIO(bundle.arrays["parquet"].tobytes())), dict(bundle.meta["about"])
    except (KeyError, TypeError, ValueError, OSError, pa.ArrowException) as error:
        raise MsaError(f"{path.name} lacks part of its table.", "Export it again.") from error


def _storable(frame: pd.DataFrame) -> pd.DataFrame:
    """Convert columns of mixed Python objects to text, since Parquet needs one type per column."""
    import pandas as pd
    import pyarrow as pa

    frame = frame.rename(columns=str)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        cells = frame[name]
        try:
            pa.array(cells, from_pandas=True)
            offsets = {cell.utcoffset() for cell in cells.dropna() if hasattr(cell, "utcoffset")}
            if len(offsets) <= 1:  # Arrow would move times with differing offsets to the first one.
                continue
        except (pa.ArrowException, UnicodeError, OverflowError, TypeError):
            pass
        texts = pd.Series([str(cell) for cell in cells], cells.index, object)
        frame[name] = texts.str.replace(_HALF_CHARACTER, "\ufffd", regex=True).where(cells.notna())
    return frame
