"""``accurate`` against XLM-R base at equal precision, in posts a second of CPU time on one thread.

python benchmarks/precision.py --data FOLDER
"""

import os
import time
from pathlib import Path

import click
import pandas as pd
import torch
from peers import Answer, shipped, xlm_r

from msa_core.models.devices import has_bfloat16
from msa_core.recipes.corpus import read_source
from msa_core.recipes.scores import TESTS


def rate(answer: Answer, posts: pd.DataFrame) -> float:
    """Return the posts that a system scores in a second of CPU time, once it has loaded."""
    answer(list(posts["text"][:8]), list(posts["lang"][:8]))
    started = time.process_time()
    answer(list(posts["text"]), list(posts["lang"]))
    return len(posts) / (time.process_time() - started)


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--posts", "count", default=200, help="How many posts of each headline test.")
def main(data: Path, count: int) -> None:
    """Time both systems in float32 and, if the processor has it, in bfloat16."""
    torch.set_num_threads(1)
    tests = (read_source(data, name).query("split == 'test'") for name in TESTS["headline"])
    posts = pd.concat(test.sample(count, random_state=0) for test in tests)
    for halved in sorted({False, has_bfloat16(torch.device("cpu"))}):
        os.environ["MSA_FLOAT32"] = "0" if halved else "1"
        name = "bfloat16" if halved else "float32"
        ours, peer = rate(shipped("accurate"), posts), rate(xlm_r(name), posts)
        click.echo(f"{name}: accurate {ours:.1f}, XLM-R base {peer:.1f}, ratio {ours / peer:.2f}")


if __name__ == "__main__":
    main()
