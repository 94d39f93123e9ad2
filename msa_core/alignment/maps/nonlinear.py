"""The non-linear map that Lu et al. left for later."""

import warnings

import numpy as np

from msa_core.alignment.maps.base import LinearMap, Map, Method, Problem
from msa_core.alignment.maps.least_squares import least_squares
from msa_core.alignment.normalising import ITERATIVE
from msa_core.errors import MsaError

_HIDDEN_UNITS = 256
_MIN_PAIRS = 50


def _fit(problem: Problem) -> Map:
    """Fit TM plus a one-layer network on its residual, stopping early on a tenth of the pairs."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    x, z = problem.x, problem.z
    if len(x) < _MIN_PAIRS:
        raise MsaError(
            f"The non-linear map needs {_MIN_PAIRS} pairs and has {len(x)}.", "Use more pairs, or choose OT."
        )
    linear = LinearMap(least_squares(x, z))
    scale = np.sqrt(x.shape[1], dtype=x.dtype)  # Unit rows have entries too small for the network's start.
    network = MLPRegressor(
        hidden_layer_sizes=(_HIDDEN_UNITS,),
        alpha=1.0,
        learning_rate_init=3e-3,
        max_iter=100,
        early_stopping=True,
        n_iter_no_change=5,
        random_state=problem.seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(x * scale, (z - linear(x)) * scale)
    return lambda rows: linear(rows) + network.predict(rows * scale).reshape(len(rows), -1) / scale


NONLINEAR = Method(
    "mlp",
    "Non-linear",
    "TM on normalised vectors, plus a small neural network that corrects it.",
    _fit,
    ITERATIVE,
    closed_form=False,
)
