"""Finding the templates that many posts follow, however their wording varies.

MinHash links posts that share much of their shingles. Each linked group then grows: its template is the
shingles that several of its posts share and that few other posts have, and any post that is made mostly of
those joins it.
"""

import numpy as np
import pandas as pd

from msa_core.analysis.shingles import Shingles, following
from msa_core.storage import Array

MIN_GROUP_POSTS = 8
MAX_TEMPLATES = 200
MAX_SHINGLES = 1000  # Of one template.
SAMPLE_POSTS = 200_000  # Templates are found among so many, and then looked for in all.
MIN_SIZE = 5  # A shorter post repeats by chance: "thanks for the quick reply".
MIN_JACCARD = 0.4
MIN_SEED_POSTS = 3
MIN_OWN_SHARE = 0.25  # Of the posts with a shingle, those that must be in the group.
_PERMUTATIONS, _ROUNDS, _CHUNK = 64, 6, 10_000


def find_templates(folded: pd.Series) -> list[tuple[list[str], Array]]:
    """Return each template's written shingles and the places of the posts that follow it."""
    sample = folded.sample(SAMPLE_POSTS, random_state=0) if len(folded) > SAMPLE_POSTS else folded
    shingles = Shingles.of(sample)
    taken, groups = np.zeros(len(sample), bool), []
    for seed in _seeds(shingles):
        if taken[seed].mean() > 0.5:
            continue
        columns, rows = _grown(shingles, seed)
        if len(rows) >= MIN_GROUP_POSTS * len(sample) / len(folded) and not taken[rows].all():
            taken[rows] = True
            groups.append((shingles.written(columns), rows))
    groups = sorted(groups, key=lambda group: -len(group[1]))[:MAX_TEMPLATES]
    if len(sample) < len(folded):
        templates = [template for template, _ in groups]
        groups = list(zip(templates, following(folded, templates), strict=True))
    return [(template, rows) for template, rows in groups if len(rows) >= MIN_GROUP_POSTS]


def _seeds(shingles: Shingles) -> list[Array]:
    """Return the groups of rows that near-duplicates link, the largest first."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows = np.flatnonzero(shingles.sizes >= MIN_SIZE)
    if len(rows) < MIN_SEED_POSTS:
        return []
    signatures = np.vstack(
        [_signatures(shingles, rows[at : at + _CHUNK]) for at in range(0, len(rows), _CHUNK)]
    )
    links = []
    for buckets in signatures.view(np.uint64).T:  # A band is two of the 32-bit hashes.
        order = np.argsort(buckets, kind="stable")
        pairs = np.array([order[:-1], order[1:]])[:, buckets[order[:-1]] == buckets[order[1:]]]
        links.append(pairs[:, (signatures[pairs[0]] == signatures[pairs[1]]).mean(axis=1) >= MIN_JACCARD])
    first, second = np.hstack(links)
    labels = connected_components(coo_array((np.ones(len(first)), (first, second)), (len(rows),) * 2), False)[
        1
    ]
    linked = np.bincount(labels)[labels] >= MIN_SEED_POSTS
    groups = [group.to_numpy() for group in pd.Index(rows[linked]).groupby(labels[linked]).values()]
    return sorted(groups, key=len, reverse=True)[: 10 * MAX_TEMPLATES]


def _signatures(shingles: Shingles, rows: Array) -> Array:
    from rensa import RMinHash

    part = shingles.matrix[rows]
    hashes = pd.util.hash_array(part.indices.astype(np.uint64))
    digests = RMinHash.digest_matrix_from_flat_token_hashes(
        hashes, part.indptr.astype(np.uint64), _PERMUTATIONS, 0
    )
    return np.array(digests.to_rows(), np.uint32)


def _grown(shingles: Shingles, rows: Array) -> tuple[Array, Array]:
    """Return the columns of a seed's template, and the rows that follow it."""
    everywhere = np.diff(shingles.by_column.indptr)
    for number in range(_ROUNDS):
        columns, counts = np.unique(shingles.matrix[rows].indices, return_counts=True)
        # A seed may be a small part of its campaign, so at first its shingles may be common outside it.
        own = (counts >= MIN_OWN_SHARE * everywhere[columns]) | (counts >= len(rows) / 4) | (number == 0)
        shared = own & (counts >= max(2, len(rows) / 100))
        columns = columns[shared][np.argsort(-counts[shared], kind="stable")][:MAX_SHINGLES]
        before, rows = rows, shingles.following(columns)
        if number and np.array_equal(before, rows):
            break
    return columns, rows
