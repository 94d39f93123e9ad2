"""``msa report``."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from msa_core.cli.common import model_option, terminal_reporter
from msa_core.cli.reading import read_options
from msa_core.data.options import listed
from msa_core.errors import MsaError
from msa_core.storage import atomic_path

if TYPE_CHECKING:
    from msa_core.data import ReadOptions

_DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d"])


@click.command("report")
@click.argument("file")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="OUT.html"
)
@model_option
@click.option(
    "--step", type=click.Choice(["hour", "day", "week"], case_sensitive=False), help="Of the trend."
)
@click.option("--zone", help="The trend's time zone, such as Asia/Tokyo. Default: UTC, or as written.")
@click.option("--written-in", default="UTC", show_default=True, help="The zone of times that have no offset.")
@click.option("--fold", is_flag=True, help="Count retweets and copies once.")
@click.option(
    "--weight", type=click.Choice(["reach", "engagement"], case_sensitive=False), help="Weight posts."
)
@click.option("--search", default="", help='Only posts that match: words, "a phrase", -word, a OR b.')
@click.option(
    "--keywords", multiple=True, metavar="WORD,…", help="A topic, named by its first word. Repeats."
)
@click.option("--topic", "topics", multiple=True, metavar="NAME", help="Only this topic's posts. Repeats.")
@click.option("--first-day", type=_DAY, metavar="DAY", help="Only posts from this day on, as 2026-11-02.")
@click.option("--last-day", type=_DAY, metavar="DAY", help="Only posts up to and on this day.")
@click.option(
    "--compare",
    type=_DAY,
    nargs=4,
    metavar="DAY DAY DAY DAY",
    help="The first and last days of two periods. Default: the two halves of the posts.",
)
@read_options
def command(
    file: str,
    output: Path,
    model: str,
    step: str | None,
    zone: str | None,
    written_in: str,
    fold: bool,
    weight: str | None,
    search: str,
    keywords: tuple[str, ...],
    topics: tuple[str, ...],
    first_day: datetime | None,
    last_day: datetime | None,
    compare: tuple[datetime, ...] | None,
    reading: ReadOptions,
) -> None:
    """Write the dashboard for a file of posts as one offline page."""
    from msa_core.analysis.matching import keyword_topics
    from msa_core.analysis.periods import TwoPeriods, time_zone
    from msa_core.analysis.scored import analyse
    from msa_core.analysis.view import Settings, View
    from msa_core.models.loading import load_model
    from msa_core.projects.corrections import stored_corrections
    from msa_core.reports.html import html_report
    from msa_core.workspace.datasets import load_posts

    if output.resolve() == Path(file).resolve():
        raise MsaError(
            "The report would overwrite the file of posts.", "Give -o another name, such as report.html."
        )
    if first_day and last_day and first_day > last_day:
        raise MsaError("--first-day is after --last-day.", "Swap them.")
    settings = Settings(
        search=search,
        fold=fold,
        weight=weight,
        zone=time_zone(zone).key if zone else None,
        written_in=time_zone(written_in).key,
        step=step,
        keywords=keyword_topics(keywords),
        first_day=_iso(first_day) if first_day else None,
        last_day=_iso(last_day) if last_day else None,
        periods=TwoPeriods.from_days([_iso(day) for day in compare]).days() if compare else [],
    )
    table, scorer = load_posts(file, reading), load_model(model)
    analysis = analyse(Path(file).name, table, scorer, terminal_reporter())
    analysis.apply_corrections(stored_corrections())
    if (first_day or last_day or compare) and not analysis.has("time"):
        raise MsaError("The posts have no times to choose days by.", "Name their column with --time-column.")
    known = list(settings.keywords or analysis.posts["topic"].value_counts().index)
    view = View(analysis, replace(settings, topics=[_topic(name, known) for name in topics]))
    page = html_report(view, scorer)
    with atomic_path(output) as temporary:
        temporary.write_text(page, encoding="utf-8")
    click.echo(f"Wrote the report on {len(view.posts):,} posts to {output}.", err=True)


def _iso(day: datetime) -> str:
    return day.date().isoformat()


def _topic(typed: str, known: list[str]) -> str:
    for name in known:
        if name.casefold() == typed.strip().casefold():
            return name
    remedy = f"Choose among {listed(known)}" if known else "Give --topic-column or --keywords"
    raise MsaError(f"There is no topic {listed([typed])}.", f"{remedy}.")
