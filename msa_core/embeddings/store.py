"""Word vectors on disk."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.storage import (
    Array,
    dequantise,
    pack_strings,
    quantise,
    read_bundle,
    unpack_strings,
    write_bundle,
)
from msa_core.workspace import Workspace

if TYPE_CHECKING:
    from msa_core.embeddings.vectors import Vectors


def save_vectors(vectors: Vectors, path: Path, compact: bool = False) -> str:
    """Write the vectors and return their content hash. ``compact`` rounds them to int8."""
    return write_bundle(path, "vectors", describe(vectors), to_arrays(vectors, compact))


def open_vectors(path: Path) -> Vectors:
    """Read what :func:`save_vectors` wrote."""
    bundle = read_bundle(path, "vectors")
    return from_arrays(bundle.meta, bundle.arrays, path)


def describe(vectors: Vectors) -> dict[str, Any]:
    """Return the JSON that goes with :func:`to_arrays`."""
    sizes = {"lang": vectors.lang, "words": len(vectors.words), "dimensions": vectors.dimensions}
    return {**vectors.meta, **sizes}


def to_arrays(vectors: Vectors, compact: bool) -> dict[str, Array]:
    """Return the words and their rows as arrays."""
    if compact:
        codes, scale = quantise(vectors.matrix)
        return {"words": pack_strings(vectors.words), "codes": codes, "scale": scale}
    return {"words": pack_strings(vectors.words), "matrix": vectors.matrix.astype(np.float32, copy=False)}


def from_arrays(meta: Mapping[str, Any], arrays: Mapping[str, Array], path: Path) -> Vectors:
    """Rebuild vectors from :func:`describe` and :func:`to_arrays`. ``path`` is named in errors."""
    try:
        matrix = dequantise(arrays["codes"], arrays["scale"]) if "codes" in arrays else arrays["matrix"]
        words, lang = unpack_strings(arrays["words"]), meta["lang"]
    except KeyError as error:
        raise MsaError(f"{path.name} lacks its {error.args[0]}. Export or copy it again.") from error
    if matrix.ndim != 2 or len(matrix) != len(words):
        raise MsaError(f"{path.name} does not hold one vector for each word. Export or copy it again.")
    rest = {key: value for key, value in meta.items() if key not in ("lang", "words", "dimensions")}
    return Vectors(lang, words, matrix, rest)


def load_vectors(name: str) -> Vectors:
    """Load stored or shipped word vectors, or a file that MSA exported."""

    return open_vectors(Workspace().find("vectors", name))
