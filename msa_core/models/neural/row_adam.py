"""Adam for a word table on a GPU."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

_BETAS, _EPSILON = (0.9, 0.999), 1e-8


class RowAdam(Optimizer):
    """An optimiser with the steps and the state of ``torch.optim.SparseAdam``, from a dense gradient.

    It moves only the rows that ``rows()`` names. A sparse gradient would make CUDA wait for the count of its
    rows at every step, and MPS supports them only in part.
    """

    def __init__(self, table: Tensor, learning_rate: float, rows: Callable[[], Tensor]) -> None:
        super().__init__([table], {"lr": learning_rate})
        self.table, self.rows = table, rows
        self.state[table] = {
            "step": 0,
            "exp_avg": torch.zeros_like(table),
            "exp_avg_sq": torch.zeros_like(table),
        }

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        state, slope, (first, second) = self.state[self.table], self.table.grad, _BETAS
        assert slope is not None
        state["step"] += 1
        used = slope.new_zeros(len(slope), 1).index_fill_(0, self.rows().flatten(), 1)
        state["exp_avg"].lerp_(slope, used * (1 - first))
        state["exp_avg_sq"].lerp_(slope.square(), used * (1 - second))
        rate = (
            self.param_groups[0]["lr"] * math.sqrt(1 - second ** state["step"]) / (1 - first ** state["step"])
        )
        self.table.addcdiv_(state["exp_avg"] * used, state["exp_avg_sq"].sqrt().add_(_EPSILON), value=-rate)
