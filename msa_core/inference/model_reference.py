"""A reference to a model, by which another process or machine loads the same one, once."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from msa_core.data.table import CHUNK_ROWS
from msa_core.errors import MsaError
from msa_core.models.base import RESULT_COLUMNS, Model
from msa_core.models.cascade import LOW_CONFIDENCE, Cascade
from msa_core.models.loading import HUB_PREFIX, load_model
from msa_core.models.registry import get_kind
from msa_core.preprocessing.triage import Languages
from msa_core.storage import Array, read_header
from msa_core.workspace import Workspace

_TEXTUAL = ("lang", "status", "sentiment", "model")
RESULT_TYPES = {
    name: "text" if name in _TEXTUAL else "int" if name == "rating" else "float" for name in RESULT_COLUMNS
}
_DECIMALS = 8
_LOADING = threading.Lock()


@dataclass(frozen=True)
class ModelReference:
    """A model's location and hash. A worker tries ``path``, then ``name``; a hub model has only a name.

    ``slow`` marks a transformer.
    """

    name: str
    path: str = ""
    digest: str = ""
    slow: bool = True

    @classmethod
    def find(cls, name: str) -> Self:
        """Look the model up without loading it."""
        if name.startswith(HUB_PREFIX):
            return cls(name)
        path = Workspace().find("models", name).absolute()
        header = read_header(path)
        if header.holds != "model":
            raise MsaError(f"{path.name} holds {header.holds}, not a model.", "Choose a model file.")
        return cls(name, str(path), header.digest, get_kind(header.meta.get("kind", "")).downloads)


@dataclass(frozen=True)
class Scorer:
    """The models that score a file. ``second`` answers the posts whose confidence is below ``threshold``."""

    first: ModelReference
    second: ModelReference | None = None
    threshold: float = LOW_CONFIDENCE
    device: str = "auto"

    @property
    def chunk_rows(self) -> int:
        """Return a chunk size that takes seconds, so that progress shows and every worker has work."""
        return 250 if self.first.slow else 1000 if self.second and self.second.slow else CHUNK_ROWS

    def score(self, texts: Sequence[str], langs: Languages) -> dict[str, list[Any]]:
        """Score posts and return the result columns as lists, with None for a missing value."""
        with _LOADING:
            first = _opened(self.first, self.device)
            model = (
                Cascade(first, _opened(self.second, self.device), self.threshold) if self.second else first
            )
        columns = model.predict_columns(texts, langs)
        return {name: _cells(columns[name], kind) for name, kind in RESULT_TYPES.items()}


@lru_cache(maxsize=2)
def _opened(reference: ModelReference, device: str) -> Model:
    model = load_model(
        reference.path if reference.path and Path(reference.path).is_file() else reference.name, device
    )
    if reference.digest and model.digest != reference.digest:
        raise MsaError(
            f"A worker's model '{reference.name}' is not the one that this run started with.",
            "Give every worker the same model file, and run again.",
        )
    return model


def _cells(values: Array, kind: str) -> list[Any]:
    if kind == "text":
        return list(values.tolist())
    gaps = np.isnan(values)
    cells = (np.where(gaps, 0, values).astype(int) if kind == "int" else values.round(_DECIMALS)).astype(
        object
    )
    cells[gaps] = None
    return list(cells.tolist())
