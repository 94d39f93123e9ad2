"""The shipped model, as users meet it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from msa_core.errors import MsaError
from msa_core.evaluation.behaviour import pass_rates, run_suite
from msa_core.models.base import RESULT_COLUMNS
from msa_core.paths import ASSETS
from msa_core.preprocessing.katakana import respelled


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("What a wonderful evening", {"positive"}),
        ("この店の対応はひどかった", {"negative"}),
        ("今天玩得很高兴", {"positive"}),
        ("今天玩得不高兴", {"negative"}),
        ("Kindly cancel my subscription", {"neutral", "negative"}),
        ("Parcel:Damaged again", {"neutral", "negative"}),
        ("Thank you to the cleaners for a tough, exhausting week", {"positive"}),
        ("更新 https://example.org/z3、ひどかった", {"negative"}),
        ("😍😍", {"positive"}),
        ("la comida estaba deliciosa, me encantó", {"positive"}),
        ("der Kuchen war köstlich, vielen Dank", {"positive"}),
        ("je suis tellement déçue de cette boutique", {"negative"}),
        ("la pizza di ieri era deliziosa", {"positive"}),
    ],
)
def test_plain_cases(starter, text, allowed):
    assert starter.predict([text])["sentiment"][0] in allowed


def test_bad_rows_get_a_status_and_the_rest_are_scored(starter):
    rows = {
        "": "empty", None: "empty", float("nan"): "empty", "https://example.org/q": "empty", "\0": "empty",
        "@pat @sam": "empty", "Очень плохой сервис": "unsupported", 777: "ok", "great\0day \ud800": "ok",
        "よ " * 1_000_000: "truncated", "q9." * 3000: "truncated", "(" * 5000 + "a": "empty",
        "The wait was appalling. " * 400: "truncated",
    }  # fmt: skip
    result = starter.predict(list(rows))
    assert list(result.columns) == list(RESULT_COLUMNS)
    assert list(result["status"]) == list(rows.values())
    unscored = result["status"].isin(["empty", "unsupported"])
    assert result[unscored].loc[:, "sentiment":"intensity"].isna().all(axis=None)
    np.testing.assert_allclose(result[~unscored].filter(like="p_").sum(axis=1), 1)
    assert result["sentiment"].iloc[-1] == "negative"
    assert result["model"].str.fullmatch("starter@[0-9a-f]{12}").all()


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [
        ("ｻｲﾃｰ", "negative"),
        ("この店マジサイアクデス", "negative"),
        ("対応がヒドかった", "negative"),
        ("ツマラナカッタ", "negative"),
        ("アプリサイテー", "negative"),
        ("ライブ、サイコ〜〜", "positive"),
        ("ﾀﾞｲｽｷ", "positive"),
        ("タノシカッタ", "positive"),
    ],
)
def test_an_opinion_word_in_katakana_is_understood(starter, text, sentiment):
    assert starter.predict(text)["sentiment"][0] == sentiment


def test_loanwords_and_names_keep_their_katakana(starter):
    texts = [
        "インドカレーとスキーとコショウ",
        "システムエラー",
        "サイテーション",
        "セイコーのカッター",
        "ダメ",
    ]
    assert respelled(texts, starter.vocabulary.rows["ja"]) == texts


@pytest.mark.parametrize("unit", ["q9.", "asdf ", "the ", "ね ", "的 ", "k j h ", "zq1-xv2/", "ぬぽ"])
@pytest.mark.parametrize("times", [30, 1000])
def test_junk_gains_no_confidence_by_its_length(starter, unit, times):
    said = starter.predict(unit * times, "en" if unit.isascii() else None).iloc[0]
    assert said["sentiment"] == "neutral" or said["confidence"] < 0.6


def test_an_opinion_that_is_repeated_still_counts(starter):
    said = starter.predict(["The wait was awful. " * 90, "love " * 300, "最悪" * 200])
    assert (
        said["sentiment"].tolist() == ["negative", "positive", "negative"] and said["confidence"].min() > 0.7
    )


def test_a_given_language_is_trusted(starter):
    result = starter.predict(["天使", "天使", "good", "good"], ["ja", "zh-TW", "ru", None])
    assert list(result["lang"]) == ["ja", "zh", "ru", "en"]
    assert list(result["status"]) == ["ok", "ok", "unsupported", "ok"]
    with pytest.raises(MsaError, match="one for each"):
        starter.predict(["a", "b"], ["en"])


def test_a_score_does_not_depend_on_the_batch(starter):
    texts = ["角のうどん屋がうまい", "not my day", "还行吧", "long " * 300]
    alone = pd.concat([starter.predict([text]) for text in texts] * 300, ignore_index=True)
    pd.testing.assert_frame_equal(starter.predict(texts * 300), alone, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "word", "sign"),
    [
        ("The lamp on the desk is AWFUL", "AWFUL", -1),
        ("机の上のランプが最高", "最高", 1),
        ("桌上的檯燈讓人討厭", "討厭", -1),
    ],
)
def test_the_deciding_word_is_found_in_the_original_text(starter, text, word, sign):
    strongest = max(starter.explain(text), key=lambda each: abs(each.weight))
    assert (text[strongest.start : strongest.end], np.sign(strongest.weight)) == (word, sign)


def test_behaviour(starter):
    assert (pass_rates(run_suite(starter)).mean() >= 0.9).all()


def test_scoring_imports_no_torch():
    code = "import sys, msa_core; msa_core.load().predict(['good', '最悪だ', '很好'])"
    code += "; assert 'torch' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_pack_stays_under_80_mb():
    assert sum(path.stat().st_size for path in ASSETS.rglob("*")) < 80e6


@pytest.mark.parametrize(
    ("name", "floor"), [("en_semeval2017_test", 0.62), ("ja_wrime", 0.60), ("zh_smp2020_usual", 0.80)]
)
def test_headline_scores(starter, shared, name, floor):
    from sklearn.metrics import f1_score

    from msa_core.labels import SENTIMENTS
    from msa_core.recipes.corpus import read_source

    test = read_source(shared / "data", name).query("split == 'test'")
    answers = starter.predict(test["text"])["sentiment"].fillna("none")
    assert f1_score(test["label"], answers, labels=SENTIMENTS, average="macro") >= floor
