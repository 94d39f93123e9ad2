"""Lu et al.'s choice of the word pairs that a map is fitted and tested on."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from msa_core.embeddings.vectors import Vectors, token_spellings
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.storage import Array

TEST_PAIRS = 500
PAPER_SIZES = (1000, 2000, 3000, 4000, 5000)
MIN_PAIRS = 10
FREQUENT_WORDS = 5000

Dictionary = Sequence[tuple[str, str]]

_PLAIN_WORD = re.compile(r"\w{2,}")


@dataclass(frozen=True)
class Coverage:
    """How much of a dictionary the two vocabularies can use, and how much of them it translates."""

    entries: int
    in_vocabulary: int
    pivots: int
    frequent_target: float
    frequent_source: float


@dataclass(frozen=True, eq=False)
class Pivots:
    """Pairs as rows (source, target), by falling target frequency. No test word is in ``train``.

    ``answers`` has, for each test pair, every target row that the dictionary allows.
    """

    train: Array
    test: Array
    answers: list[list[int]]
    coverage: Coverage


def select_pivots(
    target: Vectors, source: Vectors, dictionary: Dictionary, held_out: int = TEST_PAIRS
) -> Pivots:
    """Choose one pair for each plain target word that has a translation in the source vocabulary.

    The test pairs are spread evenly over the ranks that K=5000 reaches, so they do not depend on K.
    With under twice ``held_out`` pairs, a fifth are held out. The dictionary's columns may be in
    either order.
    """
    found = max(
        _rows(target, source, dictionary),
        _rows(target, source, [(second, first) for first, second in dictionary]),
        key=len,
    )
    translations, meanings = defaultdict(list), defaultdict(list)
    for source_row, target_row in sorted(found):
        translations[target_row].append(source_row)
        meanings[source_row].append(target_row)

    pairs: list[tuple[int, int]] = []
    uses: Counter[int] = Counter()
    for target_row, choices in sorted(translations.items()):
        if _PLAIN_WORD.fullmatch(target.words[target_row]):
            source_row = next((row for row in choices if row not in uses), choices[0])
            uses[source_row] += 1
            pairs.append((source_row, target_row))
    if len(pairs) < MIN_PAIRS:
        raise MsaError(
            f"Only {len(pairs)} of the {len(dictionary):,} {language_name(source.lang)} dictionary pairs "
            f"have both words in the vectors, and a map needs at least {MIN_PAIRS}.",
            "Check that the "
            "dictionary and the vectors are for the same languages, or use a larger dictionary.",
        )

    wanted = held_out if len(pairs) >= 2 * held_out else len(pairs) // 5
    train, test = _split(np.array(pairs), uses, wanted)
    coverage = Coverage(
        len(dictionary),
        len(found),
        len(pairs),
        _share_translated(target, translations),
        _share_translated(source, meanings),
    )
    return Pivots(train, test, [meanings[row] for row in test[:, 0]], coverage)


def _rows(target: Vectors, source: Vectors, dictionary: Dictionary) -> set[tuple[int, int]]:
    targets, sources = target.loose_index, source.loose_index
    if target.lang != "en" and dictionary:
        firsts, seconds = zip(*dictionary, strict=True)
        respelt = zip(
            token_spellings(firsts, target.lang), token_spellings(seconds, source.lang), strict=True
        )
        dictionary = list(respelt)
    return {(sources[b], targets[a]) for a, b in dictionary if b in sources and a in targets}


def _split(pairs: Array, uses: Counter[int], wanted: int) -> tuple[Array, Array]:
    """Hold out test pairs whose source word is used only once, so that no training pair is lost with them."""
    eligible = np.flatnonzero([uses[row] == 1 for row in pairs[:, 0].tolist()])
    if len(eligible) < wanted:
        eligible = np.sort(np.unique(pairs[:, 0], return_index=True)[1])
        wanted = min(wanted, len(eligible) // 2)
    eligible = eligible[: max(int((eligible < PAPER_SIZES[-1] + wanted).sum()), wanted)]
    test = pairs[eligible[((np.arange(wanted) + 0.5) * len(eligible) / max(wanted, 1)).astype(int)]]
    return pairs[~np.isin(pairs[:, 0], test[:, 0])], test


def _share_translated(vectors: Vectors, translated: dict[int, list[int]]) -> float:
    frequent = min(FREQUENT_WORDS, len(vectors.words))
    return sum(row < frequent for row in translated) / frequent
