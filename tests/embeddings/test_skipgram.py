import numpy as np
import pytest

from msa_core.alignment.normalising import unit
from msa_core.embeddings.skipgram import VectorSettings, train_vectors
from msa_core.errors import MsaError

TOPICS = (["tea", "cake", "soup", "rice", "milk", "fish"], ["bus", "car", "tram", "ship", "van", "jet"])
SETTINGS = VectorSettings(dimensions=10)


def corpus():
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(TOPICS[n % 2], 6)) for n in range(600)]


def test_words_that_keep_company_end_up_close_and_retweets_are_dropped():
    vectors = train_vectors([*corpus(), "RT @a: spam spam spam", "once"], "en", SETTINGS)
    assert sorted(vectors.words) == sorted(TOPICS[0] + TOPICS[1])
    food, transport = (unit(vectors.matrix[[vectors.index[word] for word in topic]]) for topic in TOPICS)
    assert (food @ food.T).min() > (food @ transport.T).max()


def test_one_seed_gives_one_result():
    first, again = (train_vectors(corpus(), "en", SETTINGS) for _ in range(2))
    other = train_vectors(corpus(), "en", VectorSettings(dimensions=10, seed=1))
    assert np.array_equal(first.matrix, again.matrix)
    assert not np.array_equal(first.matrix, other.matrix)


def test_too_little_text_is_refused():
    with pytest.raises(MsaError, match="Give more text"):
        train_vectors(["one small post"], "en")
