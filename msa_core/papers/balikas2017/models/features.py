"""The extra features: punctuation, faces, elongation, capitals, negation and lexicon scores."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from msa_core.papers.balikas2017.models.lexicon_sources import ANY_LANGUAGE
from msa_core.papers.balikas2017.models.lexicons import Lexicon
from msa_core.preprocessing.symbols import EMOJI_PREFIX
from msa_core.storage import Array

Posts = Sequence[Sequence[str]]

# Stored models depend on the order of these features, and of those in ``lexicon_features``.
SURFACE = {
    name: re.compile(pattern)
    for name, pattern in {
        "exclamations": "[!！]",
        "questions": "[?？]",
        "exclamation_runs": "[!！]{2,}",
        "question_runs": "[?？]{2,}",
        "mixed_runs": "[!！][?？]|[?？][!！]",
        "ends_exclaiming": r"[!！]\s{0,9}$",
        "ends_asking": r"[?？]\s{0,9}$",
        "ellipses": r"\.{2,}|[。・]{2,}|…+",
        "hashtags": r"(?<!&)[#＃]\w",
        "mentions": r"[@＠]\w",
        "smiles": r"[:;=]'?-?[)D]|<3|\^[_\-.oω▽∀]{0,3}\^|≧.≦|\b[xX]D\b",
        "frowns": r"[:=]'?-?\(|:-?/(?![/\w])|</3|[T;；][_.^ωД][T;；]|>[_.]?<|-_-|\borz\b",
        "elongated": r"([^\W\d_])\1\1+|[〜～]+",
        "capitals": r"(?<![A-Za-z])[A-Z]{2,}(?![A-Za-z])",
        "capitalised": r"(?<![A-Za-z])[A-Z][a-z]",
    }.items()
}
COUNTS = (*SURFACE, "links", "emoji", "negations", "tokens")
PER_LEXICON = (
    "positive", "negative", "very_positive", "very_negative", "positive_sum", "negative_sum",
    "negated_positive_sum", "negated_negative_sum", "highest", "lowest", "total", "last",
)  # fmt: skip

_LINK = re.compile(r"https?://[!-~]+")
_STRONG = 0.6
_SCOPE = 3
_CLAUSE_ENDS = frozenset([*".,;:!?。、", "..", "!!", "??", "!?", "?!", "but", "けど", "但", "但是"])
# A negator covers the words after it, except in Japanese, where it ends the predicate.
_NEGATES_BACKWARDS = frozenset(["ない", "なかっ", "なく", "ませ", "ず", "ぬ", "無い", "ねえ"])
_NEGATORS = (
    "no not never nothing nobody none nowhere neither nor cannot without hardly barely dont didnt doesnt "
    "isnt wasnt arent cant couldnt wouldnt shouldnt wont aint havent hasnt "
    "不 没 没有 无 别 未 不是 不会 不要 不能 不太 并不 从不 毫无 不再 不够 "
    "nunca nada jamás pas jamais nicht nie kein keine non não لا ليس لم لن"
)
_NEGATES = frozenset(_NEGATORS.split())


def feature_names(lexicons: Sequence[Lexicon]) -> list[str]:
    """Return the column names of :func:`raw_features`."""
    blocks = [*(lexicon.name for lexicon in lexicons), "pooled"]
    return [*COUNTS, *(f"{block}/{name}" for block in blocks for name in PER_LEXICON)]


def raw_features(
    texts: Sequence[str], posts: Posts, langs: Sequence[str], lexicons: Sequence[Lexicon]
) -> Array:
    """Return a feature row for each post. Each lexicon's columns come first, then those of their mean."""
    posts = [post or [""] for post in posts]
    tokens, lengths = list(chain.from_iterable(posts)), np.array([len(post) for post in posts])
    starts, token_langs = np.cumsum(lengths) - lengths, np.repeat(langs, lengths)
    negated, negators = _negation(tokens, starts)
    emoji = np.array([token.startswith(EMOJI_PREFIX) for token in tokens])
    columns = [
        np.array([_surface(text) for text in texts]),
        *(np.add.reduceat(marks, starts, dtype=int) for marks in (emoji, negators)),
        lengths,
    ]
    total, found = np.zeros(len(tokens), np.float32), np.zeros(len(tokens), np.float32)
    for lexicon in lexicons:
        scores = np.array([lexicon.scores.get(token, 0.0) for token in tokens], np.float32)
        scores *= (token_langs == lexicon.lang) | (lexicon.lang == ANY_LANGUAGE)
        columns += lexicon_features(scores, negated, starts)
        total += scores
        found += scores != 0
    columns += lexicon_features(total / found.clip(1), negated, starts)
    return np.column_stack(columns).astype(np.float32)


def lexicon_features(scores: Array, negated: Array, starts: Array) -> list[Array]:
    """Return the ``PER_LEXICON`` features of the posts that begin at ``starts``, from each token's score."""
    plain, denied = scores * ~negated, scores * negated
    signed = plain - denied / 2  # "Not good" is bad, but less so than "good" is good.
    summed = (
        plain > 0, plain < 0, plain > _STRONG, plain < -_STRONG,
        plain.clip(0), -plain.clip(None, 0), denied.clip(0), -denied.clip(None, 0),
    )  # fmt: skip
    last = np.maximum.reduceat(np.where(scores != 0, np.arange(len(scores)), -1), starts)
    return [
        *(np.add.reduceat(values, starts, dtype=np.float32) for values in summed),
        np.maximum.reduceat(plain.clip(0), starts),
        np.minimum.reduceat(plain.clip(None, 0), starts),
        np.add.reduceat(signed, starts),
        signed[last] * (last >= 0),
    ]


def _surface(text: str) -> list[int]:
    text, links = _LINK.subn("", text)
    return [*(len(pattern.findall(text)) for pattern in SURFACE.values()), links]


def _negation(tokens: list[str], starts: Array) -> tuple[Array, Array]:
    """Return which tokens stand within three of a negator in the same clause, and which are negators."""
    ahead = np.array([token in _NEGATES or token.endswith("n't") for token in tokens])
    behind = np.array([token in _NEGATES_BACKWARDS for token in tokens])
    breaks = np.array([token in _CLAUSE_ENDS for token in tokens])
    behind &= [
        token != "ませ" or after == "ん" for token, after in zip(tokens, [*tokens[1:], ""], strict=True)
    ]
    breaks[starts] = True
    clause, negated = breaks.cumsum(), np.zeros(len(tokens), bool)
    for gap in range(1, _SCOPE + 1):
        together = clause[gap:] == clause[:-gap]
        negated[gap:] |= ahead[:-gap] & together
        negated[:-gap] |= behind[gap:] & together
    return negated, ahead | behind


@dataclass(frozen=True, eq=False)
class Extractor:
    """A feature extractor that log-scales and standardises as on the training posts.

    It stores its lexicons.
    """

    lexicons: Sequence[Lexicon]
    mean: Array
    scale: Array

    @classmethod
    def fit(
        cls, texts: Sequence[str], posts: Posts, langs: Sequence[str], lexicons: Sequence[Lexicon]
    ) -> Extractor:
        """Fit the standardisation. A feature that never varies in training always stays at zero."""
        values = np.arcsinh(raw_features(texts, posts, langs, lexicons))
        spread = values.std(axis=0, dtype=float)
        scale = np.where(spread > 1e-6, 1 / spread.clip(0.1), 0).astype(np.float32)
        return cls(lexicons, values.mean(axis=0), scale)

    def __call__(self, texts: Sequence[str], posts: Posts, langs: Sequence[str]) -> Array:
        values = np.arcsinh(raw_features(texts, posts, langs, self.lexicons))
        return np.asarray(((values - self.mean) * self.scale).clip(-6, 6))

    def state(self) -> tuple[list[list[str]], dict[str, Array]]:
        """Return each lexicon's name and language, and the arrays."""
        arrays = {"features/mean": self.mean, "features/scale": self.scale}
        for number, lexicon in enumerate(self.lexicons):
            arrays |= lexicon.arrays(f"lexicon/{number}")
        return [[lexicon.name, lexicon.lang] for lexicon in self.lexicons], arrays

    @classmethod
    def from_state(cls, names: list[Any], arrays: dict[str, Array]) -> Extractor:
        """Rebuild an extractor from the result of :meth:`state`."""
        lexicons = [Lexicon.from_arrays(n, lang, arrays, f"lexicon/{i}") for i, (n, lang) in enumerate(names)]
        return cls(lexicons, arrays["features/mean"], arrays["features/scale"])
