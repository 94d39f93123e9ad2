"""Normalising each language's vectors before a map is fitted."""

from collections.abc import Sequence

import numpy as np

from msa_core.storage import Array


def unit(matrix: Array) -> Array:
    """Scale rows to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return matrix / np.where(lengths > 0, lengths, 1)


def centre(matrix: Array) -> Array:
    """Subtract the mean row."""
    return matrix - matrix.mean(axis=0, dtype=np.float64).astype(matrix.dtype)


STEPS = {"unit": unit, "centre": centre}
# Zhang et al. 2019: repeated until rows have unit length and zero mean at once.
ITERATIVE = ("unit", "centre") * 5 + ("unit",)


def normalised(matrix: Array, steps: Sequence[str]) -> Array:
    """Apply each named normalising step in turn."""
    for step in steps:
        matrix = STEPS[step](matrix)
    return matrix
