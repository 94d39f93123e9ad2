"""The network of Balikas et al. in torch, and the sparse RMSprop that trains its word table."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import Optimizer

from msa_core.models.batching import sorted_batches
from msa_core.papers.balikas2017.models.inputs import Inputs
from msa_core.papers.balikas2017.models.settings import BiLstmSettings
from msa_core.storage import Array, dequantise

_SCORING_BATCH = 256
RHO, EPSILON = 0.9, 1e-7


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


class RowRmsprop(Optimizer):
    """An optimiser with the steps of ``torch.optim.RMSprop``, which touches only the rows from :meth:`rows`.

    A row without a gradient does not move, and its mean square only decays. That decay is made up
    when the row is next used.
    """

    def __init__(self, table: Tensor, learning_rate: float) -> None:
        super().__init__([table], {"lr": learning_rate})
        self.table = table
        self.state[table] = {
            "step": 0,
            "squares": torch.zeros_like(table),
            "seen": table.new_zeros(len(table)),
        }

    def rows(self, numbers: Tensor) -> Tensor:
        """Return these distinct rows of the table, whose gradient the next step follows."""
        self.numbers, self.taken = numbers, self.table.detach().index_select(0, numbers).requires_grad_()
        return self.taken

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        state, slope = self.state[self.table], self.taken.grad
        assert slope is not None
        state["step"] += 1
        idle = (state["step"] - state["seen"][self.numbers]).clamp(max=200)  # Beyond this lie denormals.
        squares = state["squares"].index_select(0, self.numbers).mul_(RHO ** idle[:, None])
        squares.addcmul_(slope, slope, value=1 - RHO)
        state["squares"].index_copy_(0, self.numbers, squares)
        state["seen"].index_fill_(0, self.numbers, state["step"])
        moved = self.taken.addcdiv(slope, squares.sqrt_().add_(EPSILON), value=-self.param_groups[0]["lr"])
        self.table.index_copy_(0, self.numbers, moved)
