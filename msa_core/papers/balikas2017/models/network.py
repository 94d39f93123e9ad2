"""The network of Balikas et al. in torch."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from msa_core.models.batching import sorted_batches
from msa_core.papers.balikas2017.models.inputs import Inputs
from msa_core.papers.balikas2017.models.settings import BiLstmSettings
from msa_core.storage import Array, dequantise

_SCORING_BATCH = 256


class BiLstmNetwork(nn.Module):
    """A biLSTM and the extra features, each through a tanh layer, then a shared layer and 3 + 5 logits.

    The second direction reads each post reversed within its own length, and both are read at the
    last real word. So padding changes nothing, without the cost of packed sequences.
    """

    def __init__(self, dimensions: int, features: int, settings: BiLstmSettings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.word_dropout = settings.word_dropout
        self.ahead, self.back = (nn.LSTM(dimensions, settings.lstm // 2) for _ in range(2))
        self.text = nn.Linear(settings.lstm, settings.lstm)
        self.extra = nn.Linear(features, settings.feature_units) if features else None
        self.shared = nn.Linear(settings.lstm + (settings.feature_units if features else 0), settings.hidden)
        self.sentiment, self.rating = nn.Linear(settings.hidden, 3), nn.Linear(settings.hidden, 5)
        for name, value in self.named_parameters():
            (nn.init.xavier_uniform_ if "weight" in name else nn.init.zeros_)(value)
            if "bias_ih" in name:
                value.data.view(4, -1)[1] = 1  # The forget gate starts open.

    def forward(self, words: Tensor, lengths: Tensor, features: Tensor) -> Tensor:
        """Return the logits of word vectors laid out as position × post × dimension."""
        places, posts, _ = words.shape
        if self.training and self.word_dropout:
            words = words * functional.dropout(words.new_ones(places, posts, 1), self.word_dropout)
        columns, last = torch.arange(posts, device=words.device), lengths - 1
        mirror = (last - torch.arange(places, device=words.device)[:, None]).clamp(min=0) * posts + columns
        backwards = words.flatten(0, 1).index_select(0, mirror.flatten()).view_as(words)
        ends = [self.ahead(words)[0][last, columns], self.back(backwards)[0][last, columns]]
        parts = [self.text(self.dropout(torch.cat(ends, 1)))]
        if self.extra is not None:
            parts.append(self.extra(features))
        shared = self.dropout(self.shared(self.dropout(torch.cat(parts, 1).tanh())).tanh())
        return torch.cat([self.sentiment(shared), self.rating(shared)], 1)


@dataclass(frozen=True, eq=False)
class BiLstmWeights:
    """A trained network: its word table as int8 ``codes`` times ``scales``, and its other layers."""

    codes: Array
    scales: Array
    layers: dict[str, Array]
    settings: BiLstmSettings

    @cached_property
    def _network(self) -> BiLstmNetwork:
        features = self.layers["extra.weight"].shape[1] if "extra.weight" in self.layers else 0
        with torch.random.fork_rng([]):
            network = BiLstmNetwork(self.codes.shape[1], features, self.settings)
        network.load_state_dict({name: torch.tensor(value) for name, value in self.layers.items()})
        return network.eval()

    @torch.inference_mode()
    def logits(self, inputs: Inputs) -> Array:
        """Return three sentiment and five rating logits a post."""
        logits = np.empty((len(inputs), 8), np.float32)
        for rows in sorted_batches(inputs.posts.lengths, _SCORING_BATCH):
            batch = inputs.take(rows)
            ids = np.ascontiguousarray(batch.posts.padded().T)
            arrays = (dequantise(self.codes[ids], self.scales[ids]), batch.posts.lengths, batch.features)
            logits[rows] = self._network(*map(torch.from_numpy, arrays)).numpy()
        return logits
