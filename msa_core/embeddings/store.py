"""Word vectors on disk: in the workspace, and as the ``.vec`` text that gensim, fastText and MUSE read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.storage import (
    Array,
    atomic_path,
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
        raise MsaError(f"{path.name} lacks its {error.args[0]}.", "Export or copy it again.") from error
    if matrix.ndim != 2 or len(matrix) != len(words):
        raise MsaError(f"{path.name} does not hold one vector for each word.", "Export or copy it again.")
    rest = {key: value for key, value in meta.items() if key not in ("lang", "words", "dimensions")}
    return Vectors(lang, words, matrix, rest)


def load_vectors(name: str) -> Vectors:
    """Load stored or shipped word vectors, or a file that MSA exported."""

    return open_vectors(Workspace().find("vectors", name))


def vec_lines(vectors: Vectors) -> Iterator[bytes]:
    """Yield the header, then a line for each word. A space inside a word becomes ``_``."""
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        rows.setdefault("_".join(word.split()) or "_", row)
    numbers = " %.7g" * vectors.dimensions
    yield f"{len(rows)} {vectors.dimensions}\n".encode()
    for word, row in rows.items():
        yield f"{word}{numbers % tuple(vectors.matrix[row].tolist())}\n".encode("utf-8", "replace")


def vec_bytes(vectors: Vectors) -> bytes:
    """Return the whole ``.vec`` file."""
    return b"".join(vec_lines(vectors))


def write_vec(vectors: Vectors, path: Path) -> None:
    """Write a ``.vec`` file, whole or not at all."""
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        file.writelines(vec_lines(vectors))
