"""Fine-tuning an encoder's adapter from token ids."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from peft.helpers import disable_input_dtype_casting

from msa_core.models.batching import shuffled_batches
from msa_core.models.checkpoints import restore_checkpoint, save_checkpoint
from msa_core.models.devices import has_bfloat16, memory_advice, mixed_precision
from msa_core.models.encoder.network import EncoderNetwork, padded
from msa_core.models.encoder.settings import EncoderSettings
from msa_core.models.objective import Objective
from msa_core.models.targets import Targets
from msa_core.progress import Reporter, silent

CHECKPOINT_SECONDS = 60
REPORT_STEPS = 10


def tune_encoder(
    network: EncoderNetwork,
    rows: Sequence[Sequence[int]],
    targets: Targets,
    settings: EncoderSettings,
    device: torch.device,
    seed: int = 0,
    checkpoint: Path | None = None,
    report: Reporter = silent,
) -> None:
    """Train in place, with a short warm-up and a linear decay, resuming from ``checkpoint``."""
    rng = np.random.default_rng(seed)
    lengths = np.array([len(row) for row in rows])
    batches = [b for _ in range(settings.epochs) for b in shuffled_batches(lengths, settings.batch_size, rng)]
    del batches[settings.max_steps :]
    if has_bfloat16(device):
        network.halve()
    with memory_advice(), disable_input_dtype_casting(network):
        tuned = network.to(device).tuned()
        objective = Objective(targets, device, ordinal=settings.ordinal)
        optimiser = torch.optim.AdamW(tuned.values(), weight_decay=0.01)
        first = restore_checkpoint(checkpoint, tuned, [optimiser]).get("step", 0)
        saved, losses = time.monotonic(), []
        for step, batch in enumerate(batches[first:], first + 1):
            done = step / len(batches)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(done / 0.03, 1.02 - done)
            with mixed_precision(device, on_cpu=True):
                logits = network(*padded([rows[i] for i in batch], network.padding_id, device))
            loss = objective(logits, torch.tensor(batch, device=device))
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
            optimiser.step()
            losses.append(loss.detach())
            if len(losses) == REPORT_STEPS or step == len(batches):
                report(done, f"Step {step} of {len(batches)}", loss=float(torch.stack(losses).mean()))
                losses.clear()
            if checkpoint and (time.monotonic() - saved > CHECKPOINT_SECONDS or step == len(batches)):
                save_checkpoint(checkpoint, tuned, [optimiser], {"step": step})
                saved = time.monotonic()
