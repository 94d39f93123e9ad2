"""OT: the orthogonal map, alone, after each kind of normalising, and refined on induced pairs."""

import numpy as np

from msa_core.alignment.maps.base import LinearMap, Method, Problem
from msa_core.alignment.normalising import ITERATIVE, unit
from msa_core.alignment.retrieval import mutual_neighbours
from msa_core.storage import Array

_ROUNDS = 3
_FREQUENT_WORDS = 5000


def procrustes(x: Array, z: Array) -> Array:
    """Return W = VUᵀ, where ZᵀX = UΣVᵀ. With unequal dimensions it is semi-orthogonal."""
    u, _, vt = np.linalg.svd(z.T.astype(np.float64) @ x.astype(np.float64), full_matrices=False)
    return vt.T @ u.T


def _preset(name: str, title: str, summary: str, steps: tuple[str, ...]) -> Method:
    def fit(problem: Problem) -> LinearMap:
        return LinearMap(procrustes(problem.x, problem.z))

    return Method(name, title, summary, fit, steps, rotates=True)


OT = _preset("ot", "OT", "Orthogonal transformation: a rotation, which keeps the language's shape.", ())
OT_LN = _preset("ot-ln", "OT+LN", "OT after scaling every vector to unit length.", ("unit",))
OT_LN_MC = _preset("ot-ln-mc", "OT+LN&MC", "OT after unit length and mean centring.", ("unit", "centre"))
OT_ITERATIVE = _preset(
    "ot-iter", "OT+IN", "OT after iterative normalisation: unit length and centring, repeated.", ITERATIVE
)


def _fit(problem: Problem) -> LinearMap:
    rotation = LinearMap(procrustes(problem.x, problem.z))
    sources, targets = problem.source[:_FREQUENT_WORDS], problem.target[:_FREQUENT_WORDS]
    for _ in range(_ROUNDS):
        induced = mutual_neighbours(unit(rotation(sources)), targets)
        pairs = np.concatenate([problem.pairs, induced[~np.isin(induced[:, 0], problem.reserved)]])
        rotation = LinearMap(procrustes(problem.source[pairs[:, 0]], problem.target[pairs[:, 1]]))
    return rotation


REFINED = Method(
    "ot-refine",
    "OT+refine",
    "OT+IN, refitted three times with the frequent words that came out as each other's nearest.",
    _fit,
    ITERATIVE,
    closed_form=False,
    rotates=True,
)
