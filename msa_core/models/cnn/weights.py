"""A trained CNN as arrays, and scoring with them in NumPy alone."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from msa_core.models.cnn.responses import Responses
from msa_core.models.neural.sequences import Sequences
from msa_core.storage import Array, dequantise, quantise


@dataclass(frozen=True, eq=False)
class CnnWeights:
    """The word table (int8 ``codes`` times ``scales``), the filters, and the eight-logit head.

    Filters are ordered from the widest window down. ``taps[k]`` holds, for every filter wider than
    ``k``, its weights for the word ``k`` places into the window.
    """

    codes: Array
    scales: Array
    taps: list[Array]
    bias: Array
    head: Array
    head_bias: Array

    @classmethod
    def of(cls, table: Array, taps: list[Array], bias: Array, head: Array, head_bias: Array) -> CnnWeights:
        """Build the weights from a float word table, which is quantised."""
        return cls(*quantise(table), taps, bias, head, head_bias)

    @property
    def table(self) -> Array:
        """Return the word table in float32."""
        return dequantise(self.codes, self.scales)

    def logits(self, posts: Sequences) -> Array:
        """Return three sentiment and five rating logits a post."""
        logits = np.empty((len(posts), len(self.head_bias)), np.float32)
        for rows, peaks in self._responses.blocks(posts):
            logits[rows] = self._rectified(peaks) @ self.head + self.head_bias
        return logits

    def features(self, posts: Sequences) -> Array:
        """Return each filter's highest response in each post, rectified."""
        return self._rectified(self._responses.peaks(posts))

    def _rectified(self, peaks: Array) -> Array:
        peaks += self.bias
        return np.asarray(np.maximum(peaks, 0, out=peaks))

    @cached_property
    def _responses(self) -> Responses:
        return Responses(self.codes, self.scales, self.taps)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_responses"}

    def arrays(self) -> dict[str, Array]:
        """Return the weights by name."""
        named = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "taps"}
        return named | {f"tap/{k}": tap for k, tap in enumerate(self.taps)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array]) -> CnnWeights:
        """Rebuild the weights from the result of :meth:`arrays`."""
        taps = [arrays[f"tap/{k}"] for k in range(sum(name.startswith("tap/") for name in arrays))]
        return cls(
            arrays["codes"], arrays["scales"], taps, arrays["bias"], arrays["head"], arrays["head_bias"]
        )
