"""OT: the orthogonal map, alone and after each kind of normalising."""

import numpy as np

from msa_core.alignment.maps.base import LinearMap, Method, Problem
from msa_core.alignment.normalising import ITERATIVE
from msa_core.storage import Array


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
