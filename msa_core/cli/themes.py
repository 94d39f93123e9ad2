"""``msa themes``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from msa_core.cli.common import json_option, print_json, terminal_reporter, text_table
from msa_core.cli.reading import print_notes, read_options
from msa_core.data.writing import format_of, with_results, write_table
from msa_core.errors import MsaError
from msa_core.progress import part
from msa_core.storage import check_writable

if TYPE_CHECKING:
    from msa_core.data import ReadOptions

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
@click.option("--encoder", default="compact", show_default=True, help="Or a sentence encoder: hf:OWNER/NAME.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A brand that must not make a theme. Repeats.")
@json_option
@read_options
def command(
    file: str,
    output: Path | None,
    count: int | None,
    encoder: str,
    ignore: tuple[str, ...],
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Find the themes in a file, a data set or a project, with no keywords given."""
    if output is not None:
        _check_output(Path(file), output)
    import numpy as np
    import pandas as pd

    from msa_core import themes as theming
    from msa_core.projects.opening import open_table

    source, table = theming.load_encoder(encoder), open_table(file, reading)[0]
    posts, report = table.posts, terminal_reporter()
    if size := source.missing_bytes():
        print_notes([f"{encoder} will be downloaded: {size / 1e6:,.0f} MB."])
    rows = theming.sample_rows(posts)
    share = len(rows) / max(len(posts), 1)
    themes = theming.find_themes(
        posts, count=count, encoder=encoder, ignore=ignore, report=part(report, 0, share)
    )
    ids, rest = np.full(len(posts), theming.NO_THEME), np.setdiff1d(np.arange(len(posts)), rows)
    ids[rows] = themes.sample_ids
    if len(rest):
        names = "; ".join(theme.name for theme in themes.themes)
        click.echo(f"Themes in a sample of {len(rows):,} posts: {names}.", err=True)
        ids[rest] = theming.assign(themes, posts.iloc[rest], report=part(report, share, 1))
    if output is not None:
        write_table(with_results(table.original, pd.DataFrame({"theme": themes.labels(ids)})), output)

    sizes = {theme.id: int((ids == theme.id).sum()) for theme in themes.themes}
    ranked, none = (
        sorted(themes.themes, key=lambda theme: -sizes[theme.id]),
        int((ids == theming.NO_THEME).sum()),
    )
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


def _check_output(source: Path, output: Path) -> None:
    if source.exists() and output.exists() and source.samefile(output):
        raise MsaError(f"{output} is the input, which would be lost.", "Give -o another name.")
    check_writable(output)
    format_of(output)


def _words(phrases: dict[str, list[str]], limit: int | None = None) -> list[str]:
    return list(dict.fromkeys(phrase for own in phrases.values() for phrase in own[:limit]))
