"""The phrases that set one set of posts apart from another."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from msa_core.analysis.estimates import ALPHA
from msa_core.analysis.phrases import Phrase, post_phrases, written
from msa_core.storage import Array

SAMPLE_POSTS = 1500  # On each side.
MAX_CACHED_POSTS = 60_000
MIN_POSTS = 2
SAME_POSTS = 0.6  # Overlapping phrases that share this much of their posts say the same thing.
MAX_P_VALUE = 0.25  # A phrase this likely to stand out by chance is not even a hint.


@dataclass(frozen=True)
class Driver:
    """A phrase, the posts that hold it, and its share of posts on its own side and on the other.

    ``significant`` says that it stands out even after allowing for the number of phrases tried.
    """

    text: str
    words: Phrase
    lang: str
    rows: tuple[int, ...]
    share: float
    other_share: float
    significant: bool


@dataclass(frozen=True)
class Contrast:
    """The drivers of each side. ``read`` distinct posts were read, of the ``available`` ones."""

    first: list[Driver]
    second: list[Driver]
    read: int
    available: int


class PhraseIndex:
    """A cache of the phrases of one analysis's posts."""

    def __init__(self) -> None:
        self._by_row: dict[int, frozenset[Phrase]] = {}

    def of(self, posts: pd.DataFrame, lang: str) -> dict[int, frozenset[Phrase]]:
        """Return each post's phrases, by its row."""
        known = self._by_row if len(self._by_row) < MAX_CACHED_POSTS else {}
        rows = posts.index.tolist()
        new = [row for row in rows if row not in known]
        known.update(zip(new, post_phrases(posts.loc[new, "text"].tolist(), lang), strict=True))
        self._by_row = known
        return {row: known[row] for row in rows}


def contrast(
    index: PhraseIndex, first: pd.DataFrame, second: pd.DataFrame, lang: str, limit: int = 10
) -> Contrast:
    """Rank phrases by Fisher's exact test on the number of posts that hold them.

    Repeats count once and weights are ignored, so that one viral post is not a driver. A large side
    is sampled in the order of ``draw``, which is fixed, so that filters reuse the same cut posts.
    """
    distinct = [side[side["lang"] == lang].drop_duplicates("repeat") for side in (first, second)]
    sides = [index.of(side.nsmallest(SAMPLE_POSTS, "draw"), lang) for side in distinct]
    sizes = [len(side) for side in sides]
    counters = [Counter(chain.from_iterable(side.values())) for side in sides]
    phrases = sorted(phrase for phrase, count in (counters[0] + counters[1]).items() if count >= MIN_POSTS)
    found: list[list[Driver]] = [[], []]
    if phrases and all(sizes):
        counts = np.array([[counter[phrase] for counter in counters] for phrase in phrases])
        leaning = (counts[:, 1] / sizes[1] > counts[:, 0] / sizes[0]).astype(int)
        p_values, significant = _tests(counts, sizes, leaning)
        order = np.lexsort((-counts.max(axis=1), p_values))
        for side in (0, 1):
            eligible = (leaning == side) & (p_values < MAX_P_VALUE) & (counts[:, side] >= MIN_POSTS)
            ranked = {phrases[i]: i for i in order[eligible[order]][: limit * 8]}
            for phrase, rows in _distinct(list(ranked), sides[side])[:limit]:
                shares = counts[ranked[phrase]] / sizes
                facts = float(shares[side]), float(shares[1 - side]), bool(significant[ranked[phrase]])
                found[side].append(Driver(written(phrase, lang), phrase, lang, tuple(sorted(rows)), *facts))
    return Contrast(found[0], found[1], sum(sizes), sum(len(side) for side in distinct))


def main_languages(posts: pd.DataFrame) -> list[str]:
    """Return the languages of the scored posts, the most common first."""
    counts = posts.loc[posts["score"].notna() & (posts["lang"] != "und"), "lang"].value_counts()
    return list(counts.index[counts > 0])


def _tests(counts: Array, sizes: list[int], leaning: Array) -> tuple[Array, Array]:
    """Return one-sided p-values, and whether each passes Benjamini and Hochberg's test as a two-sided one."""
    from scipy import stats

    own = np.take_along_axis(counts, leaning[:, None], axis=1)[:, 0]
    tables, back = np.unique([own, counts.sum(axis=1), np.array(sizes)[leaning]], axis=1, return_inverse=True)
    p_values = stats.hypergeom.sf(tables[0] - 1, sum(sizes), tables[1], tables[2])[back.ravel()]
    return p_values, stats.false_discovery_control(np.minimum(2 * p_values, 1)) < ALPHA


def _distinct(ranked: list[Phrase], posts: dict[int, frozenset[Phrase]]) -> list[tuple[Phrase, set[int]]]:
    """Keep the longer of overlapping phrases in the same posts, such as ``hold`` and ``hold for hours``."""
    rows: dict[Phrase, set[int]] = {phrase: set() for phrase in ranked}
    wanted = set(ranked)
    for row, phrases in posts.items():
        for phrase in phrases & wanted:
            rows[phrase].add(row)

    def alike(one: Phrase, other: Phrase) -> bool:
        shared = len(rows[one] & rows[other])
        return bool(set(one) & set(other)) and shared >= SAME_POSTS * max(len(rows[one]), len(rows[other]))

    kept: list[Phrase] = []
    for phrase in ranked:
        twins = [other for other in kept if alike(phrase, other)]
        if not twins:
            kept.append(phrase)
        elif all(set(phrase) > set(other) for other in twins):
            kept = [phrase if other == twins[0] else other for other in kept if other not in twins[1:]]
    return [(phrase, rows[phrase]) for phrase in kept]
