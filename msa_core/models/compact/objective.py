"""The loss over every task that a training row has an answer for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from msa_core.labels import EMOTIONS, SENTIMENTS
from msa_core.models.compact.network import CompactNetwork, padded
from msa_core.models.compact.outputs import EMOTION, RATING, SENTIMENT
from msa_core.models.compact.pieces import END, UNKNOWN, Encoding
from msa_core.models.devices import mixed_precision, upload
from msa_core.models.objective import Objective
from msa_core.models.targets import Targets
from msa_core.storage import Array

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class LossWeights:
    """How much each term counts. ``temperature`` softens the teacher's logits and the student's."""

    labels: float = 1.0
    emotions: float = 2.0
    spans: float = 0.8
    teacher: float = 1.0
    teacher_emotions: float = 2.0
    teacher_pieces: float = 1.0
    meaning: float = 3.0
    temperature: float = 1.5
    piece_dropout: float = 0.0


class MultitaskObjective:
    """Reads the columns of :meth:`Targets.from_posts` and, where ``posts`` has them, these:

    - one for each emotion: 0, 1 or missing;
    - ``spans``: a list of ``(start, end, sentiment, source)``, the answers toward stretches of the text;
    - ``teacher``, ``teacher_pieces`` and ``meaning``: arrays of another network's outputs to imitate.

    With ``blend`` (see :meth:`Blend.terms`), the labels judge the logits as they are blended in scoring.
    """

    def __init__(
        self,
        posts: pd.DataFrame,
        encodings: Sequence[Encoding],
        weights: LossWeights,
        device: torch.device,
        blend: tuple[Array, Array] | None = None,
    ) -> None:
        table = posts.reindex(columns=[*EMOTIONS, "spans", "teacher", "teacher_pieces", "meaning"])
        self.ids = [encoding.ids for encoding in encodings]
        self.lengths = np.array([len(row) for row in self.ids])
        self.weights, self.device = weights, device
        self.labels = Objective(Targets.from_posts(posts, balance=True), device, ordinal=0.5)
        self.emotions = self._tensor(table[list(EMOTIONS)].to_numpy(np.float32, na_value=np.nan))
        self.teacher, self.teacher_pieces, self.meaning = (
            table[name].to_numpy(object) for name in ("teacher", "teacher_pieces", "meaning")
        )
        self.spans = _span_tables(table["spans"].tolist(), encodings)
        self.blend = [self._tensor(each) for each in blend or ()]

    def __call__(self, network: CompactNetwork, rows: Array) -> Tensor:
        """Return the mean loss of the rows with these numbers."""
        ids, weights = padded([self.ids[row] for row in rows], self.device), self.weights
        if torch.is_grad_enabled() and weights.piece_dropout:
            dropped = (torch.rand(ids.shape, device=self.device) < weights.piece_dropout) & (ids > END)
            ids = ids.masked_fill(dropped, UNKNOWN)
        with mixed_precision(self.device, on_cpu=True):
            posts, pieces, meaning = network(ids)
        numbers, logits = self._tensor(rows), posts[:, : RATING.stop]
        if self.blend:
            logits = torch.lerp(logits, *(each[numbers] for each in self.blend))
        labelled = (
            self.labels(logits, numbers) * len(rows)
            + weights.emotions * self._emotion_loss(posts[:, EMOTION], self.emotions[numbers])
            + weights.spans * self._span_loss(pieces, rows)
        )
        taught = self._teacher_loss(posts, pieces, rows) + self._meaning_loss(meaning, rows)
        return (weights.labels * labelled + taught) / len(rows)

    def _emotion_loss(self, logits: Tensor, answers: Tensor) -> Tensor:
        known = ~answers.isnan()
        total = functional.binary_cross_entropy_with_logits(
            logits, answers.nan_to_num(), known, reduction="sum"
        )
        return total / len(EMOTIONS)

    def _span_loss(self, pieces: Tensor, rows: Array) -> Tensor | float:
        places = np.repeat(np.arange(len(rows)), [len(self.spans[row]) for row in rows])
        if not len(places):
            return 0.0
        table = self._tensor(np.concatenate([self.spans[row] for row in rows]))
        (first, last, classes), offsets = table[:, :3].long().T, table[:, 3:]
        totals, post = pieces.cumsum(1), self._tensor(places)
        logits = (totals[post, last - 1] - totals[post, first - 1]) / (last - first)[:, None]
        return functional.cross_entropy(logits + offsets, classes, reduction="sum")

    def _teacher_loss(self, posts: Tensor, pieces: Tensor, rows: Array) -> Tensor | float:
        total: Tensor | float = 0.0
        if places := _present(self.teacher[rows]):
            own, theirs = (
                posts[self._tensor(np.array(places))],
                self._tensor(np.stack(self.teacher[rows[places]])),
            )
            emotions = self._emotion_loss(own[:, EMOTION], theirs[:, EMOTION].sigmoid())
            total += self.weights.teacher_emotions * emotions
            total += self.weights.teacher * (
                self._divergence(own[:, SENTIMENT], theirs[:, SENTIMENT]).sum()
                + self._divergence(own[:, RATING], theirs[:, RATING]).sum() / 2
            )
        if places := _present(self.teacher_pieces[rows]):
            lengths = self.lengths[rows[places]]
            post, piece = np.nonzero(np.arange(pieces.shape[1]) < lengths[:, None])
            own = pieces[self._tensor(np.array(places)[post]), self._tensor(piece)]
            theirs = self._tensor(np.concatenate(self.teacher_pieces[rows[places]]))
            shares = self._tensor(np.repeat(1 / lengths, lengths))
            total += self.weights.teacher_pieces * self._divergence(own, theirs) @ shares
        return total

    def _divergence(self, own: Tensor, theirs: Tensor) -> Tensor:
        heat = self.weights.temperature
        own, theirs = (own / heat).log_softmax(1), (theirs / heat).log_softmax(1)
        return heat**2 * (theirs.exp() * (theirs - own)).sum(1)

    def _meaning_loss(self, meaning: Tensor, rows: Array) -> Tensor | float:
        if not (places := _present(self.meaning[rows])):
            return 0.0
        own, theirs = (
            meaning[self._tensor(np.array(places))],
            self._tensor(np.stack(self.meaning[rows[places]])),
        )
        return self.weights.meaning * (1 - functional.cosine_similarity(own, theirs)).sum()

    def _tensor(self, array: Array) -> Tensor:
        return upload(array, self.device)


def _present(cells: Array) -> list[int]:
    return [place for place, cell in enumerate(cells) if isinstance(cell, np.ndarray)]


def _span_tables(spans: list[object], encodings: Sequence[Encoding]) -> list[Array]:
    """Return for each post a row a span: first piece, end piece, class, and its source's log class shares."""
    listed = [each if isinstance(each, list) else [] for each in spans]
    counts: dict[str, Array] = {}
    for _, _, label, source in (span for each in listed for span in each):
        counts.setdefault(source, np.full(3, 0.5))[SENTIMENTS.index(label)] += 1
    offsets = {source: np.log(count / count.mean()) for source, count in counts.items()}
    tables = []
    for each, encoding in zip(listed, encodings, strict=True):
        rows = [
            (*encoding.covering(start, end), SENTIMENTS.index(label), *offsets[source])
            for start, end, label, source in each
        ]
        tables.append(np.array([row for row in rows if row[0] < row[1]], np.float32).reshape(-1, 6))
    return tables
