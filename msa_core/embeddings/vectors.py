"""One language's word vectors."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msa_core.languages import get_language
from msa_core.preprocessing.symbols import EMOTICON, URL, USER
from msa_core.storage import Array


@dataclass(frozen=True, eq=False)
class Vectors:
    """Words from the most frequent down, and a float32 row for each. ``meta`` says how they were made."""

    lang: str
    words: list[str]
    matrix: Array
    meta: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def index(self) -> dict[str, int]:
        """Return each word's row."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def loose_index(self) -> dict[str, int]:
        """Return :attr:`index` with loose keys: ``haus`` finds ``Haus``, and Simplified finds Traditional."""
        spellings = token_spellings(self.words, self.lang)
        return {word: row for row, word in reversed(list(enumerate(spellings)))} | self.index

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def top(self, count: int) -> Vectors:
        """Return the ``count`` most frequent words."""
        return replace(self, words=self.words[:count], matrix=self.matrix[:count])

    def as_tokens(self) -> Vectors:
        """Respell the words as the tokenizer writes them, wherever no word has that spelling yet."""
        if "tokenizer" in self.meta:
            return self
        words = list(self.words)
        for spelling, row in self.loose_index.items():
            word = self.words[row]
            if spelling != word and word.isalpha() and word not in (URL, USER, EMOTICON):
                words[row] = spelling
        return replace(self, words=words)


def token_spellings(words: Sequence[str], lang: str) -> list[str]:
    """Return each word in lower case and NFKC, and in Simplified script if it is Chinese."""
    text = "\n".join(word.replace("\n", " ").replace("\0", "") for word in words)
    text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()).lower()
    convert = get_language(lang).convert
    return (convert(text) if convert else text).split("\n") if words else []
