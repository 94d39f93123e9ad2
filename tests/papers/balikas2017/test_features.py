import numpy as np
import pytest

from msa_core.papers.balikas2017.models.features import Extractor, feature_names, raw_features
from msa_core.papers.balikas2017.models.lexicons import Lexicon
from msa_core.preprocessing import Tokenizer

LEXICONS = [
    Lexicon("english", "en", {"good": 0.5, "superb": 1.0, "bad": -0.5}),
    Lexicon("japanese", "ja", {"楽しく": 1.0, "最悪": -1.0}),
    Lexicon("chinese", "zh", {"喜欢": 0.5}),
]


def cut(texts, lang):
    langs = [lang] * len(texts)
    return texts, Tokenizer().tokenize(texts, langs), langs


def features(*texts, lang="en"):
    """The first text's features by name."""
    return dict(zip(feature_names(LEXICONS), raw_features(*cut(texts, lang), LEXICONS)[0], strict=True))


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("WOW sooo nice!!! right?", "en", {"exclamations": 3, "exclamation_runs": 1, "ends_asking": 1}),
        ("WOW sooo nice, I say", "en", {"capitals": 1, "elongated": 1, "exclamations": 0}),
        (
            "@ann @bo #fun :) :( 😀",
            "en",
            {"mentions": 2, "hashtags": 1, "smiles": 1, "frowns": 1, "emoji": 1},
        ),
        ("see https://a.example/?q=AAA#x", "en", {"links": 1, "questions": 0, "frowns": 0, "capitals": 0}),
        ("えっ！？すごーーーい(^_^)", "ja", {"mixed_runs": 1, "elongated": 1, "smiles": 1}),
        ("真的吗？？好吧。。。", "zh", {"questions": 2, "question_runs": 1, "ellipses": 1}),
    ],
)
def test_surface_marks_are_counted(text, lang, expected):
    found = features(text, lang=lang)
    assert {name: found[name] for name in expected} == expected


def test_lexicon_words_are_counted_and_scored():
    found = features("good food and superb wine, bad music")
    names = ("positive", "very_positive", "negative", "positive_sum", "highest", "lowest", "total", "last")
    assert [found[f"english/{name}"] for name in names] == [2, 1, 1, 1.5, 1, -0.5, 1, -0.5]
    assert found["pooled/total"] == 1 and found["japanese/total"] == 0


@pytest.mark.parametrize(
    ("text", "lang", "total"),
    [
        ("it isn't very good", "en", -0.25),
        ("not today, good", "en", 0.5),
        ("good or not", "en", 0.5),
        ("no one in town said good", "en", 0.5),
        ("楽しくない", "ja", -0.5),
        ("楽しくて", "ja", 1),
        ("我不喜欢", "zh", -0.25),
    ],
)
def test_negation_reaches_three_words_within_its_clause(text, lang, total):
    assert features(text, lang=lang)["pooled/total"] == total


def test_a_post_is_not_touched_by_its_neighbours():
    texts = ["never", "good", "", "bad bad", "not"]
    together = raw_features(*cut(texts, "en"), LEXICONS)
    assert np.array_equal(together, [raw_features(*cut([text], "en"), LEXICONS)[0] for text in texts])


def test_a_lexicon_keeps_to_its_language():
    assert features("最悪", lang="ja")["pooled/total"] == -1
    assert features("good", lang="ja")["pooled/total"] == 0


def test_features_are_standardised_and_one_never_seen_stays_at_zero():
    train = cut(["good!", "bad", "superb!!!", "fine"], "en")
    extractor, names = Extractor.fit(*train, LEXICONS), feature_names(LEXICONS)
    column = extractor(*train)[:, names.index("exclamations")]
    assert (column.mean(), column.std()) == pytest.approx((0, 1), abs=1e-5)
    assert extractor(*cut(["what???"], "en"))[0, names.index("questions")] == 0
