"""The CNN's shape and training settings."""

from dataclasses import dataclass

from msa_core.errors import MsaError


@dataclass(frozen=True)
class CnnSettings:
    """The CNN's hyperparameters.

    ``projection`` is the width that word vectors are cut to by a learned map (0: none).

    ``vector_rate`` is the learning rate of single words' vectors (0: frozen). ``ngram_share`` is
    the n-gram model's share of the logits (0: none). ``balance`` is explained at ``Targets``,
    and ``anneal`` at ``EpochSchedule``.
    """

    windows: tuple[int, ...] = (1, 2, 3, 4)
    filters: int = 64
    projection: int = 0
    dropout: float = 0.3
    word_dropout: float = 0.05
    optimiser: str = "adam"
    learning_rate: float = 1.5e-3
    vector_rate: float = 2e-3
    decay: float = 0.85
    batch_size: int = 64
    epochs: int = 12
    patience: int = 2
    min_count: int = 2
    ngram_share: float = 0.5
    ngram_rate: float = 0.4
    ordinal: float = 0.5
    balance: bool = True
    anneal: float = 0.0

    def __post_init__(self) -> None:
        counts = (*self.windows, len(self.windows), self.filters, self.batch_size, self.epochs, self.patience)
        if min(counts) < 1:
            raise MsaError(
                "windows, filters, batch_size, epochs and patience must be 1 or more.", "Raise them."
            )
        if not all(
            0 <= share < 1 for share in (self.dropout, self.word_dropout, self.ngram_share, self.anneal)
        ):
            raise MsaError("dropout, word_dropout, ngram_share and anneal are shares.", "Give 0 to 0.99.")
        if min(self.learning_rate, self.vector_rate, self.ngram_rate, self.projection, self.ordinal) < 0:
            raise MsaError("Learning rates, projection and ordinal cannot be negative.", "Give 0 or more.")
        if self.optimiser not in ("adam", "adadelta"):
            raise MsaError(f"There is no optimiser '{self.optimiser}'.", "Use adam or adadelta.")


PRESETS = {
    "default": CnnSettings(),
    "paper": CnnSettings(
        windows=(3, 4, 5), filters=100, dropout=0.5, word_dropout=0.0, optimiser="adadelta",
        learning_rate=1.0, vector_rate=0.0, decay=1.0, batch_size=50, epochs=25, patience=3,
        min_count=1, ngram_share=0.0, ordinal=0.0, balance=False,
    ),
}  # fmt: skip
