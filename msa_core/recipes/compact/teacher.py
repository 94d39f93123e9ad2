"""The teacher: XLM-R large, fine-tuned on every task at once."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from msa_core.models.batching import shuffled_batches
from msa_core.models.compact.network import CompactNetwork
from msa_core.models.compact.objective import LossWeights, MultitaskObjective
from msa_core.models.compact.pieces import PieceTokenizer
from msa_core.models.devices import has_bfloat16
from msa_core.models.neural.steps import StepSchedule, run_steps
from msa_core.progress import Reporter
from msa_core.recipes.compact.plans import Plan
from msa_core.recipes.compact.pretrained import Vocabulary, pretrained_weights

_ADAPTED = ("qkv", "out", "up", "down")
_RATE = 4e-4


def tuned_teacher(
    posts: pd.DataFrame,
    vocabulary: Vocabulary,
    plan: Plan,
    checkpoint: Path,
    device: torch.device,
    report: Reporter,
) -> CompactNetwork:
    """Train adapters and heads for one pass over ``posts``, and fold the adapters into the network."""
    from peft import LoraConfig, get_peft_model
    from peft.helpers import disable_input_dtype_casting

    network = CompactNetwork(*pretrained_weights(plan.teacher, vocabulary))
    encodings = PieceTokenizer.from_vocabulary(vocabulary)(list(posts["text"]))
    objective = MultitaskObjective(posts, encodings, LossWeights(), device)
    batches = shuffled_batches(objective.lengths, plan.teacher_batch, np.random.default_rng(0))
    names = [f"layers.{layer}.{name}" for layer in network.active for name in _ADAPTED]
    torch.manual_seed(0)
    adapted = get_peft_model(network, LoraConfig(r=plan.rank, lora_alpha=2 * plan.rank, target_modules=names))
    if has_bfloat16(device):
        halve(network)
    for head in (network.post_head, network.target_head):
        head.requires_grad_()
    optimiser = network.to(device).optimiser(_RATE, _RATE)
    schedule = StepSchedule(len(batches), checkpoint=checkpoint, report=report)
    with disable_input_dtype_casting(network):
        run_steps(network, [optimiser], lambda step: objective(network, batches[step]), schedule)
    adapted.float().merge_and_unload()
    return network


def halve(network: CompactNetwork) -> None:
    """Keep the frozen matrices in bfloat16, so that mixed precision does not cast them at every step."""
    for module in network.layers.modules():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()
