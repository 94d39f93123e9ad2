"""An entry in the registry of model kinds."""

from __future__ import annotations

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from msa_core.models.base import Model


@dataclass(frozen=True)
class Kind:
    """A kind of model.

    ``target`` is ``module:Class``, imported only on use. ``adapts`` says that it honours ``start_from``.
    """

    target: str
    title: str
    description: str
    needs_space: bool = False
    rates: bool = False
    adapts: bool = False
    downloads: bool = False
    trains: bool = True

    def model_class(self) -> type[Model]:
        """Return the class that implements the kind."""
        found: type[Model] = resolve_name(self.target)
        return found
