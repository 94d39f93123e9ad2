"""``msa import``."""

from pathlib import Path

import click

from msa_core import library
from msa_core.cli.common import json_option, print_json
from msa_core.cli.reading import print_notes, read_options
from msa_core.data import ReadOptions, read_posts
from msa_core.embeddings.reading import DEFAULT_LIMIT, read_vectors
from msa_core.errors import MsaError
from msa_core.languages import language_code
from msa_core.workspace import SHELVES


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", help="Default: the file's name, with a number if that is taken.")
@click.option("--vectors", is_flag=True, help="FILE holds GloVe, word2vec or fastText vectors of --lang.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=DEFAULT_LIMIT,
    show_default=True,
    help="With --vectors, keep only the first so many words.",
)
@click.option("--replace", is_flag=True, help="Write over a thing of the same name.")
@read_options
@json_option
def command(
    file: Path,
    name: str | None,
    vectors: bool,
    limit: int,
    replace: bool,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Keep a file in the workspace: anything MSA exported, a file of posts, or word vectors."""
    if library.is_export(file):
        shelf, name = library.import_export(file, name, replace)
    elif vectors or {".vec", ".bin"} & {suffix.lower() for suffix in file.suffixes}:
        lang = language_code(reading.lang or "")
        if lang is None:
            raise MsaError("Word vectors need their language's two-letter code. Give it, as in --lang en.")
        words = read_vectors(file, lang, limit)
        print_notes(words.meta.get("notes", ()))
        shelf, name = "vectors", library.store_vectors(words, file.name, name, replace)
    else:
        shelf, name = "datasets", library.store_posts(read_posts(file, reading), name, replace)
    if as_json:
        print_json({"shelf": shelf, "name": name})
    else:
        click.echo(f"Stored the {SHELVES[shelf].noun} '{name}'.")
