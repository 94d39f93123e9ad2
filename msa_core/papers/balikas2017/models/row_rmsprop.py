"""RMSprop for a word table, at a cost that grows with the batch and not with the vocabulary."""

from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

RHO, EPSILON = 0.9, 1e-7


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
        state["seen"][self.numbers] = state["step"]
        moved = self.taken.addcdiv(slope, squares.sqrt_().add_(EPSILON), value=-self.param_groups[0]["lr"])
        self.table.index_copy_(0, self.numbers, moved)
