"""Finding a vector's nearest words, by cosine or by CSLS (Conneau et al. 2018)."""

from collections.abc import Iterator

import numpy as np

from msa_core.errors import MsaError
from msa_core.storage import Array

RETRIEVALS = {"cosine": "Cosine", "csls": "CSLS"}
CSLS_NEIGHBOURS = 10
# How crowded a word's surroundings are is judged from this many frequent words of the other language.
CSLS_POOL = 5000

_BLOCK_CELLS = 4_000_000
_GROUP = 20


def check_retrieval(retrieval: str) -> None:
    """Raise for an unknown retrieval method."""
    if retrieval not in RETRIEVALS:
        raise MsaError(f"There is no retrieval '{retrieval}'.", f"Use {' or '.join(RETRIEVALS)}.")


def similarity_blocks(queries: Array, pool: Array) -> Iterator[Array]:
    """Yield the dot products of the queries with the pool, a few queries at a time to bound memory."""
    step = max(_BLOCK_CELLS // max(len(pool), 1), 1)
    for start in range(0, len(queries), step):
        yield queries[start : start + step] @ pool.T


def top_columns(scores: Array, k: int) -> Array:
    """Return the columns of each row's ``k`` highest scores, best first."""
    if k == 1:
        return scores.argmax(axis=1)[:, None]
    k = min(k, scores.shape[1])
    columns = np.argpartition(scores, -k, axis=1)[:, -k:]
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1)


def nearest(queries: Array, pool: Array, k: int = 1, penalty: Array | float = 0.0) -> Array:
    """Return each unit query's ``k`` nearest rows of the unit pool, after subtracting ``penalty``."""
    return np.concatenate([top_columns(block - penalty, k) for block in similarity_blocks(queries, pool)])


def hub_penalty(pool: Array, others: Array) -> Array:
    """Return CSLS's penalty for each pool row: half its mean cosine to its nearest ``others``."""
    k = min(CSLS_NEIGHBOURS, len(others))
    blocks = similarity_blocks(pool, others)
    return np.concatenate([_highest(block, k).mean(axis=1) for block in blocks]) / 2


def _highest(scores: Array, k: int) -> Array:
    """Return each row's ``k`` highest scores, searching only the ``k`` column groups with the best maxima."""
    groups = scores.shape[1] // _GROUP
    if groups > k:
        grouped = scores[:, : groups * _GROUP].reshape(len(scores), _GROUP, groups)
        best = np.argpartition(grouped.max(axis=1), -k, axis=1)[:, -k:]
        shortlist = grouped[np.arange(len(scores))[:, None], :, best].reshape(len(scores), -1)
        scores = np.hstack([shortlist, scores[:, groups * _GROUP :]])
    return np.partition(scores, -k, axis=1)[:, -k:]


def mutual_neighbours(sources: Array, targets: Array) -> Array:
    """Return the rows (source, target) of unit vectors that are mutual nearest neighbours by CSLS."""
    forward = nearest(sources, targets, penalty=hub_penalty(targets, sources[:CSLS_POOL]))[:, 0]
    backward = nearest(targets, sources, penalty=hub_penalty(sources, targets[:CSLS_POOL]))[:, 0]
    rows = np.flatnonzero(backward[forward] == np.arange(len(sources)))
    return np.column_stack([rows, forward[rows]])
