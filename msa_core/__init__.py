"""Multilingual sentiment analysis: ``msa_core.load("starter").predict(["love it", "最悪だ"])``."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING

from msa_core import moves
from msa_core.aliases import Aliases
from msa_core.errors import MsaError

if TYPE_CHECKING:
    from msa_core.models.base import Model

__version__ = "0.1.0"
__all__ = ["MsaError", "__version__", "load"]

Aliases(__name__, moves.MODULES, moves.NAMES, moves.MEMBERS, moves.ARGUMENTS).install()


def load(name: str | PathLike[str] = "starter") -> Model:
    """Open a model: a shipped or workspace name, a file's path, or ``hf:OWNER/NAME``."""
    from msa_core.models.loading import load_model

    return load_model(str(name))
