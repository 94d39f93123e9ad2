"""The scores that Lu et al. (PACLIC 32, 2018) published on MDSU, and how much of that a run covers."""

from dataclasses import dataclass

from msa_core.models.cnn.settings import PRESETS
from msa_core.papers.lu2018 import paper

MAIN, GRID, ZERO_SHOT, ANGLE_TABLE = "Accuracy", "Accuracy against K", "Zero-shot transfer", "Cosine shift"
PAIRS = (1000, 2000, 3000, 4000, 5000)
MAPS = {"ot": "OT", "tm": "TM", "ot-ln": "OT+LN", "ot-ln-mc": "OT+LN&MC"}
ACCURACY = {
    "svm-per-language": 0.545,
    "translated-svm-per-language": 0.545,
    "translated-svm": 0.530,
    "svm": 0.538,
    "naive-bayes": 0.564,
    "cnn-per-language": 0.581,
    "translated-cnn": 0.564,
    "none": 0.573,
} | {
    f"{method}/{pairs}": score
    for method, metrics in {
        "tm": (0.585, 0.578, 0.580, 0.577, 0.574),
        "ot": (0.598, 0.582, 0.588, 0.590, 0.587),
        "ot-ln": (0.532, 0.547, 0.548, 0.542, 0.542),
        "ot-ln-mc": (0.569, 0.559, 0.562, 0.563, 0.568),
    }.items()
    for pairs, score in zip(PAIRS, metrics, strict=True)
}
ACCURACY_BY_LANG = {
    "svm-per-language": {"en": 0.529, "ja": 0.596, "zh": 0.509},
    "cnn-per-language": {"en": 0.578, "ja": 0.610, "zh": 0.553},
}
ANGLES = {("none", "ja"): 85.2, ("none", "zh"): 89.3} | {
    (f"{method}/{pairs}", lang): score
    for (method, lang), metrics in {
        ("tm", "ja"): (52.7, 50.0, 48.9, 48.3, 47.9),
        ("tm", "zh"): (52.7, 50.1, 49.0, 48.4, 48.0),
        ("ot", "ja"): (64.8, 63.9, 63.6, 63.4, 63.3),
        ("ot", "zh"): (61.5, 60.5, 60.0, 59.8, 59.6),
    }.items()
    for pairs, score in zip(PAIRS, metrics, strict=True)
}


@dataclass(frozen=True)
class Plan:
    """A run's scope. Of ``folds``, the first ``scored_folds`` are run, and ``grid_folds`` for further K.

    ``rows`` caps the corpus (0: all of it), and ``epochs`` the CNN's training.
    """

    folds: int = 10
    scored_folds: int = 10
    grid_folds: int = 2
    rows: int = 0
    epochs: int = PRESETS["paper"].epochs
    pairs: tuple[int, ...] = paper.PAIRS


FULL = Plan()
QUICK = Plan(folds=3, scored_folds=2, grid_folds=1, rows=1620, epochs=7)


@dataclass(frozen=True)
class Mapping:
    """A map fitted on ``pairs`` pivot pairs; the method ``none`` leaves the vectors apart."""

    method: str = "none"
    pairs: int = 0

    @property
    def key(self) -> str:
        return f"{self.method}/{self.pairs}" if self.pairs else self.method

    @property
    def title(self) -> str:
        return f"{paper.MAPS[self.method]}, K={self.pairs}" if self.pairs else "unmapped"


UNMAPPED = Mapping()
