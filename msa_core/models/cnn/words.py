"""Posts as their distinct words, so that each is tokenised, looked up and hashed once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from msa_core.models.cnn.ngrams import NgramWeights, post_buckets
from msa_core.models.neural.sequences import Sequences
from msa_core.models.neural.vocabulary import Vocabulary
from msa_core.preprocessing import Tokenizer
from msa_core.preprocessing.numbering import Numbering
from msa_core.storage import Array

_PIECE_BYTES, _TOKEN_BYTES = 40, 50


@dataclass(frozen=True, eq=False)
class Words:
    """A batch's distinct ``words``, its ``posts`` as indices into them, and each post's language."""

    words: list[str]
    posts: Sequences
    langs: Sequence[str]

    @classmethod
    def of(cls, posts: Sequence[Sequence[str]], langs: Sequence[str]) -> Words:
        """Build a batch from tokenised posts. A post with no token gets one empty word."""
        posts = [post or [""] for post in posts]
        numbers: dict[str, int] = defaultdict(count().__next__)
        lengths = np.fromiter(map(len, posts), np.int64, len(posts))
        ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(posts)), np.int64, lengths.sum())
        return cls(list(numbers), Sequences(ids, lengths), langs)

    def rows(self, vocabulary: Vocabulary) -> Sequences:
        """Return the posts as rows of the word table."""
        ids, langs = np.empty_like(self.posts.ids), np.array(self.langs)
        for lang in set(self.langs):
            own = np.repeat(langs == lang, self.posts.lengths)
            rows = np.bincount(self.posts.ids[own], minlength=len(self.words))
            present = np.flatnonzero(rows).tolist()
            rows[present] = vocabulary.rows_of([self.words[number] for number in present], lang)
            ids[own] = rows[self.posts.ids[own]]
        return Sequences(ids, self.posts.lengths)

    def grams(self) -> Sequences:
        """Return the buckets of the posts' n-grams."""
        return post_buckets(self.words, self.posts)


class SeenWords:
    """A cache that tokenises, looks up and hashes each piece of text only once.

    Each of its tokens gets an entry: a place in ``rows``, which point into the word table, and in
    the n-gram model's ``terms``. ``size`` is roughly the bytes held. It is not thread-safe.
    """

    def __init__(
        self, lang: str, tokenizer: Tokenizer, vocabulary: Vocabulary, ngrams: NgramWeights | None
    ) -> None:
        self._lang, self._tokenizer, self._vocabulary, self._ngrams = lang, tokenizer, vocabulary, ngrams
        self._numbering = Numbering()
        self._pieces, self._entries = _Columns(), _Columns()
        self.size = 0

    @property
    def rows(self) -> Array:
        """Return each entry's row of the word table."""
        return self._entries.arrays[0]

    @property
    def terms(self) -> list[Array]:
        """Return each entry's :meth:`NgramWeights.word_terms`."""
        return self._entries.arrays[1:]

    def entries(self, texts: Sequence[str]) -> Sequences:
        """Return the posts' tokens as cache entries. A post with no token gets one empty word."""
        numbers, new = self._numbering(*self._tokenizer.pieces(texts, self._lang))
        if new:
            self._learn(new)
        starts, lengths = (column.take(numbers) for column in self._pieces.arrays)
        ends = np.flatnonzero(numbers == 0)
        lengths[ends[np.diff(ends, prepend=-1) > 1]] = 0
        after = np.cumsum(lengths)
        ids = np.repeat(starts - after + lengths, lengths) + np.arange(after[-1])
        return Sequences(ids, np.diff(after[ends], prepend=0))

    def _learn(self, new: list[str]) -> None:
        words = Words.of(self._tokenizer.piece_tokens(new, self._lang), [self._lang] * len(new))
        rows = np.array(self._vocabulary.rows_of(words.words, self._lang), np.int32)
        terms = self._ngrams.word_terms(words.words) if self._ngrams else ()
        tokens = words.posts
        self._pieces.extend([tokens.starts + self._entries.used, tokens.lengths])
        self._entries.extend([column.take(tokens.ids, axis=0) for column in (rows, *terms)])
        self.size += _PIECE_BYTES * len(new) + sum(map(len, new)) + _TOKEN_BYTES * len(tokens.ids)


class _Columns:
    """Arrays of one length that grow at the end."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        self.used = 0

    def extend(self, columns: list[Array]) -> None:
        end = self.used + len(columns[0])
        if not self.arrays or end > len(self.arrays[0]):
            grown = [np.empty((2 * end, *column.shape[1:]), column.dtype) for column in columns]
            for new, old in zip(grown, self.arrays, strict=False):
                new[: self.used] = old[: self.used]
            self.arrays = grown
        for array, column in zip(self.arrays, columns, strict=True):
            array[self.used : end] = column
        self.used = end
