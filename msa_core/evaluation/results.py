"""Reading and writing the stored results that the Compare page shows."""

import base64
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from msa_core.errors import MsaError
from msa_core.paths import ASSETS
from msa_core.storage import Array, atomic_path

RESULTS_FORMAT = 1


def shipped_path(name: str, assets: Path = ASSETS) -> Path:
    """Return the path of a paper's shipped results, or for ``shipped`` that of the shipped models' scores."""
    return assets / "results" / f"{name}.json"


def write_results(path: Path, results: Mapping[str, Any]) -> None:
    """Write results atomically as strict JSON, with numbers rounded to five significant digits."""
    text = json.dumps({"format": RESULTS_FORMAT, **_rounded(results)}, ensure_ascii=False, indent=1)
    with atomic_path(path) as temporary:
        temporary.write_text(f"{text}\n", "utf-8")


def read_results(path: Path) -> dict[str, Any] | None:
    """Read what :func:`write_results` wrote, or return None if there is no such file."""
    if not path.is_file():
        return None
    try:
        results = dict(json.loads(path.read_bytes()))
        newer = results.pop("format", RESULTS_FORMAT) > RESULTS_FORMAT
    except (OSError, TypeError, ValueError) as error:
        raise MsaError(f"{path.name} is damaged.", "Run the command that made it again.") from error
    if newer:
        raise MsaError(f"{path.name} was made by a newer release.", "Upgrade MSA to open it.")
    return results


def _rounded(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.5g}") if math.isfinite(value) else None
    return value


def right_answers(metrics: dict[str, Any]) -> Array:
    """Return whether a model was right on each post of one language of a test, for a paired test."""
    return np.unpackbits(np.frombuffer(base64.b64decode(metrics["right"]), np.uint8), count=metrics["rows"])
