"""Numbering the pieces of a text without making a string of each."""

import os

import numpy as np

from msa_core.preprocessing.code_points import code_points
from msa_core.preprocessing.symbols import END, PLACEHOLDER
from msa_core.storage import Array

# A piece is known by the sum of its characters times these, which are drawn afresh in each process
# so that no text can be written to collide.
_FACTORS = np.frombuffer(os.urandom(8 * 2**14), np.uint64)
_RECENT_BITS = 16  # The frequent pieces are found in a table of this size, without a search.


class Numbering:
    """An index that numbers each distinct piece of :meth:`Tokenizer.pieces`, from ``END``'s 0."""

    def __init__(self) -> None:
        self._hashes = np.array([ord(END), ord(PLACEHOLDER)], np.uint64) * _FACTORS[0]
        self._numbers = np.argsort(self._hashes)
        self._hashes.sort()
        self._recent_hashes = np.zeros(2**_RECENT_BITS, np.uint64)
        self._recent_numbers = np.zeros(2**_RECENT_BITS, np.int32)
        self._symbols: dict[str, int] = {}
        self._new = [END, PLACEHOLDER]

    def __len__(self) -> int:
        return len(self._hashes) + len(self._symbols)

    def __call__(self, text: str, symbols: list[str]) -> tuple[Array, list[str]]:
        """Return each piece's number, and the pieces that are new since the last call."""
        numbers = self._of_text(text)
        for symbol in dict.fromkeys(symbols):
            if symbol not in self._symbols:
                self._symbols[symbol] = len(self)
                self._new.append(symbol)
        numbers[numbers == 1] = list(map(self._symbols.__getitem__, symbols))
        new, self._new = self._new, []
        return numbers, new

    def _of_text(self, text: str) -> Array:
        codes = code_points(text)
        solid = (codes > 0x20) & (codes != 0x1680) & (codes | 1 != 0x2029)  # No other space outlives NFKC.
        edges = np.flatnonzero(np.diff(solid, prepend=False, append=False))
        starts, ends = edges[::2], edges[1::2]
        firsts = np.cumsum(ends - starts) - (ends - starts)
        places = np.repeat(firsts, ends - starts)
        terms = _FACTORS.take((np.arange(len(places)) - places) & (len(_FACTORS) - 1))
        terms *= codes.compress(solid)
        hashes = np.add.reduceat(terms, firsts)
        slots = (hashes >> np.uint64(64 - _RECENT_BITS)).view(np.int64)
        numbers = self._recent_numbers.take(slots)
        missed = np.flatnonzero(self._recent_hashes.take(slots) != hashes)
        numbers[missed] = self._look_up(hashes[missed], text, starts[missed], ends[missed])
        self._recent_hashes[slots[missed]], self._recent_numbers[slots[missed]] = (
            hashes[missed],
            numbers[missed],
        )
        return numbers

    def _look_up(self, all_hashes: Array, text: str, starts: Array, ends: Array) -> Array:
        hashes, which = np.unique(all_hashes, return_inverse=True)
        slots = np.searchsorted(self._hashes, hashes)
        numbers = self._numbers.take(slots, mode="clip")
        new = np.flatnonzero(self._hashes.take(slots, mode="clip") != hashes)
        if len(new):
            example = np.empty(len(hashes), np.int64)
            example[which] = np.arange(len(which))
            spans = zip(starts[example[new]].tolist(), ends[example[new]].tolist(), strict=True)
            self._new += [text[start:end] for start, end in spans]
            numbers[new] = len(self) + np.arange(len(new))
            self._hashes = np.insert(self._hashes, slots[new], hashes[new])
            self._numbers = np.insert(self._numbers, slots[new], numbers[new])
        return np.asarray(numbers.take(which))
