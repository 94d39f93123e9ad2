"""Two languages whose true map is known."""

import numpy as np
from scipy.stats import ortho_group

from msa_core.alignment.encoder_spaces import encoded_words_cache
from msa_core.embeddings.encoded import ENCODER_DIMENSIONS
from msa_core.embeddings.store import save_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.storage import pack_strings, write_bundle
from msa_core.workspace import Workspace


def spelt(prefix, number):
    return prefix + "".join("abcdefghij"[int(digit)] for digit in str(number))


def planted(words=1600, dimensions=12, noise=0.0, seed=0, lang="nl"):
    """English, a rotated and noisy copy of it, and the dictionary between them."""
    rng = np.random.default_rng(seed)
    english = rng.normal(size=(words, dimensions)) + 0.5
    other = (english + rng.normal(0, noise, english.shape)) @ ortho_group.rvs(dimensions, random_state=rng)
    target = Vectors("en", [spelt("word", n) for n in range(words)], english.astype(np.float32))
    source = Vectors(lang, [spelt("wóórd", n) for n in range(words)], other.astype(np.float32))
    return target, source, list(zip(target.words, source.words, strict=True))


def store(name, vectors):
    save_vectors(vectors, Workspace().path_for("vectors", name))


def pairs_csv(pairs):
    return "".join(f"{english},{other}\n" for english, other in pairs).encode()


def remember_encodings(*vocabularies):
    """Fill the encoder's cache with row n of one random matrix for each vocabulary's word n."""
    matrix = np.random.default_rng(0).normal(size=(len(vocabularies[0]), ENCODER_DIMENSIONS))
    arrays = {
        "words": pack_strings([word for words in vocabularies for word in words]),
        "matrix": np.vstack([matrix] * len(vocabularies)).astype(np.float32),
    }
    write_bundle(encoded_words_cache(), "encoded words", {}, arrays)
