"""Training Lu et al.'s CNN: MSA against a plain PyTorch loop, and a GPU against the CPU, in one run.

    python benchmarks/training.py --data FOLDER

That also writes the corpus as token ids. Given that file and no --data, the benchmark needs only torch,
NumPy, safetensors and click, so it runs on a bare GPU machine.
"""

import copy
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor, nn

from msa_core.cli.common import text_table
from msa_core.models.base import FitOptions
from msa_core.models.cnn.network_training import train_cnn
from msa_core.models.cnn.settings import PRESETS
from msa_core.models.devices import available_devices, describe_device, pick_device
from msa_core.models.neural.sequences import Sequences
from msa_core.models.targets import Targets
from msa_core.storage import Array, read_bundle, write_bundle

PAPER = PRESETS["paper"]
PLAIN, OURS = "plain loop, CPU", "MSA, CPU"

Trainer = Callable[[Array, Sequences, Array, list[Array], int], tuple[Array, int]]
"""From the word table, posts, classes, train, dev and test rows, and a seed: test answers and epochs."""


def write_ids(data: Path, path: Path) -> None:
    """Write the posts, OT-mapped vectors and folds of ``msa reproduce lu2018``."""
    from msa_core.alignment.aligner import Aligner
    from msa_core.papers.lu2018 import inputs
    from msa_core.papers.lu2018.corpus import Corpus
    from msa_core.papers.lu2018.paper import FULL, Mapping
    from msa_core.papers.lu2018.systems import Experiment

    posts, english = (
        inputs.read_corpus(inputs.corpus_path(data, None), None, FULL, 0),
        inputs.vectors_for("en", {}),
    )
    aligners = {
        lang: Aligner(english, inputs.vectors_for(lang, {}), inputs.dictionary_for(lang, data)[0])
        for lang in ("ja", "zh")
    }
    corpus = Corpus.of(posts, [""] * len(posts), "", aligners, [1000], 0)
    arrays = corpus.original.arrays() | {"table": corpus.original.tables[Mapping("ot", 1000)]}
    for fold, split in enumerate(Experiment(corpus, FULL, 0, "cpu").splits):
        arrays |= {f"{fold}/{name}": rows for name, rows in vars(split).items()}
    write_bundle(path, "token ids", {}, arrays | {"classes": corpus.classes})


class PlainCnn(nn.Module):
    """Kim's CNN as it is usually written."""

    def __init__(self, table: Array) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.tensor(table))
        self.filters = nn.ModuleList(nn.Conv1d(table.shape[1], PAPER.filters, w) for w in PAPER.windows)
        self.head = nn.Sequential(nn.Dropout(PAPER.dropout), nn.Linear(PAPER.filters * len(PAPER.windows), 3))

    def forward(self, ids: Tensor) -> Tensor:
        words = self.words(ids).transpose(1, 2)
        return self.head(torch.cat([layer(words).relu().max(2).values for layer in self.filters], 1))


def plain(table: Array, posts: Sequences, classes: Array, split: list[Array], seed: int) -> tuple[Array, int]:
    """Train with every post padded to the corpus's longest, and the same optimiser, batches and stopping."""
    torch.manual_seed(seed)
    ids, truth = torch.tensor(posts.padded()), torch.tensor(classes)
    (train, dev, test), network = map(torch.tensor, split), PlainCnn(table)
    optimiser = torch.optim.Adadelta(network.parameters(), PAPER.learning_rate, rho=0.95)

    @torch.no_grad()
    def logits(rows: Tensor) -> Tensor:
        return torch.cat([network.eval()(ids[batch]) for batch in rows.split(PAPER.batch_size)])

    losses: list[float] = []
    while len(losses) < PAPER.epochs and (not losses or len(losses) - np.argmin(losses) <= PAPER.patience):
        network.train()
        for batch in train[torch.randperm(len(train))].split(PAPER.batch_size):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(ids[batch]), truth[batch]).backward()
            optimiser.step()
        losses.append(float(nn.functional.cross_entropy(logits(dev), truth[dev])))
        if losses[-1] == min(losses):
            best = copy.deepcopy(network.state_dict())
    network.load_state_dict(best)
    return logits(test).argmax(1).numpy(), len(losses)


def ours(
    device: str, table: Array, posts: Sequences, classes: Array, split: list[Array], seed: int
) -> tuple[Array, int]:
    """Train as ``msa train --preset paper`` does."""
    epochs = itertools.count()

    def report(fraction: float, message: str = "", **metrics: float) -> None:
        if metrics:
            next(epochs)

    train, dev = ((posts.take(rows), Targets.from_classes(classes[rows])) for rows in split[:2])
    weights = train_cnn(table, train, dev, PAPER, FitOptions(seed=seed, device=device, report=report))
    return weights.logits(posts.take(split[2]))[:, :3].argmax(axis=1), next(epochs)


@dataclass
class Tally:
    """One trainer's sums over the folds."""

    right: list[bool] = field(default_factory=list)
    epochs: int = 0
    seconds: float = 0.0


def against(name: str, other: str, tallies: dict[str, Tally]) -> str:
    """Describe the ratio of two trainers' times, and the paired difference of their accuracies."""
    own, peer = tallies[name], tallies[other]
    gains = 100 * np.subtract(own.right, peer.right, dtype=float)
    return (
        f"{name} against {other}: {peer.seconds / own.seconds:.1f}× as fast to the end of training, "
        f"{peer.seconds / peer.epochs / (own.seconds / own.epochs):.1f}× an epoch; accuracy "
        f"{gains.mean():+.1f} ± {1.96 * gains.std() / np.sqrt(len(gains)):.1f} points."
    )


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The public data."
)
@click.option(
    "--ids", type=click.Path(path_type=Path), default="build/trio-ids.safetensors", show_default=True
)
@click.option("--folds", type=click.IntRange(1, 10), default=10, show_default=True)
@click.option(
    "--threads",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="With 1 and no GPU, processor time is counted, which leaves out other programs.",
)
def main(data: Path | None, ids: Path, folds: int, threads: int) -> None:
    if data:
        write_ids(data, ids)
    elif not ids.is_file():
        raise click.UsageError(f"There is no {ids}. Give --data once to write it.")
    arrays = read_bundle(ids, "token ids").arrays
    table, classes = arrays["table"].astype(np.float32), arrays["classes"]
    posts = Sequences(arrays["ids"], arrays["lengths"])
    torch.set_num_threads(threads)
    gpus = {f"MSA, {describe_device(pick_device(name))}": name for name in available_devices()[:-1]}
    trainers: dict[str, Trainer] = {PLAIN: plain, OURS: partial(ours, "cpu")}
    trainers |= {title: partial(ours, name) for title, name in gpus.items()}
    clock = time.process_time if threads == 1 and not gpus else time.perf_counter

    tallies = {name: Tally() for name in trainers}
    for train in trainers.values():  # Imports and kernels load here, outside the timing.
        train(table, posts, classes, list(np.arange(15).reshape(3, -1)), 0)
    for fold in range(folds):
        split = [arrays[f"{fold}/{name}"] for name in ("train", "dev", "test")]
        for name, tally in tallies.items():
            started = clock()
            answers, epochs = trainers[name](table, posts, classes, split, fold)
            tally.seconds += clock() - started
            tally.epochs += epochs
            tally.right += (answers == classes[split[2]]).tolist()
        click.echo(f"After {fold + 1} of {folds} folds: {against(OURS, PLAIN, tallies)}", err=True)

    rows = [
        [
            name,
            f"{own.seconds:.1f}",
            str(own.epochs),
            f"{own.seconds / own.epochs:.2f}",
            f"{np.mean(own.right):.3f}",
        ]
        for name, own in tallies.items()
    ]
    click.echo(f"{folds} folds; posts of {posts.lengths.mean():.0f} tokens, {posts.lengths.max()} at most.")
    click.echo(text_table(["trainer", "seconds", "epochs", "an epoch", "accuracy"], rows))
    click.echo(against(OURS, PLAIN, tallies))
    click.echo("\n".join(against(name, OURS, tallies) for name in gpus) or "There is no GPU to measure.")


if __name__ == "__main__":
    main()
