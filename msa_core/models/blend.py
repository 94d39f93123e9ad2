"""Blending a model's logits with those of a shipped model, which is named by its content hash."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from msa_core.errors import MsaError
from msa_core.models.base import Model, Scores
from msa_core.models.loading import load_model
from msa_core.paths import ASSETS
from msa_core.storage import SUFFIX, Array, read_header
from msa_core.workspace import Workspace

# The starter of the first release, which a stored blend with no hash means.
FIRST_STARTER = "0472e42f5743731ea62628726465295c7459109df9aaa79f0e577cb0af9f36e6"


@dataclass(frozen=True)
class Blend:
    """The model with the content hash ``digest`` supplies ``share`` of the logits.

    A model that stores ``asdict(blend)`` has a hash that covers both, and keeps its answers when the
    shipped models change: one that is replaced moves to ``assets/models/retired/``.
    """

    digest: str
    share: float

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise MsaError(f"The blend's share is {self.share}.", "Give a share from 0 to 1.")

    @classmethod
    def of(cls, name: str, share: float) -> Blend:
        """Blend with the shipped model that has this name or path now."""
        return cls(read_header(Workspace().find("models", name)).digest, share)

    @classmethod
    def from_state(cls, stored: Mapping[str, Any] | None) -> Blend | None:
        """Rebuild a blend from ``asdict(blend)``; None stays None."""
        return cls(stored["digest"], stored["share"]) if stored else None

    def model(self, device: str = "auto") -> Model:
        """Return the blended model, which is loaded once and shared."""
        return _loaded(self.digest, device)

    def terms(self, texts: Sequence[str], langs: Sequence[str], device: str = "auto") -> tuple[Array, Array]:
        """Return the blended model's eight logits for each post, and the share of each.

        The share is zero for a language that it lacks, and for ratings if it has no five-point head.
        """
        model = self.model(device)
        logits, shares = np.zeros((2, len(texts), 8), np.float32)
        if rows := [row for row, lang in enumerate(langs) if lang in model.languages]:
            scores = model.scores([texts[row] for row in rows], [langs[row] for row in rows])
            logits[rows, :3], shares[rows, :3] = scores.sentiment, self.share
            if scores.rating is not None:
                logits[rows, 3:], shares[rows, 3:] = scores.rating, self.share
        return logits, shares

    def mix(self, own: Scores, texts: Sequence[str], langs: Sequence[str], device: str = "auto") -> Scores:
        """Return a model's ``own`` scores of these posts, blended."""
        logits, shares = self.terms(texts, langs, device)
        sentiment = own.sentiment + shares[:, :3] * (logits[:, :3] - own.sentiment)
        rating = None if own.rating is None else own.rating + shares[:, 3:] * (logits[:, 3:] - own.rating)
        return replace(own, sentiment=sentiment, rating=rating)


@lru_cache(maxsize=4)
def _loaded(digest: str, device: str) -> Model:
    return load_model(str(_find(digest)), device)


def _find(digest: str) -> Path:
    """Return the file with this content hash: a shipped or retired model, else one in the workspace."""
    for folder in (ASSETS / "models", Workspace().root / "models"):
        for path in sorted(folder.rglob(f"*{SUFFIX}")):
            try:
                if read_header(path).digest == digest:
                    return path
            except MsaError:
                continue
    raise MsaError(
        f"This model is blended with the model of hash {digest[:12]}, which is not here.",
        "Upgrade MSA, or import that model from where this one was made.",
    )
