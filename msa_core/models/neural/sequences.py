"""Posts as id sequences of varying length."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from msa_core.storage import Array


@dataclass(frozen=True, eq=False)
class Sequences:
    """Ragged sequences: ``ids`` holds all the posts end to end, and ``lengths`` how many ids each has."""

    ids: Array
    lengths: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Sequences:
        """Build sequences from a list of ids for each post."""
        return cls(np.fromiter(chain.from_iterable(rows), np.int64), np.fromiter(map(len, rows), np.int64))

    @classmethod
    def joined(cls, parts: Sequence[Sequences]) -> Sequences:
        """Build sequences from others, one after another."""
        return cls(
            np.concatenate([part.ids for part in parts]), np.concatenate([part.lengths for part in parts])
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Array:
        """Return where each post begins in ``ids``."""
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    def take(self, rows: Array) -> Sequences:
        """Return the posts with these numbers."""
        lengths = self.lengths[rows]
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        return Sequences(self.ids[np.repeat(shifts, lengths) + np.arange(lengths.sum())], lengths)

    def padded(self, extra: int = 0) -> Array:
        """Return a matrix with a row a post, filled with zeros to ``extra`` past the longest."""
        filled = np.arange(self.lengths.max(initial=1) + extra) < self.lengths[:, None]
        matrix = np.zeros(filled.shape, np.int64)
        matrix[filled] = self.ids
        return matrix
