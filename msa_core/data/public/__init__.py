"""Public labelled sets that a user may download or import. A new one is a file and a line here."""

from msa_core.data.public.base import PublicSet
from msa_core.data.public.semeval import SEMEVAL
from msa_core.data.public.smp2020 import SMP2020
from msa_core.data.public.umsab import UMSAB
from msa_core.data.public.wrime import WRIME
from msa_core.errors import MsaError

PUBLIC_SETS = {"semeval": SEMEVAL, "umsab": UMSAB, "wrime": WRIME, "smp2020": SMP2020}


def get_public_set(name: str) -> PublicSet:
    """Return the set of this name, in any letter case."""
    if name.lower() not in PUBLIC_SETS:
        raise MsaError(f"There is no public set '{name}'.", f"Choose among {', '.join(PUBLIC_SETS)}.")
    return PUBLIC_SETS[name.lower()]
