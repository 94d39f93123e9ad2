"""``msa embed``: train word vectors."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from msa_core.cli.common import device_option, json_option, print_json, seed_option, terminal_reporter
from msa_core.cli.reading import read_options
from msa_core.data import ReadOptions
from msa_core.embeddings.building import (
    checked_language,
    corpus_language,
    destination,
    language_warning,
    posts_in,
)
from msa_core.embeddings.skipgram import PAPER_VECTORS, VectorSettings, train_vectors
from msa_core.embeddings.store import save_vectors, write_vec
from msa_core.jobs.names import reserved
from msa_core.languages import language_name
from msa_core.preprocessing import PRESETS, Tokenizer
from msa_core.storage import check_writable
from msa_core.workspace.datasets import load_posts


def _setting(name: str, text: str) -> Any:
    default = getattr(VectorSettings, name.replace("-", "_"))
    return click.option(f"--{name}", type=click.IntRange(1), default=default, show_default=True, help=text)


@click.command()
@click.argument("corpus")
@click.option("--name", required=True, help="What to call the vectors, or a .safetensors path.")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Also write a .vec file."
)
@click.option(
    "--preset",
    type=click.Choice(PRESETS, case_sensitive=False),
    default="default",
    help="paper: Lu et al.'s preprocessing and fastText's own subword lengths.",
)
@_setting("dimensions", "The length of a vector.")
@_setting("min-count", "Rarer words get no vector.")
@_setting("epochs", "Passes over the corpus.")
@_setting("window", "Words of context on each side.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, help="Threads. Only 1 is repeatable.")
@read_options
@seed_option
@device_option
@json_option
def command(
    corpus: str,
    name: str,
    output: Path | None,
    preset: str,
    workers: int,
    reading: ReadOptions,
    device: str,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Train fastText skip-gram vectors on CORPUS, whose language is --lang or else detected.

    CORPUS is text with one post a line, any table of posts, or a stored data set.
    """
    given, path = reading.lang and checked_language(reading.lang), destination("vectors", name)
    for file in filter(None, (path, output)):
        check_writable(file)
    if device in ("cuda", "mps"):
        click.echo("fastText trains on the CPU only, so --device has no effect.", err=True)
    settings = VectorSettings(**chosen, subwords=PAPER_VECTORS.subwords if preset == "paper" else None)
    with reserved(path):
        table = load_posts(corpus, replace(reading, lang=None)).posts
        lang = given or corpus_language(table)
        own = posts_in(table, lang, Path(corpus).name)
        if note := language_warning(own, lang) if given else f"The posts are in {language_name(lang)}.":
            click.echo(note, err=True)
        vectors = train_vectors(own["text"], lang, settings, Tokenizer(preset), terminal_reporter(), workers)
        save_vectors(vectors, path)
    if output:
        write_vec(vectors, output)
    words, posts = len(vectors.words), vectors.meta["posts"]
    if as_json:
        sizes = {"words": words, "dimensions": vectors.dimensions, "posts": posts}
        print_json({"name": path.stem, "lang": lang, **sizes})
    else:
        click.echo(
            f"Saved '{path.stem}': {words:,} words of {vectors.dimensions} dimensions, from {posts:,} posts."
        )
