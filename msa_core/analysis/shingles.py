"""Posts as sets of shingles, the pairs of neighbouring words by which templates are told."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from msa_core.storage import Array

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

CHUNK_POSTS = 100_000
MAX_CHARACTERS = 600
MIN_MATCHED = 4  # In pairs of words. Two Japanese or Chinese characters count as half a pair.
MIN_COVERED = 0.5
LONG_MATCH = 12  # So much of a template is no accident, whatever else the post says.

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# What a template varies freely, and Weibo's bracketed emoticons, which real posts pile up.
_SLOTS = r"^rt\b|https?://[!-~]*|@[^\s:,。]+|#[^#\s]{1,40}#|\[[^\]\s]{1,8}\]"


@dataclass(frozen=True)
class Shingles:
    """Some posts' shingles: ``matrix`` has a row a post and a column a shingle, valued by its weight.

    A shingle's code is made of the places of its two ``words``.
    """

    matrix: csr_array
    codes: pd.Index
    words: pd.Index

    @classmethod
    def of(cls, folded: pd.Series) -> Shingles:
        """Cut searchable posts, leaving out links, names, numbers and punctuation."""
        from scipy.sparse import csr_array

        texts = pa.array(folded.str.slice(0, MAX_CHARACTERS))
        texts = pc.replace_substring_regex(texts, _SLOTS, " ")
        texts = pc.replace_substring_regex(texts, r"[^\pL\pM]+", " ")
        texts = pc.replace_substring_regex(texts, f"[{_UNSPACED}]", r" \0 ")
        cut = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(texts))
        places, words = pd.Series(pc.list_flatten(cut), dtype="str").factorize()
        rows = np.repeat(np.arange(len(folded)), pc.list_value_length(cut).to_numpy())
        inside = rows[1:] == rows[:-1]
        columns, codes = pd.factorize((places[:-1] * len(words) + places[1:])[inside])
        matrix = csr_array((np.ones(len(columns)), (rows[1:][inside], columns)), (len(folded), len(codes)))
        unspaced = np.asarray(words.str.contains(f"[{_UNSPACED}]"), bool)
        matrix.data = np.where(unspaced[codes % max(len(words), 1)], 0.5, 1.0)[matrix.indices]
        return cls(matrix, pd.Index(codes), words)

    def written(self, columns: Array) -> list[str]:
        """Return these shingles as text."""
        first, second = np.divmod(self.codes.to_numpy()[columns], len(self.words))
        return list(self.words[first] + " " + self.words[second])

    def columns(self, written: Sequence[str]) -> Array:
        """Return the columns of those of the written shingles that occur."""
        first, second = (self.words.get_indexer([each.split(" ")[i] for each in written]) for i in (0, -1))
        found = self.codes.get_indexer((first * len(self.words) + second)[(first >= 0) & (second >= 0)])
        return np.unique(found[found >= 0])

    def following(self, columns: Array) -> Array:
        """Return the rows that follow a template: these shingles make half of the post, or a long stretch."""
        held = self.by_column[:, columns]
        rows, places = np.unique(held.indices, return_inverse=True)
        matched = np.bincount(places, held.data)
        most = (matched >= MIN_MATCHED) & (matched >= MIN_COVERED * self.sizes[rows])
        return np.asarray(rows[most | (matched >= LONG_MATCH)], int)

    @cached_property
    def by_column(self) -> csc_array:
        return self.matrix.tocsc()

    @cached_property
    def sizes(self) -> Array:
        """Return the weight of each post's shingles."""
        return np.asarray(self.matrix.sum(axis=1))


def following(folded: pd.Series, templates: Sequence[Sequence[str]]) -> list[Array]:
    """Return the places of the posts that follow each template, given as its written shingles."""
    found: list[list[Array]] = [[] for _ in templates]
    for start in range(0, len(folded) if templates else 0, CHUNK_POSTS):
        shingles = Shingles.of(folded.iloc[start : start + CHUNK_POSTS])
        for rows, template in zip(found, templates, strict=True):
            rows.append(start + shingles.following(shingles.columns(template)))
    return [np.concatenate(rows) for rows in found]
