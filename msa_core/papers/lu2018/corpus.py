"""The corpus as numbers, tokenised once for every system and fold."""

from __future__ import annotations

from collections.abc import Mapping as ByName
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from scipy.sparse import csr_array

from msa_core.alignment.aligner import Aligner
from msa_core.alignment.measures import angles
from msa_core.alignment.space import Space
from msa_core.errors import MsaError
from msa_core.evaluation.metrics import class_numbers
from msa_core.labels import SENTIMENTS
from msa_core.models.neural.sequences import Sequences
from msa_core.papers.lu2018 import paper
from msa_core.papers.lu2018.baselines.solvers import PRESETS, ngram_columns, ngram_matrix
from msa_core.papers.lu2018.baselines.translation.base import ENGLISH
from msa_core.papers.lu2018.paper import UNMAPPED, Mapping
from msa_core.papers.lu2018.words import TOKENIZER, CorpusWords
from msa_core.papers.runs import fingerprint
from msa_core.storage import Array


@dataclass(frozen=True, eq=False)
class Version:
    """The posts as written or in English: as n-grams, and as rows of a word table for each map.

    ``source`` names the translations, and ``tag`` marks the runs that depend on them.
    """

    ngrams: csr_array
    posts: Sequences
    tables: dict[Mapping, Array]
    source: str = ""
    tag: str = ""

    def arrays(self) -> dict[str, Array]:
        """Return the arrays that identify this version."""
        return {"ids": self.posts.ids, "lengths": self.posts.lengths, "table": self.tables[UNMAPPED]}


@dataclass(frozen=True, eq=False)
class Corpus:
    """The encoded corpus. ``angles`` has, for each map and language, the angle of every held-out pair."""

    langs: Array
    classes: Array
    original: Version
    english: Version
    angles: dict[Mapping, dict[str, Array]]
    coverage: dict[str, float]

    @classmethod
    def of(
        cls,
        posts: pd.DataFrame,
        english: Sequence[str],
        source: str,
        aligners: ByName[str, Aligner],
        pairs: Sequence[int],
        seed: int,
    ) -> Corpus:
        """Encode the posts, given their English versions from ``source`` and the aligners."""
        target = next(iter(aligners.values())).target
        if any(aligner.source.dimensions != target.dimensions for aligner in aligners.values()):
            raise MsaError(
                "The unmapped CNN needs vectors of equal dimensions in every language.", "Name others."
            )
        apart = Space({ENGLISH: target} | {lang: aligner.source for lang, aligner in aligners.items()})
        ngrams, words = _encoded(list(posts["text"]), list(posts["lang"]), apart, seed)
        tables, shifts = {}, {}
        for mapping in (UNMAPPED, *(Mapping(method, count) for method in paper.MAPS for count in pairs)):
            space = _mapped(aligners, mapping) if mapping.pairs else apart
            tables[mapping] = words.table(space)
            shifts[mapping] = {lang: _test_angles(space, aligner) for lang, aligner in aligners.items()}

        alone = Space({ENGLISH: target})
        english_ngrams, english_words = _encoded(english, [ENGLISH] * len(english), alone, seed)
        tag = f" ({fingerprint({'english': list(english)})[:6]})"
        return cls(
            posts["lang"].to_numpy(str),
            class_numbers(posts["label"], SENTIMENTS),
            Version(ngrams, words.posts, tables),
            Version(english_ngrams, english_words.posts, {UNMAPPED: english_words.table(alone)}, source, tag),
            shifts,
            words.coverage(),
        )


def _encoded(
    texts: Sequence[str], langs: Sequence[str], space: Space, seed: int
) -> tuple[csr_array, CorpusWords]:
    tokens, longest = TOKENIZER.tokenize(texts, langs), PRESETS["paper"].ngrams
    ngrams = ngram_matrix(tokens, ngram_columns(tokens, longest), longest)
    return ngrams, CorpusWords.of(texts, tokens, langs, space, seed)


def _mapped(aligners: ByName[str, Aligner], mapping: Mapping) -> Space:
    vectors = {}
    for lang, aligner in aligners.items():
        vectors[ENGLISH], vectors[lang] = aligner.mapped(mapping.method, mapping.pairs)
    return Space(vectors)


def _test_angles(space: Space, aligner: Aligner) -> Array:
    sources, targets = aligner.pivots.test.T
    return angles(space.vectors[aligner.source.lang].matrix[sources], space.vectors[ENGLISH].matrix[targets])
