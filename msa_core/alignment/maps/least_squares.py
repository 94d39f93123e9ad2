"""TM: the translation matrix of Mikolov et al. (2013)."""

import numpy as np

from msa_core.alignment.maps.base import LinearMap, Method
from msa_core.storage import Array


def least_squares(x: Array, z: Array) -> Array:
    """Return W = X⁺Z, the least-squares solution of XW = Z."""
    # Directions fainter than float32's rounding are noise, and inverting them would swamp the map.
    return np.linalg.lstsq(x.astype(np.float64), z.astype(np.float64), rcond=1e-6)[0]


TM = Method(
    "tm",
    "TM",
    "Translation matrix: any linear map, fitted by least squares. It may stretch and flatten the language.",
    lambda problem: LinearMap(least_squares(problem.x, problem.z)),
)
