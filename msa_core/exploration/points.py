"""The words or posts of a space that the Explore page draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from msa_core.alignment.maps import METHODS
from msa_core.alignment.neighbours import find_word
from msa_core.alignment.normalising import unit
from msa_core.alignment.space import Space
from msa_core.embeddings.vectors import Vectors
from msa_core.exploration.paper_maps import ComparedMaps
from msa_core.models.base import Model
from msa_core.preprocessing import Tokenizer, display_token
from msa_core.preprocessing.symbols import EMOTICON, URL, USER
from msa_core.preprocessing.triage import MAX_CHARACTERS, triage
from msa_core.storage import Array

BEST_SPACE = "encoder"
MAX_POINTS = 20_000
DEFAULT_WORDS = 3000
MAX_LINKS = 200

_COMMON_RANK = 100  # A word of this rank counts half in a post's vector, and commoner ones less.


@dataclass(frozen=True, eq=False)
class Points:
    """Texts with their languages, and unit vectors on each side: ``before`` (if known), then each map.

    ``links`` are the rows of words that translate each other.
    """

    texts: list[str]
    langs: list[str]
    sides: dict[str, Array]
    links: list[tuple[int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.texts)

    def __add__(self, more: Points) -> Points:
        sides = {side: np.concatenate([matrix, more.sides[side]]) for side, matrix in self.sides.items()}
        return Points(self.texts + more.texts, self.langs + more.langs, sides, self.links)

    def sentiment(self, model: Model) -> Array:
        """Return the probability of positive minus that of negative; NaN for an unscored text."""
        columns = model.predict_columns(self.texts, self.langs)
        return np.asarray(columns["p_positive"] - columns["p_negative"])


def word_points(space: Space, count: int = DEFAULT_WORDS) -> Points:
    """Choose about ``count`` words: held-out translations, then each language's most frequent words."""
    spelt = {lang: _speller(vectors) for lang, vectors in space.vectors.items()}
    by_language = [
        [((space.target, first), (lang, second)) for first, second in pairs]
        for lang, pairs in space.held_out.items()
    ]
    in_turn = (pair for row in zip_longest(*by_language) for pair in row if pair)
    respelt = (tuple((lang, spelt[lang](word)) for lang, word in pair) for pair in in_turn)
    pairs = list(islice((pair for pair in respelt if all(word for _, word in pair)), MAX_LINKS))

    chosen = dict.fromkeys(word for pair in pairs for word in pair)
    each = max(count - len(chosen), 0) // len(space.vectors)
    for lang, vectors in space.vectors.items():
        fresh = ((lang, word) for word in vectors.words if _is_shown(word) and (lang, word) not in chosen)
        chosen |= dict.fromkeys(islice(fresh, each))
    rows = {word: row for row, word in enumerate(chosen)}
    points = listed_words(space, list(chosen))
    points.links.extend((rows[first], rows[second]) for first, second in pairs)
    return points


def _speller(vectors: Vectors) -> Callable[[str], str]:
    return lambda word: vectors.words[vectors.loose_index[word]] if word in vectors.loose_index else ""


def _is_shown(word: str) -> bool:
    return word not in (URL, USER, EMOTICON) and any(map(str.isalpha, word))


def listed_words(space: Space, words: Sequence[tuple[str, str]]) -> Points:
    """Return the points of these (language, word) pairs."""
    langs = [lang for lang, _ in words]
    sides = _sides(space, [[word] for _, word in words], langs)
    return Points([display_token(word) for _, word in words], langs, sides)


def post_points(space: Space, texts: Sequence[str], langs: Sequence[str | None] | None = None) -> Points:
    """Embed each post as the mean of its word vectors, with frequent words weighted less.

    Posts in a language that the space lacks, or with no known word, are left out.
    """
    posts = triage(list(texts), langs, tuple(space.vectors))
    tokenizers = {lang: Tokenizer(**each.meta.get("tokenizer", {})) for lang, each in space.vectors.items()}
    kept: list[tuple[str, str, list[str]]] = []
    for row, lang in zip(posts.rows, posts.scoring_langs, strict=True):
        text = texts[row][:MAX_CHARACTERS]
        tokens = tokenizers[lang].tokens(text, lang) if lang in tokenizers else []
        if any(token in space.vectors[lang].index for token in tokens):
            kept.append((text, lang, tokens))
    own = [lang for _, lang, _ in kept]
    return Points([text for text, _, _ in kept], own, _sides(space, [tokens for *_, tokens in kept], own))


def table_points(space: Space, posts: pd.DataFrame) -> Points:
    """Return the points of a posts frame, or of an even sample of one that is too large to draw."""
    posts = posts[posts["text"].notna()]
    posts = posts.sample(MAX_POINTS, random_state=0).sort_index() if len(posts) > MAX_POINTS else posts
    langs = [lang if isinstance(lang, str) else None for lang in posts["lang"]]
    return post_points(space, list(posts["text"]), langs)


def _sides(space: Space, groups: Sequence[Sequence[str]], langs: Sequence[str]) -> dict[str, Array]:
    sides = {"before": space.unmapped} if space.unmapped.keys() >= space.vectors.keys() else {}
    sides |= space.maps if isinstance(space, ComparedMaps) else {"after": space.vectors}
    return {side: _means(vectors, groups, langs) for side, vectors in sides.items()}


def side_titles(space: Space) -> dict[str, str]:
    """Return what each side of a space's points shows. An encoder's ``before`` is not its own vectors."""
    method = str(space.meta.get("method", ""))
    if method == "encoder":
        return {"before": "Other vectors: fastText", "after": "The encoder's vectors"}
    titles = {name: f"Under {each.title}" for name, each in METHODS.items()}
    return {**titles, "before": "Unmapped", "after": titles.get(method, "Mapped")}


def _means(vectors: dict[str, Vectors], groups: Sequence[Sequence[str]], langs: Sequence[str]) -> Array:
    """Return each group's weighted mean vector, zero-padded to the widest language's dimensions."""
    means = np.zeros((len(groups), max(each.dimensions for each in vectors.values())), np.float32)
    for number, (words, lang) in enumerate(zip(groups, langs, strict=True)):
        own = vectors[lang]
        rows = np.array([own.index[word] for word in words if word in own.index], int)
        means[number, : own.dimensions] = (rows + 1) / (rows + 1 + _COMMON_RANK) @ unit(own.matrix[rows])
    return unit(means)


def languages_with(space: Space, typed: str) -> list[str]:
    """Return the languages that have this word, from the one in which it is most frequent."""
    rows = {lang: find_word(vectors, typed) for lang, vectors in space.vectors.items()}
    return [lang for _, lang in sorted((row, lang) for lang, row in rows.items() if row is not None)]


def with_words(space: Space, points: Points, words: Sequence[tuple[str, str]]) -> tuple[Points, list[int]]:
    """Add any of these (language, word) pairs that the points lack; return the points and each pair's row."""
    rows = {key: row for row, key in enumerate(zip(points.langs, points.texts, strict=True))}
    missing = [(lang, word) for lang, word in dict.fromkeys(words) if (lang, display_token(word)) not in rows]
    rows |= {(lang, display_token(word)): row for row, (lang, word) in enumerate(missing, len(points))}
    return points + listed_words(space, missing), [rows[lang, display_token(word)] for lang, word in words]
