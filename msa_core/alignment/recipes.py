"""Mapped vectors as instructions, which take far less room than the vectors do."""

from dataclasses import dataclass, replace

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
