"""Batches of posts of similar length, so that little work goes into padding."""

import numpy as np

from msa_core.storage import Array


def shuffled_batches(lengths: Array, size: int, rng: np.random.Generator, pool: int = 40) -> list[Array]:
    """Return shuffled batches of row numbers, sorted by length within pools of ``pool`` batches."""
    order = rng.permutation(len(lengths))
    batches: list[Array] = []
    for start in range(0, len(order), size * pool):
        rows = order[start : start + size * pool]
        batches += [rows[batch] for batch in sorted_batches(lengths[rows], size)]
    return [batches[number] for number in rng.permutation(len(batches))]


def sorted_batches(lengths: Array, size: int) -> list[Array]:
    """Return batches of row numbers, from the shortest post to the longest."""
    order = np.argsort(lengths, kind="stable")
    return [order[start : start + size] for start in range(0, len(order), size)]
