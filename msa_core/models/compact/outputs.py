"""What one pass of the encoder gives, whether torch or ONNX Runtime made it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from msa_core.storage import Array

SENTIMENT, RATING, EMOTION = slice(0, 3), slice(3, 8), slice(8, 14)
POST_LOGITS = EMOTION.stop
MEANING_DEPTH = 2  # The meaning head also reads the states this many layers below the top.


@dataclass(frozen=True)
class Outputs:
    """``posts`` and ``meaning`` have a row a post. ``pieces`` has three target logits for each piece.

    The pieces of post ``n`` are the rows from ``bounds[n]`` to ``bounds[n + 1]``.
    """

    posts: Array
    meaning: Array
    pieces: Array
    bounds: Array

    @classmethod
    def empty(cls, lengths: Array, dimensions: int) -> Outputs:
        """Return zeros for posts of these numbers of pieces."""
        bounds = np.r_[0, np.cumsum(lengths)].astype(np.int64)
        shapes = (len(lengths), POST_LOGITS), (len(lengths), dimensions), (bounds[-1], 3)
        posts, meaning, pieces = (np.zeros(shape, np.float32) for shape in shapes)
        return cls(posts, meaning, pieces, bounds)

    def pieces_of(self, post: int) -> Array:
        """Return one post's rows of ``pieces``, as a view."""
        return self.pieces[self.bounds[post] : self.bounds[post + 1]]

    def piece_rows(self, posts: Array) -> Array:
        """Return the numbers of these posts' rows of ``pieces``, in order."""
        lengths = self.bounds[posts + 1] - self.bounds[posts]
        return np.asarray(
            np.repeat(self.bounds[posts + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        )
