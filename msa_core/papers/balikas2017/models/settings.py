"""The settings of the networks and of the linear baselines."""

from dataclasses import dataclass

from msa_core.errors import MsaError

PACKAGES = "packages"
_CHOICES = {
    "sampling": ("bernoulli", "joint"),
    "balance": ("weights", "shift", "none"),
    "rule": ("likeliest", "median"),
    "stop_on": ("mae", "loss"),
    "search": ("none", "each", "grid"),
}


@dataclass(frozen=True)
class BiLstmSettings:
    """The biLSTM's hyperparameters, which docs/balikas2017.md explains."""

    features: bool = True
    lexicons: tuple[str, ...] = (PACKAGES,)
    dimensions: int = 0
    lstm: int = 64
    feature_units: int = 64
    hidden: int = 64
    dropout: float = 0.3
    word_dropout: float = 0.1
    sampling: str = "joint"
    p: float = 0.8
    balance: str = "shift"
    ordinal: float = 0.0
    rule: str = "median"
    learning_rate: float = 3e-3
    decay: float = 0.8
    batch_size: int = 128
    epochs: int = 10
    patience: int = 2
    stop_on: str = "loss"
    search: str = "none"
    folds: int = 5
    search_dropout: tuple[float, ...] = (0.3, 0.5)
    search_hidden: tuple[int, ...] = (30, 64)
    search_p: tuple[float, ...] = (0.5, 0.8)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise MsaError(f"{name} cannot be '{getattr(self, name)}'.", f"Use {' or '.join(choices)}.")
        sizes = (self.feature_units, self.hidden, *self.search_hidden, self.batch_size)
        if min(*sizes, self.epochs, self.patience) < 1:
            raise MsaError("Layer sizes, batch_size, epochs and patience must be 1 or more.", "Raise them.")
        if self.lstm < 2 or self.lstm % 2:
            raise MsaError(
                "lstm is the size of both directions together.", "Give an even number, such as 50."
            )
        if not all(0 <= share < 1 for share in (self.dropout, self.word_dropout, *self.search_dropout)):
            raise MsaError("dropout and word_dropout are shares.", "Give values from 0 to 0.99.")
        if not all(0 < share < 1 for share in (self.p, *self.search_p)):
            raise MsaError("p is the share of batches that train ratings.", "Give values from 0.01 to 0.99.")
        if not (0 < self.learning_rate <= 1 and 0 < self.decay <= 1):
            raise MsaError("learning_rate and decay are out of range.", "Give values above 0 and up to 1.")
        if not (self.dimensions >= 0 and 0 <= self.ordinal <= 100):
            raise MsaError("dimensions or ordinal is out of range.", "Give 0 or more, and ordinal up to 100.")
        _check_folds(self.folds)


@dataclass(frozen=True)
class LinearSettings:
    """The linear baselines' settings. Cross-validation over ``folds`` picks from the grid ``c`` by MAEᴹ."""

    lexicons: tuple[str, ...] = (PACKAGES,)
    dimensions: int = 0
    c: tuple[float, ...] = (0.01, 0.1, 1.0)
    folds: int = 3

    def __post_init__(self) -> None:
        if not self.c or not all(0 < value <= 1e4 for value in self.c):
            raise MsaError(
                "c is out of range.", "Give one or more values above 0 and up to 10000, like 0.1,1."
            )
        if self.dimensions < 0:
            raise MsaError("dimensions cannot be negative.", "Give 0 to keep them all.")
        _check_folds(self.folds)


def _check_folds(folds: int) -> None:
    if not 2 <= folds <= 100:
        raise MsaError("folds is out of range.", "Give a number from 2 to 100.")


BILSTM_PRESETS = {
    "default": BiLstmSettings(),
    "paper": BiLstmSettings(
        dimensions=50, lstm=50, feature_units=256, hidden=30, dropout=0.5, word_dropout=0.0,
        sampling="bernoulli", balance="weights", ordinal=0.0, rule="likeliest", learning_rate=1e-3, decay=1.0,
        epochs=50, patience=5, stop_on="mae", search_hidden=(30, 100),
    ),
}  # fmt: skip
LINEAR_PRESETS = {
    "default": LinearSettings(),
    "paper": LinearSettings(dimensions=50, c=(0.01, 0.1, 1.0, 10.0), folds=10),
}
