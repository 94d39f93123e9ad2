"""The loss of the two-headed networks."""

import torch
from torch import Tensor

from msa_core.models.devices import upload
from msa_core.models.targets import Targets


class Objective:
    """Cross-entropy on both heads, with the targets held on the training device.

    ``ordinal`` adds the squared distance between cumulative distributions, which makes a rating
    that is two steps off cost more than one that is one step off.
    """

    def __init__(
        self, targets: Targets, device: torch.device, rating_weight: float = 0.5, ordinal: float = 0.0
    ) -> None:
        self.sentiment, self.rating, self.weight, self.offset = (
            upload(array, device)
            for array in (targets.sentiment, targets.rating, targets.weight, targets.offset)
        )
        self.rating_weight = rating_weight
        self.ordinal = ordinal

    def __call__(self, logits: Tensor, rows: Tensor) -> Tensor:
        """Return the mean loss of the posts numbered ``rows``, given their eight logits."""
        logits = logits.float() + self.offset[rows]
        rating, log_rating = self.rating[rows], logits[:, 3:].log_softmax(1)
        loss = -(self.sentiment[rows] * logits[:, :3].log_softmax(1)).sum(1)
        loss = loss - self.rating_weight * (rating * log_rating).sum(1)
        if self.ordinal:
            gap = (log_rating.exp() - rating).cumsum(1).square().sum(1)
            loss = loss + self.ordinal * gap * rating.sum(1)
        return (loss * self.weight[rows]).mean()
