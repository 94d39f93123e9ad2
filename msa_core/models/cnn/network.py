"""Kim's CNN in torch."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from msa_core.models.cnn.frozen_peaks import frozen_peaks
from msa_core.models.cnn.settings import CnnSettings
from msa_core.models.cnn.weights import CnnWeights
from msa_core.models.neural.vocabulary import PADDING, UNKNOWN
from msa_core.storage import Array


class CnnNetwork(nn.Module):
    """Convolutions, max over time, dropout, and three plus five logits.

    A window starts at every real token and runs on into zeros. Windows that start in the padding
    are left out, so a post's logits do not depend on its batch.
    """

    table: Tensor
    last_ids: Tensor  # The words that the latest pass read, where their vectors train.

    def __init__(self, table: Array, settings: CnnSettings) -> None:
        super().__init__()
        self.settings = settings
        self.windows = sorted(settings.windows, reverse=True)
        width = settings.projection or table.shape[1]
        self.register_buffer("table", torch.tensor(table))
        self.projection = (
            nn.Linear(table.shape[1], width, bias=False) if settings.projection else nn.Identity()
        )
        self.shifts = nn.Parameter(torch.zeros(len(table), width)) if settings.vector_rate else None
        self.filters = nn.ModuleList(nn.Linear(window * width, settings.filters) for window in self.windows)
        self.head = nn.Linear(len(self.windows) * settings.filters, 8)

    def forward(self, ids: Tensor) -> Tensor:
        """Return the logits of posts given as rows of ids, zero-padded at the end."""
        real = ids != PADDING
        if self.training and self.settings.word_dropout:
            dropped = torch.rand(ids.shape, device=ids.device) < self.settings.word_dropout
            ids = ids.masked_fill(dropped & real, UNKNOWN)
        if ids.is_cpu and self.shifts is None and not self.settings.projection:
            features = frozen_peaks(self.table, ids, self.filters).relu()
            return self.head(functional.dropout(features, self.settings.dropout, self.training))
        words = self.projection(functional.embedding(ids, self.table))
        if self.shifts is not None:
            words = words + functional.embedding(ids, self.shifts, padding_idx=PADDING, sparse=ids.is_cpu)
            self.last_ids = ids
        length, width = ids.shape[1], words.shape[2]
        words = functional.pad(words, (0, 0, 0, self.windows[0] - 1))
        spans = torch.cat([words[:, k : k + length] for k in range(self.windows[0])], 2)
        outside = (~real)[..., None] * -1e4
        peaks = [
            (layer(spans[..., : window * width]) + outside).max(1).values
            for window, layer in zip(self.windows, self.filters, strict=True)
        ]
        features = functional.dropout(torch.cat(peaks, 1).relu(), self.settings.dropout, self.training)
        logits: Tensor = self.head(features)
        return logits

    @torch.no_grad()
    def export(self, table: Array, rows: Array) -> CnnWeights:
        """Return the weights for scoring, given the whole word table and which of its rows trained."""
        self.cpu()
        words = self.projection(torch.tensor(table)).numpy()
        if self.shifts is not None:
            words[rows] += self.shifts.numpy()
        state = {name: value.numpy() for name, value in self.state_dict().items()}
        layers = [
            state[f"filters.{i}.weight"].reshape(self.settings.filters, w, -1)
            for i, w in enumerate(self.windows)
        ]
        taps = [
            np.concatenate([w[:, k] for w in layers if w.shape[1] > k]).T.copy()
            for k in range(self.windows[0])
        ]
        bias = np.concatenate([state[f"filters.{i}.bias"] for i in range(len(layers))])
        return CnnWeights.of(words, taps, bias, state["head.weight"].T.copy(), state["head.bias"].copy())

    def start_from(self, weights: CnnWeights) -> None:
        """Copy the filters and head of a trained CNN of the same shape."""
        state = {"head.weight": weights.head.T, "head.bias": weights.head_bias}
        for number, window in enumerate(self.windows):
            own = slice(number * self.settings.filters, (number + 1) * self.settings.filters)
            state[f"filters.{number}.weight"] = np.concatenate(
                [tap[:, own] for tap in weights.taps[:window]]
            ).T
            state[f"filters.{number}.bias"] = weights.bias[own]
        self.load_state_dict({name: torch.tensor(value) for name, value in state.items()}, strict=False)
