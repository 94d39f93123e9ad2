"""Every model kind, and opening a stored model of any of them."""

from pathlib import Path

from msa_core.errors import MsaError
from msa_core.models.base import Model
from msa_core.models.baselines import BALIKAS_KINDS, LU_KINDS
from msa_core.models.calibration import Calibration
from msa_core.models.kind import Kind
from msa_core.storage import read_bundle

KINDS: dict[str, Kind] = {
    "cnn": Kind(
        "msa_core.models.cnn.model:CnnModel",
        "Shared CNN",
        "One fast network for all languages over an aligned space, like the starter.",
        needs_space=True,
        rates=True,
        adapts=True,
    ),
    "encoder": Kind(
        "msa_core.models.encoder.model:EncoderModel",
        "Fine-tuned encoder",
        "A multilingual transformer with a small adapter: the most accurate, and the slowest.",
        rates=True,
        adapts=True,
        downloads=True,
    ),
    "hub": Kind(
        "msa_core.models.encoder.hub:HubModel",
        "Hub classifier",
        "A sentiment classifier from the Hugging Face hub, used as it is.",
        downloads=True,
        trains=False,
    ),
    **LU_KINDS,
    **BALIKAS_KINDS,
}


def get_kind(name: str) -> Kind:
    """Return the kind of this name."""
    if name not in KINDS:
        raise MsaError(f"There is no model kind '{name}'. Choose among {', '.join(KINDS)}, or upgrade MSA.")
    return KINDS[name]


def read_model(path: Path) -> Model:
    """Load a model file. The model is named after the file."""
    bundle = read_bundle(path, "model")
    try:
        model = get_kind(bundle.meta["kind"]).model_class().from_state(bundle.meta["config"], bundle.arrays)
        model.calibration = Calibration(bundle.meta["calibration"])
        model.rating_calibration = Calibration(bundle.meta["rating_calibration"])
        model.card = bundle.meta["card"]
    except (KeyError, TypeError, IndexError) as error:
        raise MsaError(f"{path.name} lacks part of a model. Export it again.") from error
    model.name, model.digest = path.stem, bundle.digest
    return model
