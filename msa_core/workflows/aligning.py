"""Choosing dictionaries, and reading what a comparison of maps says."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msa_core.alignment.aligner import Result
from msa_core.alignment.dictionaries import default_dictionary, read_dictionary
from msa_core.alignment.induced import induced_dictionary
from msa_core.alignment.maps import METHODS
from msa_core.alignment.measures import CANDIDATES
from msa_core.alignment.packaged import Pair
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.progress import Reporter, silent
from msa_core.storage import SUFFIX, content_digest, pack_strings, read_bundle, unpack_strings, write_bundle
from msa_core.workflows.embedding import vectors_from
from msa_core.workflows.encoder_spaces import encoded_words_cache
from msa_core.workspace import Workspace

BUILT_IN, INDUCED = "default", "encoder"
INDUCE_TASK = "induce-pairs"

_CLEAR_ANGLE = 1.0


def dictionary_from(choice: str, target: Vectors, source: Vectors, report: Reporter = silent) -> list[Pair]:
    """The pairs that ``choice`` names: ``default``, ``encoder`` or a file's path."""
    if choice == INDUCED:
        return induced_pairs(target, source, report)
    if choice != BUILT_IN:
        return read_dictionary(Path(choice), source.lang)
    if target.lang != "en":
        raise MsaError(
            f"The built-in dictionaries translate into English, not {language_name(target.lang)}. "
            "Give a file of word pairs, or let the encoder find some."
        )
    return default_dictionary(source.lang)


def induced_file(target: Vectors, source: Vectors) -> Path:
    """Where the encoder's pairs for these two vocabularies are kept."""
    digest = content_digest({"target": target.words, "source": source.words}, {})
    return Workspace().root / "cache" / f"pairs-{digest[:24]}{SUFFIX}"


def induced_pairs(target: Vectors, source: Vectors, report: Reporter = silent) -> list[Pair]:
    """The encoder's pairs, found once."""
    kept = induced_file(target, source)
    if not kept.is_file():
        pairs = induced_dictionary(target, source, encoded_words_cache(), report)
        write_bundle(kept, "word pairs", {}, {"words": pack_strings([w for pair in pairs for w in pair])})
    words = unpack_strings(read_bundle(kept, "word pairs").arrays["words"])
    return list(zip(words[::2], words[1::2], strict=True))


def induce_task(arguments: Mapping[str, Any], folder: Path, report: Reporter = silent) -> dict[str, Any]:
    """The job that finds pairs for the stored vectors ``target`` and ``source``."""
    target, source = vectors_from(arguments["target"]), vectors_from(arguments["source"])
    return {"pairs": len(induced_pairs(target, source, report))}


def plain_reading(results: Sequence[Result]) -> str:
    """What one language's results mean, in a few sentences."""
    rows = [(METHODS[result.method].title, result.figures()) for result in results]
    closest, near = min(rows, key=lambda row: row[1]["angle_after"])
    best, right = max(rows, key=lambda row: (row[1]["precision_at_1"], row[1]["precision_at_10"]))
    start = "" if near["angle_before"] is None else f"from {near['angle_before']:.0f}° "
    text = f"{closest} brings translations {start}to {near['angle_after']:.0f}° apart"
    text += ", the closest here. " if len(rows) > 1 else ". "
    found = f"ranks the right word first for {right['precision_at_1']:.1%} of the held-out words"
    if best == closest:
        text += f"It {'also ' if len(rows) > 1 else ''}{found}."
    else:
        yet = "Yet " if right["angle_after"] - near["angle_after"] > _CLEAR_ANGLE else ""
        text += f"{yet}{best}, at {right['angle_after']:.0f}°, {found}, against {near['precision_at_1']:.1%}."
    harshest, kept = min(rows, key=lambda row: row[1]["neighbours_kept"])
    if kept["neighbours_kept"] < 0.9:
        text += f" {harshest} keeps only {kept['neighbours_kept']:.0%} of each word's own neighbours."
    return text


MEASURES = {
    "Angle": "The mean angle between a held-out word and its translation. 90° is unrelated, 0° is identical.",
    "Precision": "How often a right translation is the first, or among the first 5 or 10, of the "
    f"{CANDIDATES:,} most frequent target words.",
    "Neighbours kept": "The share of a word's ten nearest words in its own language that are still its "
    "nearest after normalising and mapping. A pure rotation keeps them all.",
}
