"""An encoder's shape and training settings."""

import re
from dataclasses import dataclass

from msa_core.errors import MsaError


@dataclass(frozen=True)
class EncoderSettings:
    """The base model, the adapter's shape, and how it is trained.

    ``revision`` is the base's commit hash on the hub; training records the one that it used.
    ``patience`` is how many checks of the dev loss may pass without a gain.
    """

    base: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    rank: int = 16
    tuned_layers: int = 9
    max_tokens: int = 128
    epochs: int = 1
    max_steps: int = 1_000_000
    batch_size: int = 32
    learning_rate: float = 8e-4
    ordinal: float = 0.5
    revision: str = ""
    patience: int = 3

    def __post_init__(self) -> None:
        if (
            min(self.rank, self.tuned_layers, self.epochs, self.max_steps, self.batch_size, self.patience) < 1
            or self.learning_rate <= 0
        ):
            raise MsaError(
                "The rank, layers, epochs, steps, batch size, patience and rate must be above 0.",
                "Raise them.",
            )
        if not re.fullmatch("([0-9a-f]{40})?", self.revision):
            raise MsaError(f"The revision '{self.revision}' could move.", "Give a full commit hash.")
        if not 8 <= self.max_tokens <= 512:
            raise MsaError(f"max_tokens is {self.max_tokens}.", "Give a number from 8 to 512.")
