"""A stage of the student's training, in which it may lose layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from msa_core.models.batching import shuffled_batches
from msa_core.models.compact.network import CompactNetwork
from msa_core.models.compact.objective import LossWeights, MultitaskObjective
from msa_core.models.compact.pieces import PieceTokenizer
from msa_core.models.neural.steps import StepSchedule, run_steps
from msa_core.progress import Reporter
from msa_core.storage import Array

_DROPPING_SHARE = 0.22  # Of a stage's steps, over which its layers go, one at a time.
_RATE, _HEAD_RATE, _WORD_RATE = 2e-4, 1e-3, 4e-4


@dataclass(frozen=True)
class Stage:
    """One pass over some rows, from a warm-up to a decayed rate. ``dropped`` are layers to lose, in order."""

    posts: pd.DataFrame
    weights: LossWeights
    batch_size: int
    seed: int
    dropped: Sequence[int] = ()
    blend: tuple[Array, Array] | None = None


def train_stage(
    network: CompactNetwork, tokenizer: PieceTokenizer, stage: Stage, checkpoint: Path, report: Reporter
) -> CompactNetwork:
    """Train the whole network in place, on its device, and return it."""
    numbers, texts = stage.posts["text"].factorize()
    encodings, device = tokenizer(list(texts)), network.norm.weight.device
    objective = MultitaskObjective(
        stage.posts, [encodings[n] for n in numbers], stage.weights, device, stage.blend
    )
    batches = shuffled_batches(objective.lengths, stage.batch_size, np.random.default_rng(stage.seed))

    def loss(step: int) -> torch.Tensor:
        gone = stage.dropped[: int(step / len(batches) / _DROPPING_SHARE * (len(stage.dropped) + 1))]
        network.active = [number for number in range(len(network.layers)) if number not in gone]
        return objective(network, batches[step])

    optimisers = [
        network.optimiser(_RATE, _HEAD_RATE),
        torch.optim.SparseAdam([network.words.weight], _WORD_RATE),
    ]
    run_steps(network, optimisers, loss, StepSchedule(len(batches), stage.seed, checkpoint, report))
    network.active = [number for number in range(len(network.layers)) if number not in stage.dropped]
    return network
