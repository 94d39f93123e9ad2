"""Sentiment lexicons keyed by our tokens, with scores from -1 to 1."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from msa_core.errors import MsaError
from msa_core.languages import get_language, language_code, language_name
from msa_core.papers.balikas2017.models.lexicon_sources import (
    ANY_LANGUAGE,
    SOURCES,
    Entries,
    read_lexicon_file,
)
from msa_core.papers.balikas2017.models.settings import PACKAGES
from msa_core.preprocessing import Tokenizer
from msa_core.storage import Array, pack_strings, unpack_strings

# The endings with which MeCab cuts an inflected word: 嬉しい is 嬉しかっ + た in the past.
_JAPANESE_ENDINGS = {
    "い": ("く", "かっ", "けれ", ""), "る": ("", "り", "っ", "ら"), "う": ("い", "っ", "わ"),
    "く": ("き", "い", "か"), "ぐ": ("ぎ", "い", "が"), "す": ("し", "さ"), "つ": ("ち", "っ", "た"),
    "ぶ": ("び", "ん", "ば"), "む": ("み", "ん", "ま"),
}  # fmt: skip
_SHORT_HIRAGANA = re.compile("[ぁ-ゖ]{0,2}")
_LANGUAGE_PREFIX = re.compile(r"([A-Za-z]{2})[_.-]")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A sentiment lexicon. ``lang`` is the language of the posts that it applies to, or ``*`` for all."""

    name: str
    lang: str
    scores: Entries

    @classmethod
    def of(cls, name: str, lang: str, entries: Entries) -> Lexicon:
        """Build a lexicon from words as written.

        A scale with no negative side, such as 1 to 9, is centred.
        """
        values = np.array(list(entries.values()), float)
        if values.min() >= 0 and values.max() > values.min():
            values -= (values.min() + values.max()) / 2
        values /= np.quantile(np.abs(values), 0.99) or np.abs(values).max() or 1
        rounded = values.clip(-1, 1).astype(np.float16).tolist()
        scores = {token: score for token, score in zip(_tokens(entries, lang), rounded, strict=True) if token}
        if lang == "ja":
            scores = {form: score for word, score in scores.items() for form in _inflections(word)} | scores
        return cls(name, lang, scores)

    def arrays(self, prefix: str) -> dict[str, Array]:
        """Return the entries as arrays to store."""
        scores = np.fromiter(self.scores.values(), np.float16)
        return {f"{prefix}/words": pack_strings(list(self.scores)), f"{prefix}/scores": scores}

    @classmethod
    def from_arrays(cls, name: str, lang: str, arrays: dict[str, Array], prefix: str) -> Lexicon:
        """Rebuild a lexicon from the result of :meth:`arrays`."""
        words, scores = unpack_strings(arrays[f"{prefix}/words"]), arrays[f"{prefix}/scores"].tolist()
        return cls(name, lang, dict(zip(words, scores, strict=True)))


def load_lexicons(names: Sequence[str], languages: Collection[str]) -> list[Lexicon]:
    """Load the named lexicons, except the packaged ones of other languages.

    A name is ``packages`` (the standard ones that are installed), ``none``, one of ``SOURCES``,
    ``LANG=PATH``, or the path of a file whose name starts with its language, like ``ja_words.tsv``.
    """
    standard = [name for name, source in SOURCES.items() if source.standard and source.folder()]
    named = [each.strip() for each in names if each.strip().lower() not in ("", "none")]
    named = [each.lower() if each.lower() in (PACKAGES, *SOURCES) else each for each in named]
    lexicons = []
    for name in dict.fromkeys(one for each in named for one in (standard if each == PACKAGES else [each])):
        if name not in SOURCES:
            lexicons.append(_from_file(name, languages))
        elif SOURCES[name].lang in (ANY_LANGUAGE, *languages):
            lexicons.append(_from_package(name))
    return lexicons


def lexicon_notes(lexicons: Sequence[Lexicon], languages: Collection[str]) -> list[str]:
    """Return model-card notes on the languages that have no lexicon of their own."""
    if bare := sorted(set(languages) - {lexicon.lang for lexicon in lexicons}):
        names = ", ".join(map(language_name, bare))
        note = f"No sentiment lexicon was used for {names}. To add one, set lexicons={bare[0]}=FILE."
        absent = [s.package for s in SOURCES.values() if s.standard and s.lang in bare and not s.folder()]
        return [f"{note} Or run: pip install {' '.join(absent)}" if absent else note]
    return []


@cache
def _from_package(name: str) -> Lexicon:
    source = SOURCES[name]
    if (folder := source.folder()) is None:
        raise MsaError(f"The lexicon '{name}' is not installed.", f"Run: pip install {source.package}")
    try:
        return Lexicon.of(name, source.lang, source.read(folder))
    except (OSError, KeyError, ValueError) as error:
        raise MsaError(
            f"The package {source.package} does not hold the lexicon that MSA expects.",
            "Reinstall it, or name other lexicons.",
        ) from error


def _from_file(name: str, languages: Collection[str]) -> Lexicon:
    written, equals, rest = name.partition("=")
    lang = language_code(written) if equals else None
    path = Path(rest.strip() if lang else name).expanduser()
    if not lang and (prefix := _LANGUAGE_PREFIX.match(path.name)):
        lang = language_code(prefix[1])
    if not lang:
        raise MsaError(
            f"'{name}' is not a known lexicon, nor a file with its language.",
            f"Choose among {PACKAGES}, {', '.join(SOURCES)}, or write a file like en=words.csv.",
        )
    if lang not in languages:
        raise MsaError(
            f"{path.name} was taken for a lexicon of {language_name(lang)}, which this model will not read.",
            f"Put one of {', '.join(sorted(languages))} before it, like {min(languages)}={path.name}.",
        )
    lexicon = Lexicon.of(path.name, lang, read_lexicon_file(path))
    if not lexicon.scores:
        raise MsaError(f"{path.name} holds only phrases, which are never matched.", "Give single words.")
    return lexicon


def _tokens(words: Collection[str], lang: str) -> Iterator[str | None]:
    """Yield each entry as the token that a post would hold, or None for a phrase."""
    tokenizer, convert = Tokenizer(), get_language(lang).convert
    folded = unicodedata.normalize("NFKC", "\n".join(words)).lower()
    for word, plain in zip(words, (convert(folded) if convert else folded).split("\n"), strict=True):
        if word.isalpha() and (not word.isascii() or word.islower()):
            yield plain
        else:
            tokens = tokenizer.tokens(word, "en" if lang == ANY_LANGUAGE else lang)
            yield tokens[0] if len(tokens) == 1 else None


def _inflections(word: str) -> list[str]:
    forms = (word[:-1] + ending for ending in _JAPANESE_ENDINGS.get(word[-1], ()))
    return [form for form in forms if len(form) > 1 and not _SHORT_HIRAGANA.fullmatch(form)]
