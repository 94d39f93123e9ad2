"""A space for any vocabulary, from the multilingual encoder: it needs no corpus and no dictionary."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from msa_core.alignment.normalising import unit
from msa_core.alignment.space import Space
from msa_core.alignment.store import save_space
from msa_core.embeddings.encoded import ENCODER, encode_words
from msa_core.embeddings.vectors import Vectors
from msa_core.languages import LANGUAGES, language_code
from msa_core.preprocessing import Tokenizer
from msa_core.preprocessing.triage import triage
from msa_core.progress import Reporter, part, silent
from msa_core.storage import SUFFIX, content_digest
from msa_core.workspace import Workspace

ENCODE_TASK = "encoder-space"
DEFAULT_WORDS, MAX_WORDS = 10_000, 200_000

Vocabularies = Mapping[str, Sequence[str]]

_INPUT = "vocabularies.json"
_HALF_CENTRED_WORDS = 100


def encoded_words_cache() -> Path:
    """Return the workspace's file of words that the encoder has seen."""
    return Workspace().root / "cache" / f"encoded-words{SUFFIX}"


def vocabularies_of(texts: Sequence[str], langs: Sequence[str | None], limit: int) -> dict[str, list[str]]:
    """Return each language's ``limit`` most frequent tokens, detecting any language that is not given."""
    given = {language_code(lang) for lang in set(langs) if lang}
    posts = triage(texts, langs, {*LANGUAGES, *filter(None, given)})
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    tokenised = Tokenizer().tokenize(posts.texts, posts.scoring_langs)
    for lang, tokens in zip(posts.scoring_langs, tokenised, strict=True):
        counts[lang].update(tokens)
    return {lang: [word for word, _ in own.most_common(limit)] for lang, own in counts.items() if own}


def encoder_space(vocabularies: Vocabularies, report: Reporter = silent) -> Space:
    """Build a space by encoding each word alone and subtracting its language's mean."""
    langs = sorted(vocabularies, key=lambda lang: lang != "en")
    meta = {"source": ENCODER, "tokenizer": asdict(Tokenizer())}
    vectors = {}
    for step, lang in enumerate(langs):
        words = list(dict.fromkeys(vocabularies[lang]))
        share = part(report, step / len(langs), (step + 1) / len(langs))
        matrix = unit(encode_words(words, encoded_words_cache(), share))
        # The mean of a few words is mostly their meaning, so less of it is taken off.
        matrix -= matrix.sum(axis=0) / np.float32(len(words) + _HALF_CENTRED_WORDS)
        vectors[lang] = Vectors(lang, words, unit(matrix), meta)
    return Space(vectors, {"method": "encoder", "data_hash": content_digest(vocabularies, {})})


def hand_over(vocabularies: Vocabularies, folder: Path) -> None:
    """Put the words where :func:`encode_task` finds them."""
    (folder / _INPUT).write_text(json.dumps(vocabularies), "ascii")


def encode_task(arguments: Mapping[str, Any], folder: Path, report: Reporter = silent) -> dict[str, Any]:
    """Run the job that saves the encoder's space as ``name``."""
    path = Workspace().path_for("spaces", arguments["name"])
    save_space(encoder_space(json.loads((folder / _INPUT).read_text("ascii")), report), path, compact=True)
    (folder / _INPUT).unlink()
    return {"name": path.stem}
