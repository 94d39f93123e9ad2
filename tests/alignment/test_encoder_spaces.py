import pytest

from msa_core.alignment.encoder_spaces import encoder_space, vocabularies_of
from msa_core.alignment.neighbours import neighbours
from tests.toy import THINGS


def test_words_are_counted_in_the_given_or_the_detected_language():
    texts = ["Huis huis boom", "このカメラはカメラです", "https://example.com", "huis"]
    assert vocabularies_of(texts, ["nl", None, None, "nl"], 1) == {"nl": ["huis"], "ja": ["カメラ"]}


@pytest.mark.hub
def test_the_encoder_pairs_translations_without_a_dictionary():
    space = encoder_space({"ja": THINGS["ja"], "zh": THINGS["zh"], "en": THINGS["en"]})
    assert space.target == "en"
    for lang in ("ja", "zh"):
        found = [neighbours(space, word, lang, 1)["en"][0][0] for word in THINGS[lang]]
        assert sum(map(str.__eq__, found, THINGS["en"])) >= 7
