"""Cutting posts into the pieces of a trimmed vocabulary, with each piece's place in the post."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from msa_core.storage import Array

MAX_PIECES = 128
START, PADDING, END, UNKNOWN = range(4)

_BATCH = 10_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "#39|apos": "'", "nbsp": " "}
_INVISIBLE = r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\u20e3\ufe0e\ufe0f\x{1f3fb}-\x{1f3ff}]"
_LINK = r"(?:https?://|pic\.twitter\.com/)[!-~]+"
_MENTION = r"(?<![A-Za-z0-9])@(?:[\w-]{1,30}(?=:)|[A-Za-z0-9_]{1,40})|(?<![^\s/])@[\w-]{1,12}(?=[\s@])"


@dataclass(frozen=True)
class Encoding:
    """A post's piece ids, and whether the post was cut short."""

    ids: Array
    truncated: bool
    text: str
    tokenizer: Tokenizer

    @cached_property
    def offsets(self) -> Array:
        """Return each piece's start and end in the post. Only targets need them, so they are found on use."""
        return np.array(self.tokenizer.encode(self.text).offsets, np.int32)

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """Return the range of pieces that overlap a stretch of the post.

        A stretch inside a masked handle or link gets the next piece. One past the cut gets none.
        """
        starts, ends = self.offsets[1:-1].T
        first = int(np.searchsorted(ends, start, "right"))
        last = max(int(np.searchsorted(starts, end)), min(first + 1, len(ends)))
        return first + 1, last + 1


class PieceTokenizer:
    """A Unigram tokenizer. ``definition`` is its JSON, which a model stores, cleaning rules included."""

    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)

    @classmethod
    def from_vocabulary(cls, vocabulary: Sequence[tuple[str, float]]) -> PieceTokenizer:
        """Build a tokenizer from pieces and their log probabilities. The first four are the markers."""
        tokenizer = Tokenizer(models.Unigram(list(vocabulary), UNKNOWN))
        tokenizer.normalizer = normalizers.Sequence(
            [
                *(normalizers.Replace(Regex(f"&(?:{name});"), sign) for name, sign in _ENTITIES.items()),
                normalizers.Replace(Regex(_INVISIBLE), ""),
                normalizers.NFKC(),
                normalizers.Replace(Regex(r"[\x00-\x1f\x7f\ue000-\uf8ff\ufffd]|</?s>|<pad>|<unk>"), " "),
                normalizers.Replace(Regex("[‘’]"), "'"),
                normalizers.Replace(Regex(_LINK), "http"),
                normalizers.Replace(Regex(_MENTION), "@user"),
            ]
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )
        tokenizer.post_processor = processors.TemplateProcessing(
            single="<s> $A </s>", special_tokens=[("<s>", START), ("</s>", END)]
        )
        tokenizer.enable_truncation(MAX_PIECES)
        return cls(tokenizer.to_str())

    def __call__(self, texts: Sequence[str]) -> list[Encoding]:
        """Encode each post."""
        valid, tokenizer = [_SURROGATE.sub(" ", text) for text in texts], self._tokenizer
        batches = (tokenizer.encode_batch_fast(valid[n : n + _BATCH]) for n in range(0, len(valid), _BATCH))
        return [
            Encoding(np.array(each.ids, np.int32), bool(each.overflowing), text, tokenizer)
            for each, text in zip(chain.from_iterable(batches), valid, strict=True)
        ]
