"""A batch of posts as its distinct words, so that each is looked up and hashed once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from msa_core.models.cnn.ngrams import post_buckets
from msa_core.models.neural.sequences import Sequences
from msa_core.models.neural.vocabulary import Vocabulary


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
