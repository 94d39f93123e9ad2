"""Choosing where torch runs."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch

from msa_core.errors import MsaError
from msa_core.storage import Array


def available_devices() -> list[str]:
    """Return the usable devices, best first."""
    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [name for name, usable in found.items() if usable]


def pick_device(name: str = "auto") -> torch.device:
    """Return the named device; ``auto`` takes CUDA, then MPS, then the CPU."""
    usable = available_devices()
    if name != "auto" and name not in usable:
        raise MsaError(
            f"The device '{name}' is not available to this build of torch.",
            f"Choose auto or {' or '.join(usable)}; the README says how to get a CUDA build.",
        )
    return torch.device(usable[0] if name == "auto" else name)


def describe_device(device: torch.device) -> str:
    """Return the device as a user would name it."""
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} (CUDA)"
    return "Apple GPU (MPS)" if device.type == "mps" else "CPU"


def has_bfloat16(device: torch.device) -> bool:
    """Return whether the device has bfloat16 in hardware, and ``MSA_FLOAT32`` does not forbid it."""
    if os.environ.get("MSA_FLOAT32", "0") not in ("", "0"):
        return False
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device, on_cpu: bool = False) -> AbstractContextManager[Any]:
    """Return a context that uses bfloat16 where the device has it; that needs no loss scaling.

    On a CPU it pays only for products as large as an encoder's, so it is asked for.
    """
    if (on_cpu or device.type != "cpu") and has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16)
    return nullcontext()


def upload(array: Array, device: torch.device) -> torch.Tensor:
    """Return a copy of an array on the device, with floats in float32, since MPS has no float64.

    CUDA takes it from pinned memory: from any other, the copy would wait for all the work before it.
    """
    tensor = torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


@contextmanager
def memory_advice() -> Iterator[None]:
    """Turn an out-of-memory error into an ``MsaError`` that says what to lower."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        signs = ("out of memory", "can't allocate memory")
        if isinstance(error, RuntimeError) and not any(sign in str(error) for sign in signs):
            raise
        raise MsaError(
            "The device ran out of memory.",
            "Lower the batch size, close other programs that use "
            "the GPU, or train with the device set to cpu.",
        ) from error
