"""Saving and restoring a training run's weights and optimisers, without pickle."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

from msa_core.storage import read_bundle, write_bundle


def save_checkpoint(
    path: Path, tensors: Mapping[str, Tensor], optimisers: Sequence[Optimizer], position: dict[str, Any]
) -> None:
    """Store ``tensors``, the optimisers' moments, and ``position``: JSON saying where the run is."""
    arrays = {f"tensor/{name}": value.detach().cpu().numpy() for name, value in tensors.items()}
    for index, optimiser in enumerate(optimisers):
        for number, state in optimiser.state_dict()["state"].items():
            for name, value in state.items():
                arrays[f"{index}/{number}/{name}"] = torch.as_tensor(value).cpu().numpy()
    write_bundle(path, "checkpoint", position, arrays)


def restore_checkpoint(
    path: Path | None, tensors: Mapping[str, Tensor], optimisers: Sequence[Optimizer]
) -> dict[str, Any]:
    """Load a checkpoint into ``tensors`` and the optimisers, and return its position, or {} if none."""
    if path is None or not path.exists():
        return {}
    bundle = read_bundle(path, "checkpoint")
    with torch.no_grad():
        for name, value in tensors.items():
            value.copy_(torch.tensor(bundle.arrays[f"tensor/{name}"]).reshape(value.shape))
    for index, optimiser in enumerate(optimisers):
        state: dict[int, dict[str, Any]] = {}
        for key, array in bundle.arrays.items():
            if key.startswith(f"{index}/"):
                _, number, name = key.split("/")
                moment = array.item() if name == "step" else torch.tensor(array)
                state.setdefault(int(number), {})[name] = moment
        optimiser.load_state_dict({**optimiser.state_dict(), "state": state})
    return bundle.meta
