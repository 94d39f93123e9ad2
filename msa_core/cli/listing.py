"""``msa list``."""

from typing import Any

import click

from msa_core.cli.common import json_option, print_json
from msa_core.jobs import Job, list_jobs
from msa_core.library import describe, shelf_named
from msa_core.workspace import SHELVES, Workspace


@click.command("list")
@click.argument("what", required=False)
@json_option
def command(what: str | None, as_json: bool) -> None:
    """Show what the workspace holds. WHAT is one of datasets, vectors, spaces, models, jobs…"""
    workspace = Workspace()
    only_jobs = what is not None and what.lower() in ("job", "jobs")
    shelves = list(SHELVES) if what is None else [] if only_jobs else [shelf_named(what)]
    held = {shelf: [describe(entry) for entry in workspace.entries(shelf)] for shelf in shelves}
    jobs = {"jobs": [_job(job) for job in list_jobs()]} if what is None or only_jobs else {}
    if as_json:
        print_json({"workspace": str(workspace.root), **held, **jobs})
        return
    click.echo(f"Workspace: {workspace.root}")
    lines = {shelf: [(thing["name"], _about(thing)) for thing in things] for shelf, things in held.items()}
    if jobs:
        lines["jobs"] = [(j["id"], f"{j['status']}: {j['title']}. {j['error'] or ''}") for j in jobs["jobs"]]
    for heading, rows in lines.items():
        if rows or what:
            click.echo(f"\n{heading}")
            width = max((len(name) for name, _ in rows), default=0)
            click.echo("\n".join(f"  {name:{width}}  {about}".rstrip() for name, about in rows) or "  none")


def _about(thing: dict[str, Any]) -> str:
    parts = [thing["summary"], " ".join(thing["languages"]), f"{thing['bytes'] / 1e6:,.1f} MB"]
    return thing["problem"] or " · ".join(filter(None, [*parts, "shipped" * thing["shipped"]]))


def _job(job: Job) -> dict[str, Any]:
    return {name: getattr(job, name) for name in ("id", "title", "status", "fraction", "message", "error")}
