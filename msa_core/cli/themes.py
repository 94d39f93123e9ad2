"""``msa themes``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from msa_core.cli.common import json_option, print_json, terminal_reporter, text_table
from msa_core.cli.reading import print_notes, read_options
from msa_core.data.writing import format_of, with_results, write_table
from msa_core.errors import MsaError
from msa_core.progress import Reporter, part
from msa_core.storage import Array, check_writable

if TYPE_CHECKING:
    import pandas as pd

    from msa_core.data import ReadOptions
    from msa_core.projects.store import Project
    from msa_core.themes import ThemeSet

_SHOWN_PHRASES = 3


@click.command("themes")
@click.argument("file")
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Write the rows with msa_theme to a .csv, .jsonl, .xlsx or .parquet file.",
)
@click.option("--count", type=click.IntRange(1), help="Find this many themes, and put every post in one.")
@click.option("--encoder", help="A sentence encoder, as hf:OWNER/NAME. Default: compact.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A brand that must not make a theme. Repeats.")
@json_option
@read_options
def command(
    file: str,
    output: Path | None,
    count: int | None,
    encoder: str | None,
    ignore: tuple[str, ...],
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Find the themes in a file, a data set or a project, with no keywords given.

    A project keeps its first themes and gives those, unless --count, --encoder or --ignore asks for others.
    """
    if output is not None:
        _check_output(Path(file), output)
    import pandas as pd

    from msa_core.projects.opening import open_table
    from msa_core.projects.theming import saved_themes
    from msa_core.themes import DEFAULT_ENCODER

    (table, project), report = open_table(file, reading), terminal_reporter()
    posts = table.posts
    saved = saved_themes(project, posts, report) if project and not (count or encoder or ignore) else None
    themes, ids = saved or _found(posts, project, count, encoder or DEFAULT_ENCODER, ignore, report)
    if output is not None:
        write_table(with_results(table.original, pd.DataFrame({"theme": themes.labels(ids)})), output)

    sizes = {theme.id: int((ids == theme.id).sum()) for theme in themes.visible}
    ranked = sorted(themes.visible, key=lambda theme: -sizes[theme.id])
    none = len(posts) - sum(sizes.values())
    if as_json:
        found = [
            {
                "name": theme.name,
                "posts": sizes[theme.id],
                "words": _words(theme.phrases),
                "examples": theme.examples,
                "words_by_lang": theme.phrases,
            }
            for theme in ranked
        ]
        print_json({"themes": found, "posts": len(posts), "no_theme": none})
    else:
        lines = [(theme.name, sizes[theme.id], _words(theme.phrases, _SHOWN_PHRASES)) for theme in ranked]
        cells = [
            (name, f"{size:,}", f"{size / len(posts):.0%}", ", ".join(words))
            for name, size, words in lines + [("(No theme)", none, [])] * bool(none)
        ]
        click.echo(text_table(("theme", "posts", "share", "telling phrases"), cells))


def _found(
    posts: pd.DataFrame,
    project: Project | None,
    count: int | None,
    encoder: str,
    ignore: tuple[str, ...],
    report: Reporter,
) -> tuple[ThemeSet, Array]:
    """Find themes and assign every post. A project keeps its vectors, but its saved themes do not change."""
    import numpy as np

    from msa_core import themes as theming
    from msa_core.projects import meaning

    if size := theming.load_encoder(encoder).missing_bytes():
        print_notes([f"{encoder} will be downloaded: {size / 1e6:,.0f} MB."])
    rows = theming.sample_rows(posts)
    share, rest = len(rows) / max(len(posts), 1), np.setdiff1d(np.arange(len(posts)), rows)
    first, later = part(report, 0, share), part(report, share, 1)
    kept = meaning.vectors(project, first, posts.iloc[rows], encoder) if project else None
    themes = theming.find_themes(
        posts.iloc[rows], kept, count=count, encoder=encoder, ignore=ignore, report=first
    )
    ids = np.full(len(posts), theming.NO_THEME)
    ids[rows] = themes.sample_ids
    if len(rest):
        names = "; ".join(theme.name for theme in themes.themes)
        click.echo(f"Themes in a sample of {len(rows):,} posts: {names}.", err=True)
        kept = meaning.vectors(project, later, posts.iloc[rest], encoder) if project else None
        ids[rest] = theming.assign(themes, posts.iloc[rest], kept, later)
    return themes, ids


def _check_output(source: Path, output: Path) -> None:
    if source.exists() and output.exists() and source.samefile(output):
        raise MsaError(f"{output} is the input, which would be lost.", "Give -o another name.")
    check_writable(output)
    format_of(output)


def _words(phrases: dict[str, list[str]], limit: int | None = None) -> list[str]:
    return list(dict.fromkeys(phrase for own in phrases.values() for phrase in own[:limit]))
