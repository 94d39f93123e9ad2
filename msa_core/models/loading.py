"""Loading a model by name or path, without importing anything that its kind does not need."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msa_core.workspace import Workspace

if TYPE_CHECKING:
    from msa_core.models.base import Model


HUB_PREFIX = "hf:"


def load_model(name: str) -> Model:
    """Load a stored or shipped model, a model file, or ``hf:OWNER/NAME``."""
    if name.startswith(HUB_PREFIX):
        from msa_core.models.encoder.hub import HubModel

        return HubModel(name.removeprefix(HUB_PREFIX))
    from msa_core.models.registry import read_model

    return read_model(Workspace().find("models", name))
