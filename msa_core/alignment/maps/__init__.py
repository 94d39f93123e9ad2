"""The registry of maps. A new one is a file with a ``Method`` and a line here."""

from msa_core.alignment.maps.base import NONE, Method
from msa_core.alignment.maps.least_squares import TM
from msa_core.alignment.maps.nonlinear import NONLINEAR
from msa_core.alignment.maps.orthogonal import OT, OT_ITERATIVE, OT_LN, OT_LN_MC, REFINED
from msa_core.alignment.maps.rcsls import RCSLS
from msa_core.errors import MsaError

METHODS = {
    method.name: method for method in (NONE, TM, OT, OT_LN, OT_LN_MC, OT_ITERATIVE, REFINED, RCSLS, NONLINEAR)
}


def get_method(name: str) -> Method:
    """Return the method with this name or title, in any letter case."""
    for method in METHODS.values():
        if name.strip().lower() in (method.name, method.title.lower()):
            return method
    raise MsaError(f"There is no method '{name}'.", f"Choose among {', '.join(METHODS)}.")
