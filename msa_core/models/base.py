"""The interface that every kind of model implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from msa_core.labels import RATINGS, SENTIMENTS
from msa_core.models import ratings
from msa_core.models.calibration import Balance, Calibration, balancing_weights
from msa_core.models.options import FitOptions
from msa_core.preprocessing.triage import Languages, as_texts, triage
from msa_core.storage import Array, content_digest, write_bundle

if TYPE_CHECKING:
    import pandas as pd

    from msa_core.models.attribution import Highlight

RESULT_COLUMNS = (
    "lang", "status", "sentiment", "confidence", "p_negative", "p_neutral", "p_positive",
    "rating", "intensity", "model",
)  # fmt: skip
BATCH_POSTS = 10_000
FEWEST_RATED = 10


@dataclass(frozen=True)
class Scores:
    """Raw logits with one row per post: three for sentiment and, with a five-point head, five for rating."""

    sentiment: Array
    rating: Array | None = None
    truncated: Array | None = None


class Model(ABC):
    """A sentiment model.

    A kind implements :meth:`fit`, :meth:`scores`, :meth:`state` and :meth:`from_state`.

    ``card`` is JSON about the model's origin (data hash, settings, seed, notes), stored with it.
    """

    kind: ClassVar[str]

    def __init__(self, languages: Iterable[str]) -> None:
        self.languages = tuple(languages)
        self.name = self.kind
        self.card: dict[str, Any] = {}
        self.calibration = Calibration()
        self.rating_calibration = Calibration()

    @classmethod
    @abstractmethod
    def fit(cls, train: pd.DataFrame, dev: pd.DataFrame, options: FitOptions) -> Self:
        """Train a model on ``train``, with ``dev`` (which may be empty) for early stopping.

        Both have ``text``, ``lang`` and ``label``, and may have ``rating``; either answer may be
        missing on any row. Other columns are described at :meth:`Targets.from_posts`.
        """

    @abstractmethod
    def scores(self, texts: Sequence[str], langs: Sequence[str]) -> Scores:
        """Return the logits of one or more posts, each in one of ``languages`` and at most 2,000 characters.
        """

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the JSON and arrays from which :meth:`from_state` rebuilds this model."""

    @classmethod
    @abstractmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Rebuild a model from the result of :meth:`state`."""

    def choose_ratings(self, chances: Array) -> Array:
        """Choose a rating for each row of five-point probabilities."""
        return ratings.median_rating(chances)

    def predict(self, texts: str | Iterable[Any], langs: Languages = None) -> pd.DataFrame:
        """Return a row of ``RESULT_COLUMNS`` for each text.

        ``langs`` is one language code, one for each text, or None to detect them.
        """
        import pandas as pd

        frame = pd.DataFrame(self.predict_columns(texts, langs))
        if isinstance(texts, pd.Series):
            frame.index = texts.index
        return frame.astype(
            {"rating": "Int64"} | dict.fromkeys(("lang", "status", "sentiment", "model"), "str")
        )

    def predict_columns(self, texts: str | Iterable[Any], langs: Languages = None) -> dict[str, Array]:
        """Return the columns of :meth:`predict` as arrays, without importing pandas.

        Missing values are None or NaN, and ratings are floats.
        """
        posts = triage(as_texts(texts), langs, self.languages)
        count = len(posts.langs)
        status, sentiment = np.array(posts.statuses, object), np.full(count, None, object)
        chances, rating, intensity = (
            np.full((count, 3), np.nan),
            np.full(count, np.nan),
            np.full(count, np.nan),
        )
        for start in range(0, len(posts.rows), BATCH_POSTS):
            batch = slice(start, start + BATCH_POSTS)
            rows = np.array(posts.rows[batch])
            scores = self.scores(posts.texts[batch], posts.scoring_langs[batch])
            chances[rows] = self.calibration.chances(scores.sentiment, posts.scoring_langs[batch])
            classes = chances[rows].argmax(axis=1)
            sentiment[rows] = np.array(SENTIMENTS, object)[classes]
            if scores.rating is not None:
                steps = self.rating_calibration.chances(scores.rating, posts.scoring_langs[batch])
                rating[rows] = ratings.agreeing(self.choose_ratings(steps), classes)
                intensity[rows] = ratings.expected_rating(steps)
            if scores.truncated is not None:
                status[rows[scores.truncated]] = "truncated"
        columns = (
            np.array(posts.langs, object), status, sentiment, chances.max(axis=1), *chances.T,
            rating, intensity, np.full(count, self.identity, object),
        )  # fmt: skip
        return dict(zip(RESULT_COLUMNS, columns, strict=True))

    def explain(self, text: str, lang: str | None = None) -> list[Highlight]:
        """Return the spans of the text that most affected the prediction, in reading order."""
        from msa_core.models.attribution import occlusion

        return occlusion(self, text, lang)

    def calibrate(self, dev: pd.DataFrame, balance: Balance = False) -> None:
        """Calibrate the probabilities on held-out rows with ``text``, ``lang``, ``label`` and maybe
        ``rating``.

        With ``balance``, the sentiments count as equally common, whatever their shares in ``dev``.
        A mapping says, from 0 to 1, how far that goes in the languages that it names.
        The ratings always count as equally common, as MAEᴹ has them, and are fitted only if each step
        has a few rows.
        """
        posts = triage(as_texts(dev["text"]), dev["lang"], self.languages)
        if not posts.rows:
            return
        answers = dev.reindex(columns=["label", "rating"]).iloc[posts.rows]
        scores, langs = self.scores(posts.texts, posts.scoring_langs), np.array(posts.scoring_langs)

        def fitted(logits: Array, classes: Array, balanced: Balance) -> Calibration:
            known = classes >= 0
            own = langs[known].tolist()
            weights = balancing_weights(classes[known], own, balanced)
            return Calibration.fit(logits[known].astype(float), own, classes[known], weights)

        classes = np.array(
            [SENTIMENTS.index(x) if x in SENTIMENTS else -1 for x in answers["label"].astype(str).fillna("")]
        )
        if classes.max() >= 0:
            self.calibration = fitted(scores.sentiment, classes, balance)
        steps = answers["rating"].to_numpy(float, na_value=-3).astype(int) + 2
        if (
            scores.rating is not None
            and np.bincount(steps[steps >= 0], minlength=len(RATINGS)).min() >= FEWEST_RATED
        ):
            self.rating_calibration = fitted(scores.rating, steps, True)
        vars(self).pop("digest", None)

    @cached_property
    def digest(self) -> str:
        """Return the content hash."""
        return content_digest(*self._stored())

    @property
    def identity(self) -> str:
        """Return the name and content hash, as the ``model`` column shows them."""
        return f"{self.name}@{self.digest[:12]}"

    def save(self, path: str | PathLike[str]) -> None:
        """Save the model as one file that ``msa_core.load`` opens on any machine."""
        self.digest = write_bundle(Path(path), "model", *self._stored())

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        config, arrays = self.state()
        meta = {"kind": self.kind, "languages": self.languages, "config": config}
        fits = {
            "calibration": self.calibration.by_lang,
            "rating_calibration": self.rating_calibration.by_lang,
        }
        return {**meta, **fits, "card": self.card}, arrays
