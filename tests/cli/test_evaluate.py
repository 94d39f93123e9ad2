import json

import pandas as pd
import pytest

from msa_core.evaluation.runs import load_run
from tests.scripted import Scripted
from tests.toy import toy_posts


@pytest.fixture(autouse=True)
def models(monkeypatch):
    known = {"starter": Scripted(deaf=("ja",)), "plain": Scripted("plain", rates=False)}
    monkeypatch.setattr("msa_core.models.loading.load_model", known.__getitem__)


@pytest.fixture
def evaluate(msa, tmp_path):
    def run(posts, *flags):
        posts.to_csv(tmp_path / "posts.csv", index=False)
        return msa("evaluate", tmp_path / "posts.csv", *flags)

    return run


def test_json_has_the_metrics_overall_and_by_language(evaluate):
    metrics = json.loads(evaluate(toy_posts(30), "--json").stdout)
    assert (metrics["rows"], metrics["accuracy"]) == (30, pytest.approx(22 / 30))
    assert metrics["macro_recall"] == pytest.approx((2 / 3 + 1 + 2 / 3) / 3)
    assert metrics["macro_f1"] == pytest.approx((0.8 + 0.6 + 0.8) / 3)
    assert metrics["ece"] == pytest.approx(0.9094 - 22 / 30, abs=1e-3)
    assert metrics["macro_mae"] == pytest.approx(0.4)
    assert metrics["rating_confusion"][0] == [4, 0, 2, 0, 0, 0]
    assert {lang: own["accuracy"] for lang, own in metrics["by_lang"].items()} == {
        "en": 1,
        "ja": 0.2,
        "zh": 1,
    }


def test_mae_needs_ratings_from_both_the_file_and_the_model(evaluate):
    assert "macro_mae" not in json.loads(evaluate(toy_posts(30).drop(columns="rating"), "--json").stdout)
    assert json.loads(evaluate(toy_posts(30), "--model", "plain", "--json").stdout)["macro_mae"] is None
    assert json.loads(evaluate(toy_posts(30).drop(columns="label"), "--json").stdout)["rows"] == 30


def test_unscored_posts_are_wrong_and_unlabelled_ones_are_left_out(evaluate):
    texts = ["the phone is good", "https://example.org", "정말 좋아요", "the hotel is bad"]
    result = evaluate(pd.DataFrame({"Tweet": texts, "Sentiment": ["pos", "neutral", "pos", None]}), "--json")
    metrics = json.loads(result.stdout)
    assert (metrics["rows"], metrics["unscored"], metrics["accuracy"]) == (3, 2, pytest.approx(1 / 3))
    assert metrics["by_lang"]["ko"]["ece"] is None
    assert "Left out 1 " in result.stderr


def test_a_split_is_found_however_it_is_spelt(evaluate):
    posts = toy_posts(30).assign(split=["Train", "Validation", "TEST"] * 10)
    assert list(json.loads(evaluate(posts, "--split", "dev", "--json").stdout)["by_lang"]) == ["ja"]
    assert "several splits" in evaluate(posts).stderr


def test_the_table_names_languages_and_a_run_can_be_kept(evaluate):
    lines = evaluate(toy_posts(30), "--name", "first try").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Language", "All", "English", "Japanese", "Chinese"]
    assert "MAEᴹ" in lines[0] and "1.200" in lines[3]
    assert load_run("first try").metrics()["accuracy"] == pytest.approx(22 / 30)


@pytest.mark.parametrize(
    ("posts", "flags", "cause"),
    [
        (toy_posts(6)[["text"]], [], "--label-column"),
        (toy_posts(6), ["--split", "test"], "no splits"),
        (toy_posts(6).assign(split="train"), ["--split", "test"], "Choose among train"),
        (toy_posts(6), ["--name", "../out"], "name"),
    ],
)
def test_bad_input_is_refused(evaluate, posts, flags, cause):
    result = evaluate(posts, *flags)
    assert result.exit_code == 2
    assert cause in result.stderr
