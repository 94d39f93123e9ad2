"""Several languages' vectors in one space."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from msa_core.alignment.normalising import unit
from msa_core.embeddings.vectors import Vectors
from msa_core.storage import Array


@dataclass(frozen=True, eq=False)
class Recipe:
    """A map stored in place of its output: the mapped vectors are ``(rows - offset) @ matrix``.

    With ``anchors``, each word then turns towards that row of the target language, as strongly as
    ``pulls`` says, and keeps its length.
    """

    offset: Array
    matrix: Array
    anchors: Array | None = None
    pulls: Array | None = None

    def arrays(self) -> dict[str, Array]:
        """Return the fields that are set, as arrays to store."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def apply(self, vectors: Vectors, target: Vectors | None = None) -> Vectors:
        """Map the vectors.

        ``target`` is the target language's mapped vectors, which only ``anchors`` need.
        """
        moved = (vectors.matrix - self.offset) @ self.matrix
        if target is not None and self.pulls is not None:
            turned = unit(moved) + self.pulls[:, None] * unit(target.matrix[self.anchors])
            moved = unit(turned) * np.linalg.norm(moved, axis=1, keepdims=True)
        return replace(vectors, matrix=moved)


@dataclass(frozen=True, eq=False)
class Space:
    """Word vectors of several languages, mapped into one space. ``meta`` says how they were made.

    The first language is the one that the others were mapped to. For looking at the space,
    ``unmapped`` has the frequent words as they were before, and ``held_out`` has translations
    (first language, other) that the maps never saw. Either may be empty.
    """

    vectors: dict[str, Vectors]
    meta: dict[str, Any] = field(default_factory=dict)
    unmapped: dict[str, Vectors] = field(default_factory=dict)
    held_out: dict[str, list[tuple[str, str]]] = field(default_factory=dict)

    @property
    def dimensions(self) -> int:
        return next(iter(self.vectors.values())).dimensions

    @property
    def target(self) -> str:
        """Return the language that the others were mapped to."""
        return next(iter(self.vectors))
