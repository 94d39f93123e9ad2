"""``msa align``: map languages' vectors into one space, and measure it."""

from pathlib import Path
from typing import Any

import click

from msa_core.alignment.aligner import PRECISION_AT, Aligner
from msa_core.alignment.fitting import joined_space
from msa_core.alignment.induced import BUILT_IN, dictionary_from
from msa_core.alignment.maps import METHODS, get_method
from msa_core.alignment.retrieval import RETRIEVALS
from msa_core.alignment.store import save_space
from msa_core.cli.common import (
    device_option,
    json_option,
    print_json,
    seed_option,
    terminal_reporter,
    text_table,
)
from msa_core.embeddings.building import checked_language, destination, vectors_from
from msa_core.embeddings.reading import DEFAULT_LIMIT
from msa_core.embeddings.store import write_vec
from msa_core.errors import MsaError
from msa_core.jobs.names import check_unreserved
from msa_core.languages import language_code
from msa_core.storage import check_writable


@click.command()
@click.option(
    "--source", "sources", metavar="L=VECTORS", multiple=True, required=True, help="Once a language."
)
@click.option("--target", metavar="[L=]VECTORS", default="starter-en", show_default=True, help="Mapped into.")
@click.option(
    "--dictionary",
    "dictionaries",
    metavar="L=FILE",
    multiple=True,
    help="Word pairs. FILE may be 'encoder' (pairs that the encoder finds) or 'default' (JMdict, CC-CEDICT).",
)
@click.option("--method", default="ot", show_default=True, help=f"One of {', '.join(METHODS)}.")
@click.option(
    "--pairs", metavar="K", type=click.IntRange(1), default=3000, show_default=True, help="To fit on."
)
@click.option("--retrieval", type=click.Choice(list(RETRIEVALS), case_sensitive=False), default="cosine")
@click.option(
    "--limit", type=click.IntRange(1), default=DEFAULT_LIMIT, show_default=True, help="Words a file."
)
@click.option("--name", help="Save the space under this name, or at this .safetensors path.")
@click.option("--export", type=click.Path(file_okay=False, path_type=Path), help="A folder for L.vec files.")
@seed_option
@device_option
@json_option
def command(
    sources: tuple[str, ...],
    target: str,
    dictionaries: tuple[str, ...],
    method: str,
    pairs: int,
    retrieval: str,
    limit: int,
    name: str | None,
    export: Path | None,
    seed: int,
    device: str,
    as_json: bool,
) -> None:
    """Map each source into the target's space, and measure the map on 500 held-out pairs.

    VECTORS is a stored name, such as starter-ja, or a fastText, word2vec or GloVe file.
    """
    method, path = get_method(method).name, destination("spaces", name) if name is not None else None
    vector_names, choices = _by_language(sources, "--source"), _by_language(dictionaries, "--dictionary")
    for lang in choices.keys() - vector_names.keys():
        raise MsaError(
            f"There is a --dictionary for '{lang}' but no vectors.", f"Add --source {lang}=VECTORS."
        )
    if path:
        check_writable(path)
        check_unreserved(path)
    if export:
        for lang in vector_names:
            check_writable(export / f"{lang}.vec")
    prefix, _, rest = target.partition("=")
    target_lang = language_code(prefix) if rest and not Path(target).exists() else None
    hub = vectors_from(rest if target_lang else target, target_lang, limit)

    aligners, notes = [], list(hub.meta.get("notes", []))
    for lang, vector_name in vector_names.items():
        source = vectors_from(vector_name, lang, limit)
        dictionary = dictionary_from(choices.get(lang, BUILT_IN), hub, source, terminal_reporter())
        aligners.append(Aligner(hub, source, dictionary, seed))
        notes += [*source.meta.get("notes", []), *aligners[-1].notes(method, pairs)]
    metrics = {each.source.lang: each.measure(method, pairs, retrieval).metrics() for each in aligners}
    if path or export:
        space = joined_space(aligners, method, pairs, retrieval)
        if path:
            save_space(space, path)
            notes.append(f"Saved the space '{path.stem}'.")
        if export:
            for lang, vectors in space.vectors.items():
                write_vec(vectors, export / f"{lang}.vec")
    for note in notes:
        click.echo(note, err=True)
    if as_json:
        print_json({"method": method, "retrieval": retrieval, "languages": metrics})
    else:
        header = ["lang", "pairs", "held out", "before", "after", *(f"P@{k}" for k in PRECISION_AT), "kept"]
        click.echo(text_table(header, [_cells(lang, each) for lang, each in metrics.items()]))


def _by_language(values: tuple[str, ...], flag: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for value in values:
        written, _, rest = value.partition("=")
        if not rest:
            raise MsaError(f"{flag} {value} names no language.", f"Write it as {flag} ja={value}.")
        lang = checked_language(written)
        if lang in found:
            raise MsaError(f"{flag} is given twice for '{lang}'.", "Give it once a language.")
        found[lang] = rest
    return found


def _cells(lang: str, metrics: dict[str, Any]) -> list[str]:
    angles = (metrics["angle_before"], metrics["angle_after"])
    shares = (*(metrics[f"precision_at_{k}"] for k in PRECISION_AT), metrics["neighbours_kept"])
    return [
        lang,
        str(metrics["train_pairs"]),
        str(metrics["test_pairs"]),
        *("-" if angle is None else f"{angle:.1f}°" for angle in angles),
        *(f"{share:.1%}" for share in shares),
    ]
