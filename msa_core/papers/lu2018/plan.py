"""How much of the experiment a run covers."""

from dataclasses import dataclass

from msa_core.models.cnn.settings import PRESETS
from msa_core.papers.lu2018 import paper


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
