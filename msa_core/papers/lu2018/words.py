"""The corpus as word numbers, and each word's vector under any map."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from msa_core.alignment.space import Space
from msa_core.models.neural.sequences import Sequences
from msa_core.models.neural.vocabulary import UNKNOWN, Vocabulary
from msa_core.preprocessing import Tokenizer
from msa_core.preprocessing.symbols import EMOTICON, SYMBOL
from msa_core.storage import Array

TOKENIZER = Tokenizer("paper")


@dataclass(frozen=True, eq=False)
class CorpusWords:
    """The corpus's vocabulary. ``posts`` numbers words from 2; ``recipes`` has each word's rows in a space.

    Vectors trained under the default preprocessing lack two kinds of the paper's tokens. ``EMOTICON``
    is then the mean of its language's faces, and a hashtag the mean of its words. Any other word
    without a vector is random, as in the paper: the same ``noise`` under every map, at the spread
    of its language's vectors.
    """

    posts: Sequences
    langs: Array
    recipes: csr_array
    noise: Array

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        tokens: Sequence[Sequence[str]],
        langs: Sequence[str],
        space: Space,
        seed: int,
    ) -> CorpusWords:
        """Build it from the posts, their tokens and any space with the words that later spaces will have."""
        numbers: dict[tuple[str, str], int] = {}
        posts = Sequences.of(
            [
                [numbers.setdefault((lang, token), len(numbers) + 2) for token in post] or [UNKNOWN]
                for post, lang in zip(tokens, langs, strict=True)
            ]
        )
        vocabulary, _ = Vocabulary.of_space(space)
        hashtags = _hashtag_words(texts)
        faces = {lang: _faces(space.vectors[lang].words) for lang in set(langs)}
        sources: list[list[int]] = [[], []]
        for lang, token in numbers:
            parts = [token]
            if vocabulary.row(token, lang) == UNKNOWN:
                parts = faces[lang] if token == EMOTICON else hashtags.get(token, [])
            sources.append([row for row in vocabulary.rows_of(parts, lang) if row != UNKNOWN])
        rows = Sequences.of(sources)
        shares = np.repeat(1 / np.maximum(rows.lengths, 1), rows.lengths).astype(np.float32)
        recipes = csr_array((shares, rows.ids, np.r_[0, rows.lengths.cumsum()]), (len(rows), len(vocabulary)))
        noise = np.random.default_rng(seed).standard_normal((len(rows), space.dimensions), np.float32)
        noise[rows.lengths > 0] = noise[:2] = 0
        return cls(posts, np.array(["", "", *(lang for lang, _ in numbers)]), recipes, noise)

    def table(self, space: Space) -> Array:
        """Return a row for each word, in half precision to keep the many tables small."""
        table = self.recipes @ Vocabulary.of_space(space)[1]
        for lang, vectors in space.vectors.items():
            table[self.langs == lang] += self.noise[self.langs == lang] * vectors.matrix.std()
        return np.asarray(table, np.float16)

    def coverage(self) -> dict[str, float]:
        """Return the share of each language's running words that have a vector."""
        known, langs = ~np.asarray(self.noise.any(axis=1))[self.posts.ids], self.langs[self.posts.ids]
        return {str(lang): float(known[langs == lang].mean()) for lang in np.unique(langs) if lang}


def _hashtag_words(texts: Iterable[str]) -> dict[str, list[str]]:
    """Map each hashtag to its words: ``#bestdayever`` is ``best day ever`` if a post has ``#BestDayEver``."""
    found = {match[0] for text in texts for match in SYMBOL.finditer(text) if match.lastgroup == "hashtag"}
    words = {tag: [word for word in Tokenizer().tokens(tag, "en") if word != "#"] for tag in sorted(found)}
    return {tag.lower(): words[tag] for tag in sorted(words, key=lambda tag: len(words[tag]))}


def _faces(words: Iterable[str]) -> list[str]:
    return [
        word for word in words if (match := SYMBOL.fullmatch(word)) and match.lastgroup in ("face", "code")
    ]
