"""``msa reproduce``: rerun a paper's tables."""

import importlib
import inspect
import textwrap
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from msa_core.cli.common import (
    device_option,
    json_option,
    print_json,
    seed_option,
    terminal_reporter,
    text_table,
)
from msa_core.cli.reading import read_options
from msa_core.data import ReadOptions
from msa_core.errors import MsaError
from msa_core.papers import PAPERS, VERDICTS


@click.command()
@click.argument("paper", type=click.Choice(list(PAPERS), case_sensitive=False))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    required=True,
    help="The folder of public data, with labelled/ inside.",
)
@click.option("--quick", is_flag=True, help="Score every system on fewer folds, seeds and rows.")
@click.option("--so-far", is_flag=True, help="Train nothing, and report on the runs that have finished.")
@click.option("--scheduler", metavar="ADDRESS", help="Spread the runs over this Dask cluster.")
@click.option(
    "--vectors", multiple=True, metavar="L=NAME", help="A language's word vectors; may be repeated."
)
@click.option("--corpus", type=click.Path(path_type=Path), help="lu2018: your own posts, such as MDSU.")
@click.option("--translation", metavar="SOURCE", help="lu2018: gloss, hf, hf:OWNER/NAME or column:NAME.")
@click.option("--grid-folds", type=click.IntRange(1, 10), help="lu2018: the folds to run for K above 1000.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Also write JSON here.")
@seed_option
@device_option
@read_options
@json_option
def command(
    paper: str,
    data: Path,
    quick: bool,
    so_far: bool,
    scheduler: str | None,
    output: Path | None,
    seed: int,
    device: str,
    as_json: bool,
    **choices: Any,
) -> None:
    """Rerun the tables of Lu et al. (2018) or Balikas et al. (2017), and test their claims.

    Finished runs are kept, so the same command goes on where it stopped. The Compare page shows the result.
    """
    from msa_core.evaluation.results import write_results
    from msa_core.inference.cluster import cluster_map
    from msa_core.papers.runs import RunTasks, own_path, run_nothing, runs_folder

    reproduce = importlib.import_module(f"msa_core.papers.{paper}.experiment").reproduce
    options = _given(**choices)
    if unknown := sorted(options.keys() - inspect.signature(reproduce).parameters.keys()):
        flag = "flags for reading a file" if unknown[0] == "reading" else f"--{unknown[0].replace('_', '-')}"
        raise MsaError(f"{paper} takes no {flag}.", "Leave that out.")
    here: RunTasks = run_nothing if so_far else map
    with cluster_map(scheduler) if scheduler and not so_far else nullcontext(here) as run_tasks:
        results = reproduce(
            data, quick, seed, device, runs_folder(paper), terminal_reporter(10), run_tasks, **options
        )
    for path in filter(None, (None if so_far else own_path(paper), output)):
        write_results(path, results)
    if as_json:
        print_json(results)
    else:
        click.echo(_report(results))


def _given(vectors: tuple[str, ...], reading: ReadOptions, **others: Any) -> dict[str, Any]:
    """Return the paper's own options that the user set. Vectors named with no language are English."""
    named = {lang.strip().lower() or "en": name for lang, _, name in (v.rpartition("=") for v in vectors)}
    options = others | {"vectors": named, "reading": None if reading == ReadOptions() else reading}
    return {name: value for name, value in options.items() if value}


def _report(results: dict[str, Any]) -> str:
    tables: dict[str, list[list[str]]] = {}
    for row in results["rows"]:
        mean, sd, low, high, printed = (
            _number(row.get(key)) for key in ("mean", "sd", "low", "high", "paper")
        )
        cells = [row["system"], row["metric"], mean, sd, f"{low} to {high}" if "low" in row else "-", printed]
        tables.setdefault(row.get("table", "Results"), []).append(cells)
    header = ["system", "metric", "mean", "sd", "95% interval", "paper"]
    parts = [f"{title}\n{text_table(header, rows)}" for title, rows in tables.items()]
    parts += [
        textwrap.fill(f"{VERDICTS[each['held']]}: {each['claim']} {each['evidence']}", 110)
        for each in results["claims"]
    ]
    return "\n\n".join([*parts, textwrap.fill(results["method"], 110)])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.{3 if abs(value) < 2 else 1}f}"
