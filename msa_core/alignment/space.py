"""Several languages' vectors in one space."""

from dataclasses import dataclass, field
from typing import Any

from msa_core.embeddings.vectors import Vectors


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
