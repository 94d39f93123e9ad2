"""Fine-tuning an encoder's adapter from token ids."""

import math
import time
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from peft.helpers import disable_input_dtype_casting
from torch import Tensor

from msa_core.models.batching import shuffled_batches, sorted_batches
from msa_core.models.checkpoints import restore_checkpoint, save_checkpoint
from msa_core.models.devices import has_bfloat16, memory_advice, mixed_precision
from msa_core.models.encoder.network import EncoderNetwork, padded
from msa_core.models.encoder.settings import EncoderSettings
from msa_core.models.objective import Objective
from msa_core.models.targets import Targets
from msa_core.progress import Reporter, silent
from msa_core.storage import Array

CHECKPOINT_SECONDS = 60
REPORT_STEPS = 10
CHECK_STEPS = 250  # The dev loss is checked this often, and at the end of each epoch.


class Examples(NamedTuple):
    """Posts as token ids, their targets, and any :meth:`Blend.terms` for them."""

    rows: Sequence[Sequence[int]]
    targets: Targets
    blend: tuple[Array, Array] | None = None


class _Loss:
    """The loss of a network's logits, blended as they are in scoring, on batches of some examples."""

    def __init__(
        self, network: EncoderNetwork, examples: Examples, device: torch.device, ordinal: float
    ) -> None:
        self.network, self.rows, self.device = network, examples.rows, device
        self.objective = Objective(examples.targets, device, ordinal=ordinal)
        self.blend = [torch.tensor(each, device=device) for each in examples.blend or ()]

    def __call__(self, batch: Array) -> Tensor:
        rows = torch.tensor(batch, device=self.device)
        with mixed_precision(self.device, on_cpu=True):
            logits = self.network(
                *padded([self.rows[i] for i in batch], self.network.padding_id, self.device)
            )
        if self.blend:
            logits = torch.lerp(logits.float(), *(each[rows] for each in self.blend))
        return self.objective(logits, rows)

    @torch.no_grad()
    def mean(self) -> float:
        batches = sorted_batches(np.array([len(row) for row in self.rows]), 32)
        return float(sum(self(batch) * len(batch) for batch in batches)) / len(self.rows)


class _Best:
    """The weights with the lowest dev loss so far. They have a checkpoint of their own."""

    def __init__(self, tuned: dict[str, Tensor], checkpoint: Path | None) -> None:
        self.tuned, self.path = tuned, checkpoint and checkpoint.with_stem(f"{checkpoint.stem}-best")
        self.weights = {name: value.detach().clone() for name, value in tuned.items()}
        position = restore_checkpoint(self.path, self.weights, [])
        self.loss: float = position.get("loss", math.inf)
        self.step: int = position.get("step", 0)

    def offer(self, loss: float, step: int) -> None:
        if loss < self.loss:
            self.loss, self.step = loss, step
            self.weights = {name: value.detach().clone() for name, value in self.tuned.items()}
            if self.path:
                save_checkpoint(self.path, self.weights, [], {"loss": loss, "step": step})

    @torch.no_grad()
    def restore(self) -> None:
        if self.loss < math.inf:
            for name, value in self.tuned.items():
                value.copy_(self.weights[name])


def tune_encoder(
    network: EncoderNetwork,
    rows: Sequence[Sequence[int]],
    targets: Targets,
    settings: EncoderSettings,
    device: torch.device,
    seed: int = 0,
    checkpoint: Path | None = None,
    report: Reporter = silent,
    *,
    blend: tuple[Array, Array] | None = None,
    dev: Examples | None = None,
    may_keep_start: bool = False,
) -> None:
    """Train in place, with a short warm-up and a linear decay, resuming from ``checkpoint``.

    With ``dev``, training stops after ``settings.patience`` checks without a lower loss on it, and the
    best weights are kept. With ``may_keep_start``, the starting weights compete too.
    """
    rng = np.random.default_rng(seed)
    lengths = np.array([len(row) for row in rows])
    epochs = [shuffled_batches(lengths, settings.batch_size, rng) for _ in range(settings.epochs)]
    batches = [batch for epoch in epochs for batch in epoch][: settings.max_steps]
    checks = {*accumulate(map(len, epochs)), *range(CHECK_STEPS, len(batches), CHECK_STEPS), len(batches)}
    if has_bfloat16(device):
        network.halve()
    with memory_advice(), disable_input_dtype_casting(network):
        tuned = network.to(device).tuned()
        train_loss = _Loss(network, Examples(rows, targets, blend), device, settings.ordinal)
        dev_loss = _Loss(network, dev, device, settings.ordinal) if dev else None
        optimiser = torch.optim.AdamW(tuned.values(), weight_decay=0.01)
        first = restore_checkpoint(checkpoint, tuned, [optimiser]).get("step", 0)
        best = _Best(tuned, checkpoint)
        if dev_loss and may_keep_start and not first:
            best.offer(dev_loss.mean(), 0)
        saved, losses = time.monotonic(), []
        for step, batch in enumerate(batches[first:], first + 1):
            if dev_loss and sum(best.step < check < step for check in checks) >= settings.patience:
                break
            done = step / len(batches)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(done / 0.03, 1.02 - done)
            loss = train_loss(batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
            optimiser.step()
            losses.append(loss.detach())
            metrics = {"dev_loss": dev_loss.mean()} if dev_loss and step in checks else {}
            best.offer(metrics.get("dev_loss", math.inf), step)
            if metrics or len(losses) == REPORT_STEPS or step == len(batches):
                report(
                    done, f"Step {step} of {len(batches)}", loss=float(torch.stack(losses).mean()), **metrics
                )
                losses.clear()
            if checkpoint and (time.monotonic() - saved > CHECKPOINT_SECONDS or step == len(batches)):
                save_checkpoint(checkpoint, tuned, [optimiser], {"step": step})
                saved = time.monotonic()
        best.restore()
