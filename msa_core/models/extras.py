"""What can be asked of a post besides its sentiment, and the columns that answer it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msa_core.labels import EMOTIONS, SENTIMENTS
from msa_core.models.mentions import Target
from msa_core.storage import Array

EMOTION_COLUMNS = tuple(f"p_{name}" for name in EMOTIONS)
TARGET_PROBABILITIES = tuple(f"target_p_{name}" for name in SENTIMENTS)


@dataclass(frozen=True)
class Extras:
    """``targets`` are looked for in every post, while ``toward`` names one target for each post."""

    emotions: bool = False
    targets: Sequence[Target] = ()
    vectors: bool = False
    toward: Sequence[str] | None = None

    def __bool__(self) -> bool:
        return self.emotions or bool(self.targets) or self.vectors or self.toward is not None

    def column_types(self) -> dict[str, str]:
        """Return the columns that a result file gains, in order, each ``text`` or ``float``."""
        types = {"target_sentiment": "text", "target_confidence": "float"} if self.toward is not None else {}
        types |= {f"toward_{target.name}": "text" for target in self.targets}
        return types | (
            {"emotion": "text"} | dict.fromkeys(EMOTION_COLUMNS, "float") if self.emotions else {}
        )

    def empty_columns(self, count: int, dimensions: int) -> dict[str, Array]:
        """Return those columns, and the ones that only programs get, with no answer in them."""
        types = self.column_types() | dict.fromkeys(
            TARGET_PROBABILITIES if self.toward is not None else (), "float"
        )
        columns = {
            name: np.full(count, None, object) if kind == "text" else np.full(count, np.nan)
            for name, kind in types.items()
        }
        return columns | ({"vector": np.zeros((count, dimensions), np.float32)} if self.vectors else {})
