"""What int8 arithmetic does to the speed and the answers of ``accurate``'s encoder, on dev rows.

python benchmarks/int8.py --data FOLDER
"""

import os
import time
from pathlib import Path

import click
import numpy as np
import torch
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

import msa_core
from msa_core.labels import SENTIMENTS
from msa_core.models.encoder.model import _open
from msa_core.models.encoder.network import run_sorted
from msa_core.recipes.corpus import dev_rows, labelled_rows


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--posts", default=400, show_default=True)
def main(data: Path, posts: int) -> None:
    os.environ["MSA_FLOAT32"] = "1"  # The quantised layers take no bfloat16.
    torch.set_num_threads(1)
    dev = dev_rows(labelled_rows(data)).dropna(subset="label").sample(posts, random_state=0)
    model = msa_core.load("accurate")
    tokenizer, network = _open(model.settings, model.adapter)
    network.merge()
    rows = tokenizer(list(dev["text"]))[0]

    def answers(name: str) -> np.ndarray:
        started = time.process_time()
        logits = run_sorted(network, rows, network.padding_id, torch.device("cpu"))
        said = np.array(SENTIMENTS)[logits[:, :3].argmax(axis=1)]
        rate = posts / (time.process_time() - started)
        click.echo(f"{name}: {rate:.1f} posts/s, accuracy {np.mean(said == dev['label']):.3f}")
        return said

    whole = answers("float32")
    quantize_dynamic(network.encoder, {torch.nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    click.echo(f"int8 changes {np.mean(answers('int8') != whole):.1%} of the answers.")


if __name__ == "__main__":
    main()
