"""``msa delete``."""

import click

from msa_core import jobs
from msa_core.library import shelf_named
from msa_core.workspace import Workspace


@click.command("delete")
@click.argument("what")
@click.argument("names", nargs=-1, required=True)
def command(what: str, names: tuple[str, ...]) -> None:
    """Remove items from the workspace for good. WHAT is model, dataset, vectors, space, job…"""
    for name in names:
        if what.lower() in ("job", "jobs"):
            jobs.remove(name)
        else:
            Workspace().delete(shelf_named(what), name)
        click.echo(f"Deleted {name}.", err=True)
