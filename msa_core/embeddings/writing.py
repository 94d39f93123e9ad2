"""Word vectors as the ``.vec`` text that gensim, fastText and MUSE read."""

from collections.abc import Iterator
from pathlib import Path

from msa_core.embeddings.vectors import Vectors
from msa_core.storage import atomic_path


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
