"""The mapping from tokens to rows of a network's embedding table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from msa_core.alignment.space import Space
from msa_core.models.neural.sequences import Sequences
from msa_core.storage import Array, pack_strings, unpack_strings

PADDING, UNKNOWN = 0, 1
HUB_LANGUAGE = "en"

_DOUBLED = re.compile(r"(.)(?=\1)")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Embedding rows by language and word. Rows 0 and 1 are padding and the unknown word.

    A token that its own language lacks is looked up in English, which serves Latin words inside
    CJK posts and lets all languages share emoji, and then with its doubled letters made single.
    """

    rows: dict[str, dict[str, int]]

    def __len__(self) -> int:
        return 2 + sum(map(len, self.rows.values()))

    @classmethod
    def of_space(cls, space: Space) -> tuple[Vocabulary, Array]:
        """Return the vocabulary of a space and its word table."""
        rows, tables, start = {}, [np.zeros((2, space.dimensions), np.float32)], 2
        for lang, vectors in space.vectors.items():
            rows[lang] = {word: start + number for number, word in enumerate(vectors.index)}
            tables.append(vectors.matrix[list(vectors.index.values())])
            start += len(rows[lang])
        return cls(rows), np.concatenate(tables, dtype=np.float32)

    def row(self, token: str, lang: str) -> int:
        """Return the row of a token in a post of this language."""
        return self.rows_of([token], lang)[0]

    def rows_of(self, tokens: Iterable[str], lang: str) -> list[int]:
        """Return the rows of tokens in posts of this language."""
        own, hub = self.rows.get(lang, {}).get, self.rows.get(HUB_LANGUAGE, {}).get
        return [
            own(token) or hub(token) or (_DOUBLED.search(token) and own(_DOUBLED.sub("", token))) or UNKNOWN
            for token in tokens
        ]

    def encode(self, posts: Sequence[Sequence[str]], langs: Iterable[str]) -> Sequences:
        """Return tokenised posts as embedding rows. A post with no token becomes one unknown word."""
        return Sequences.of(
            [self.rows_of(post, lang) or [UNKNOWN] for post, lang in zip(posts, langs, strict=True)]
        )

    def extended(
        self, posts: Sequence[Sequence[str]], langs: Iterable[str], min_count: int = 1
    ) -> Vocabulary:
        """Return a vocabulary that adds the unknown tokens that occur at least ``min_count`` times."""
        counts = Counter((lang, token) for post, lang in zip(posts, langs, strict=True) for token in post)
        rows, size = {lang: dict(words) for lang, words in self.rows.items()}, len(self)
        for (lang, token), count in counts.items():
            words = rows.setdefault(lang, {})
            if count >= min_count and self.row(token, lang) == UNKNOWN:
                words[token] = size
                size += 1
        return Vocabulary(rows)

    def arrays(self) -> dict[str, Array]:
        """Return the vocabulary as arrays to store."""
        stored = {}
        for lang, words in self.rows.items():
            stored[f"words/{lang}"] = pack_strings(list(words))
            stored[f"rows/{lang}"] = np.fromiter(words.values(), np.int32)
        return stored

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array], languages: Iterable[str]) -> Vocabulary:
        """Rebuild a vocabulary from the result of :meth:`arrays`."""
        rows = {}
        for lang in languages:
            words = unpack_strings(arrays[f"words/{lang}"])
            rows[lang] = dict(zip(words, arrays[f"rows/{lang}"].tolist(), strict=True))
        return cls(rows)


def grown_table(table: Array, size: int, rng: np.random.Generator, spread: float = 1.0) -> Array:
    """Return the table grown to ``size`` with random rows, whose deviation is ``spread`` times its own."""
    new = rng.normal(0, spread * table.std(), (size - len(table), table.shape[1]))
    return np.concatenate([table, new], dtype=np.float32)
