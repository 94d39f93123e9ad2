"""Training rows held on the device, and their loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from msa_core.models.batching import shuffled_batches, sorted_batches
from msa_core.models.devices import upload
from msa_core.models.neural.sequences import Sequences
from msa_core.models.objective import Objective
from msa_core.models.targets import Targets
from msa_core.storage import Array


@dataclass(frozen=True)
class Batch:
    """Row numbers on the device, and the longest of those posts' lengths."""

    rows: Tensor
    length: int


class DeviceExamples:
    """Token ids and targets moved to the device once, so that a step copies nothing to it."""

    def __init__(
        self, posts: Sequences, targets: Targets, device: torch.device, ordinal: float = 0.0
    ) -> None:
        self.posts = posts
        self.ids, self.starts, self.lengths = (
            upload(array, device) for array in (np.r_[0, posts.ids], posts.starts + 1, posts.lengths)
        )
        self.objective = Objective(targets, device, ordinal=ordinal)

    def shuffled(self, size: int, rng: np.random.Generator) -> list[Batch]:
        """Return one epoch's batches."""
        return self.batches(shuffled_batches(self.posts.lengths, size, rng))

    def batches(self, groups: Sequence[Array]) -> list[Batch]:
        """Turn groups of row numbers into batches on the device."""
        rows = upload(np.concatenate(groups), self.ids.device).split([len(g) for g in groups])
        return [
            Batch(r, int(self.posts.lengths[g].max(initial=1))) for r, g in zip(rows, groups, strict=True)
        ]

    def padded(self, batch: Batch) -> Tensor:
        """Return the batch's ids, zero-padded at the end."""
        places = torch.arange(batch.length, device=self.ids.device)
        return self.ids[(self.starts[batch.rows, None] + places) * (places < self.lengths[batch.rows, None])]

    def loss(self, network: Callable[[Tensor], Tensor], batch: Batch) -> Tensor:
        """Return the loss of a network from padded ids to eight logits."""
        return self.objective(network(self.padded(batch)), batch.rows)

    def mean_loss(self, network: Callable[[Tensor], Tensor]) -> float:
        """Return the mean loss over all the rows."""
        batches = self.batches(sorted_batches(self.posts.lengths, 128))
        return float(sum(self.loss(network, batch) * len(batch.rows) for batch in batches)) / len(self.posts)
