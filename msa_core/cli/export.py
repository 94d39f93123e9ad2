"""``msa export``."""

from pathlib import Path

import click

from msa_core.library import export_file, shelf_named


@click.command("export")
@click.argument("what")
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default=".",
    help="A file or folder; default: here. A data set may also be .csv, .jsonl, .xlsx or .parquet.",
)
def command(what: str, name: str, output: Path) -> None:
    """Write a stored item as one file. WHAT is model, dataset, vectors, space…"""
    click.echo(export_file(shelf_named(what), name, output))
