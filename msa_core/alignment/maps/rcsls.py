"""RCSLS (Joulin et al. 2018): a linear map trained on the retrieval criterion itself."""

import numpy as np

from msa_core.alignment.maps.base import LinearMap, Method, Problem
from msa_core.alignment.maps.orthogonal import procrustes
from msa_core.alignment.normalising import ITERATIVE
from msa_core.alignment.retrieval import CSLS_NEIGHBOURS, nearest
from msa_core.storage import Array

_BATCH_PAIRS = 500
_RIVALS = 10_000


def relaxed_csls(problem: Problem, steps: int = 40, rate: float = 2.0) -> LinearMap:
    """Fit RCSLS by subgradient ascent from OT, on batches of pairs, with a rate that falls to zero.

    Each pair is drawn together, and away from both words' nearest rivals in the other language.
    """
    x, z = problem.x, problem.z
    sources, targets = problem.source[:_RIVALS], problem.target[:_RIVALS]
    matrix = procrustes(x, z).astype(x.dtype)
    rng = np.random.default_rng(problem.seed)
    for step in range(steps):
        batch = rng.permutation(len(x))[:_BATCH_PAIRS]
        xs, zs = x[batch], z[batch]
        gradient = xs.T @ (2 * zs - _rivals(xs @ matrix, targets)) - _rivals(zs @ matrix.T, sources).T @ zs
        matrix += rate * (1 - step / steps) * gradient / len(batch)
    return LinearMap(matrix)


def _rivals(queries: Array, pool: Array) -> Array:
    return pool[nearest(queries, pool, CSLS_NEIGHBOURS)].mean(axis=1)


RCSLS = Method(
    "rcsls",
    "RCSLS",
    "A linear map trained to rank each translation above its rivals, not merely to bring it near.",
    relaxed_csls,
    ITERATIVE,
    closed_form=False,
)
