import pytest

from msa_core.analysis.drivers import Driver
from msa_core.analysis.glossary import equivalents, gloss
from tests.analysis.made import analysis_of


@pytest.mark.parametrize(
    ("lang", "words", "english"),
    [
        ("ja", ("電池",), "battery"),
        ("zh", ("不", "喜欢"), "not like"),
        ("zh", ("wifi", "问题"), "wifi problem"),
        ("zh", ("wifi",), ""),
        ("ja", ("ヴョヴョヴョ",), ""),
        ("en", ("battery",), ""),
    ],
)
def test_glosses(lang, words, english):
    assert gloss(Driver("".join(words), words, lang, (), 0.5, 0.1, True)) == english


def test_a_keyword_offers_words_of_the_other_languages_with_their_posts():
    analysis = analysis_of(["battery", "電池がない", "電池切れ", "电池没电"], lang=["en", "ja", "ja", "zh"])
    found = equivalents(analysis, "Battery*")
    assert {lang: next(iter(words.items())) for lang, words in found.items()} == {
        "ja": ("電池", 2),
        "zh": ("电池", 1),
    }
    assert "battery" in equivalents(analysis, "电池")["en"]
    assert equivalents(analysis, "qzxqzx") == {}
