"""Word translation on MUSE's test words, which no shipped map is fitted on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from msa_core.alignment.dictionaries import read_dictionary
from msa_core.alignment.measures import CANDIDATES, translation_ranks
from msa_core.alignment.normalising import unit
from msa_core.alignment.packaged import Pair
from msa_core.embeddings.vectors import Vectors
from msa_core.recipes.corpus import data_file


def muse_pairs(data: Path, lang: str, part: str) -> list[Pair]:
    """Return the ``0-5000`` (training) or ``5000-6500`` (test) pairs."""
    return read_dictionary(data_file(data, f"dictionaries/muse/{lang}-en.{part}.txt"), lang)


def translation_scores(english: Vectors, source: Vectors, pairs: Sequence[Pair]) -> dict[str, float]:
    """Return the precision by cosine among the 20,000 most frequent English words, for any listed answer.

    The queries are the source words that have a vector and a translation among those candidates.
    """
    candidates = english.top(CANDIDATES)
    answers = defaultdict(list)
    for translation, word in pairs:
        if word in source.index and translation in candidates.index:
            answers[source.index[word]].append(candidates.index[translation])
    scores = unit(source.matrix[list(answers)]) @ unit(candidates.matrix).T
    ranks = translation_ranks(scores, list(answers.values()))
    return {"words": len(ranks), **{f"precision_at_{k}": float(np.mean(ranks <= k)) for k in (1, 5, 10)}}
