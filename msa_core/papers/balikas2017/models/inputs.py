"""From posts to what these models see: rows of a word table, and the extra features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from msa_core.alignment.space import Space
from msa_core.embeddings.vectors import Vectors
from msa_core.models.neural.sequences import Sequences
from msa_core.models.neural.vocabulary import HUB_LANGUAGE, Vocabulary
from msa_core.papers.balikas2017.models.features import Extractor, Posts
from msa_core.papers.balikas2017.models.lexicons import lexicon_notes, load_lexicons
from msa_core.preprocessing import Tokenizer
from msa_core.preprocessing.symbols import URL, USER
from msa_core.preprocessing.triage import MAX_CHARACTERS
from msa_core.storage import Array

if TYPE_CHECKING:
    import pandas as pd

_SPREAD = 0.5  # About that of GloVe's values, which the paper's learning rate suits.
_COMMON_WORDS = 10_000
# Our tokens for the marks in GloVe's tweet vectors.
_GLOVE_MARKS = {
    "<user>": USER, "<url>": URL, "<smile>": ":)", "<sadface>": ":(", "<lolface>": ":P",
    "<neutralface>": ":/", "<heart>": "<3", "<hashtag>": "#",
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Inputs:
    """A model's inputs. ``features`` has a row for each post, and no columns for a model without them."""

    posts: Sequences
    features: Array

    def __len__(self) -> int:
        return len(self.posts)

    def take(self, rows: Array) -> Inputs:
        """Return the posts with these numbers."""
        return Inputs(self.posts.take(rows), self.features[rows])

    def without_features(self) -> Inputs:
        """Return the inputs without the extra features."""
        return Inputs(self.posts, self.features[:, :0])


@dataclass(frozen=True, eq=False)
class Reader:
    """A model's preprocessing: its tokenizer, vocabulary and feature extractor."""

    tokenizer: Tokenizer
    vocabulary: Vocabulary
    extractor: Extractor | None

    @classmethod
    def fit(
        cls, train: pd.DataFrame, vocabulary: Vocabulary, lexicons: Sequence[str] | None, segmenter: str
    ) -> Reader:
        """Fit the preprocessing.

        Words seen twice join the vocabulary; ``lexicons`` of None means no features.
        """
        tokenizer = Tokenizer(chinese_segmenter=segmenter)
        chosen = None if lexicons is None else load_lexicons(lexicons, {*vocabulary.rows, *train["lang"]})
        texts, langs = texts_of(train)
        posts = tokenizer.tokenize(texts, langs)
        extractor = None if chosen is None else Extractor.fit(texts, posts, langs, chosen)
        return cls(
            tokenizer, vocabulary.extended(posts, langs, 2) if vocabulary.rows else vocabulary, extractor
        )

    def read(self, texts: Sequence[str], langs: Sequence[str]) -> Inputs:
        """Return the inputs for one or more posts."""
        posts = self.tokenizer.tokenize(texts, langs)
        return Inputs(self.vocabulary.encode(posts, langs), self.features(texts, posts, langs))

    def features(self, texts: Sequence[str], posts: Posts, langs: Sequence[str]) -> Array:
        """Return the extra features of posts that are already cut."""
        return (
            self.extractor(texts, posts, langs) if self.extractor else np.zeros((len(texts), 0), np.float32)
        )

    def card(self, train: pd.DataFrame, space: Space | None) -> dict[str, Any]:
        """Return the model card's entries on the vectors and lexicons that the model starts from."""
        card: dict[str, Any] = {"vectors": describe_vectors(space)} if space else {}
        if self.extractor:
            card["lexicons"] = [lexicon.name for lexicon in self.extractor.lexicons]
            card["notes"] = lexicon_notes(self.extractor.lexicons, set(train["lang"]))
        return card

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the JSON and arrays to store."""
        names, arrays = self.extractor.state() if self.extractor else (None, {})
        config = {"tokenizer": asdict(self.tokenizer), "words": list(self.vocabulary.rows), "lexicons": names}
        return config, arrays | self.vocabulary.arrays()

    @classmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Reader:
        """Rebuild a reader from the result of :meth:`state`."""
        extractor = None if config["lexicons"] is None else Extractor.from_state(config["lexicons"], arrays)
        return cls(
            Tokenizer(**config["tokenizer"]), Vocabulary.from_arrays(arrays, config["words"]), extractor
        )


def texts_of(posts: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Return a frame's texts, truncated as in scoring, and its languages."""
    return [text[:MAX_CHARACTERS] for text in posts["text"]], list(posts["lang"])


def starting_vectors(space: Space, dimensions: int) -> tuple[Vocabulary, Array]:
    """Return a space's centred word table, reduced by PCA to ``dimensions`` if that is set."""
    vocabulary, table = Vocabulary.of_space(space)
    english = vocabulary.rows.get(HUB_LANGUAGE, {})
    for mark, token in _GLOVE_MARKS.items():
        if mark in english and token not in english:
            english[token] = english.pop(mark)
    common = [row for words in vocabulary.rows.values() for row in list(words.values())[:_COMMON_WORDS]]
    table[2:] -= table[common].mean(axis=0)
    if 0 < dimensions < table.shape[1]:
        _, axes = np.linalg.eigh(table[common].T.astype(float) @ table[common])
        table = table @ axes[:, -dimensions:].astype(np.float32)
    table *= _SPREAD / (table[common].std() or 1)
    return vocabulary, table


def is_glove_twitter(vectors: Vectors) -> bool:
    """Return whether these are GloVe's tweet vectors, known by their preprocessing's tokens."""
    return all(mark in vectors.index for mark in ("<user>", "<hashtag>", "<allcaps>"))


def describe_vectors(space: Space) -> str:
    """Describe the vectors for a model card or a table."""
    english = space.vectors.get(HUB_LANGUAGE)
    sizes = ", ".join(f"{len(vectors.words):,} {lang}" for lang, vectors in space.vectors.items())
    origin = "GloVe tweet vectors" if english and is_glove_twitter(english) else "not GloVe tweet vectors"
    return f"{space.dimensions} dimensions, {sizes} words; {origin}"
