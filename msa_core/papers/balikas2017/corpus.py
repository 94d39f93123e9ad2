"""The tweets as numbers, tokenised once for every system and seed."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from msa_core.alignment.space import Space
from msa_core.models.neural.vocabulary import UNKNOWN, grown_table
from msa_core.models.targets import Targets
from msa_core.papers.balikas2017.inputs import Tweets
from msa_core.papers.balikas2017.models.bilstm import NEW_WORD_SPREAD
from msa_core.papers.balikas2017.models.bilstm_training import Examples
from msa_core.papers.balikas2017.models.inputs import Inputs, Reader, starting_vectors, texts_of
from msa_core.papers.balikas2017.models.nbow import fit_means, nbow_matrix
from msa_core.papers.balikas2017.models.twise import fit_grams, hashed_grams, twise_matrix
from msa_core.storage import Array

NBOW, NBOW_PLUS, NGRAMS = "nbow", "nbow+", "n-grams"


@dataclass(frozen=True, eq=False)
class Corpus:
    """The encoded tweets. ``tables`` are the starting vectors, by their ``dimensions`` setting.

    ``matrices`` are what the linear baselines see: of all that is not test, which ``fitted``
    answers, and of the test. ``ratings`` are the test's, which no task is given.
    """

    train: Examples
    devtest: Examples
    test: Inputs
    ratings: Array
    tables: dict[int, Array]
    matrices: dict[str, tuple[Any, Any]]
    fitted: Targets
    lexicons: list[str]
    coverage: float

    @classmethod
    def of(
        cls, tweets: Tweets, space: Space, lexicons: Sequence[str], sizes: Collection[int], nbow_size: int
    ) -> Corpus:
        """Encode the tweets. ``sizes`` and ``nbow_size`` are the networks' and nbow's dimensions (0: all)."""
        starts = {size: starting_vectors(space, size) for size in {*sizes, nbow_size}}
        vocabulary, nbow_table = starts[nbow_size]
        reader = Reader.fit(tweets.train, vocabulary, lexicons, "rjieba")
        known = tweets.train, tweets.devtest
        texts = [text for part in (*known, tweets.test) for text in texts_of(part)[0]]
        langs = ["en"] * len(texts)
        posts = reader.tokenizer.tokenize(texts, langs)
        inputs = Inputs(reader.vocabulary.encode(posts, langs), reader.features(texts, posts, langs))
        train, devtest, test = np.split(np.arange(len(texts)), np.cumsum([len(part) for part in known]))
        rest = np.r_[train, devtest]

        means, grams = fit_means(nbow_table, inputs.posts.take(rest)), hashed_grams(posts)
        whole = {
            NBOW: nbow_matrix(means, inputs.without_features()),
            NBOW_PLUS: nbow_matrix(means, inputs),
            NGRAMS: twise_matrix(fit_grams([each[rest] for each in grams]), grams, inputs.features),
        }
        answers = [Targets.from_posts(part, balance=True) for part in known]
        ids, rng = inputs.posts.take(test).ids, np.random.default_rng
        return cls(
            Examples(inputs.take(train), answers[0]),
            Examples(inputs.take(devtest), answers[1]),
            inputs.take(test),
            tweets.test["rating"].to_numpy(int),
            {n: grown_table(starts[n][1], len(reader.vocabulary), rng(0), NEW_WORD_SPREAD) for n in sizes},
            {name: (matrix[rest], matrix[test]) for name, matrix in whole.items()},
            Targets(*map(np.concatenate, zip(*(vars(each).values() for each in answers), strict=True))),
            reader.card(tweets.train, None)["lexicons"],
            float(((ids != UNKNOWN) & (ids < len(vocabulary))).mean()),
        )

    def arrays(self) -> dict[str, Array]:
        """Return the arrays that identify the corpus, apart from its vectors."""
        parts = {"train": self.train.inputs, "devtest": self.devtest.inputs, "test": self.test}
        arrays = {"ratings": self.fitted.rating, "labels": self.fitted.sentiment}
        for name, each in parts.items():
            arrays |= {f"{name}/ids": each.posts.ids, f"{name}/lengths": each.posts.lengths}
            arrays[f"{name}/features"] = each.features
        return arrays
