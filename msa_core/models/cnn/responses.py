"""A convolution over fixed word vectors, done as table look-ups."""

import threading
from itertools import pairwise

import numpy as np

from msa_core.models.neural.sequences import Sequences
from msa_core.storage import Array, dequantise

_BLOCK = 1024  # Posts whose running maxima fit in the processor's cache together.
_MAX_BYTES = 160 * 2**20
_WORDS_AT_ONCE = 512
_CACHE_LINE = 128
_LOWEST, _HIGHEST = -32768, 32760


class Responses:
    """A cache of each word's contribution to each filter, at each position in the window.

    A word is multiplied by the filters when it is first met, and the products are kept as int16.
    A window's response is then a sum of table rows, exact whatever the batch. A full table is
    begun again.
    """

    def __init__(self, codes: Array, scales: Array, taps: list[Array]) -> None:
        self._codes, self._scales = codes, scales
        longest = (np.sqrt(np.einsum("ij,ij->i", codes, codes, dtype=np.int32)) * scales[:, 0]).max()
        bound = np.zeros(taps[0].shape[1])
        for tap in taps:
            bound[: tap.shape[1]] += longest * np.linalg.norm(tap, axis=0)
        self._step = np.maximum(bound, 1e-30) / (_HIGHEST - len(taps))
        self._taps = [tap / self._step[: tap.shape[1]] for tap in taps]
        # Filters of one window width have tables of their own, so that sums run over whole rows.
        self._groups = [slice(*pair) for pair in pairwise(sorted({0, *(tap.shape[1] for tap in taps)}))]
        self._lock = threading.Lock()
        self._begin(0)

    def peaks(self, posts: Sequences) -> Array:
        """Return each filter's highest response in each post, before its bias."""
        order = np.argsort(-posts.lengths, kind="stable")
        peaks = np.empty((len(posts), len(self._step)), np.int16)
        with self._lock:
            self._learn(posts.ids)
            local = Sequences(self._slots.take(posts.ids), posts.lengths)
            for start in range(0, len(order), _BLOCK):
                rows = order[start : start + _BLOCK]
                peaks[rows] = self._highest(local.take(rows))
        return np.asarray(peaks * self._step.astype(np.float32))

    def _highest(self, block: Sequences) -> Array:
        """Return the maximum responses of posts sorted longest first, computed one position at a time."""
        ids = np.ascontiguousarray(block.padded(len(self._taps) - 1).T)
        running = (block.lengths > np.arange(block.lengths[0])[:, None]).sum(axis=1).tolist()
        parts = []
        for first, *later in self._tables:
            highest = np.full((len(block), first.shape[1]), _LOWEST, np.int16)
            for place, count in enumerate(running):
                response = first.take(ids[place, :count], axis=0)
                for ahead, table in enumerate(later, place + 1):
                    response += table.take(ids[ahead, :count], axis=0)
                np.maximum(highest[:count], response, out=highest[:count])
            parts.append(highest)
        return np.hstack(parts)

    def _learn(self, ids: Array) -> None:
        ids = np.r_[0, ids]  # Padding is word 0, and so takes slot 0.
        new = np.unique(ids[self._slots.take(ids) < 0])
        if self._used + len(new) > self._room:
            new = np.unique(ids)
            self._begin(len(new))
        for start in range(0, len(new), _WORDS_AT_ONCE):
            words = new[start : start + _WORDS_AT_ONCE]
            vectors = dequantise(self._codes[words], self._scales[words]).astype(float)
            for filters, tables in zip(self._groups, self._tables, strict=True):
                for table, tap in zip(tables, self._taps, strict=False):
                    table[self._used : self._used + len(words)] = np.rint(vectors @ tap[:, filters])
            self._slots[words] = np.arange(self._used, self._used + len(words))
            self._used += len(words)

    def _begin(self, needed: int) -> None:
        self._room = min(
            max(_MAX_BYTES // (2 * sum(tap.shape[1] for tap in self._taps)), needed), len(self._codes)
        )
        self._tables = [
            [
                _aligned_table(self._room, filters.stop - filters.start)
                for tap in self._taps
                if tap.shape[1] >= filters.stop
            ]
            for filters in self._groups
        ]
        self._slots, self._used = np.full(len(self._codes), -1, np.int32), 0


def _aligned_table(rows: int, width: int) -> Array:
    """Allocate a table whose rows start on cache lines, so that a look-up fetches no extra memory."""
    room = np.empty(rows * width + _CACHE_LINE, np.int16)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[skip : skip + rows * width].reshape(rows, width)
