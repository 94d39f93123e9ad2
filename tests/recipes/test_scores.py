from collections import Counter

import pytest

from msa_core.evaluation.results import read_results, shipped_path
from msa_core.evaluation.side_by_side import SideBySide
from msa_core.paths import ASSETS
from msa_core.recipes import scores
from msa_core.storage import SUFFIX, read_header
from tests.scripted import Scripted
from tests.toy import toy_posts

POSTS = toy_posts(300).drop_duplicates("text").assign(split="test")


@pytest.fixture
def data(tmp_path):
    english, japanese, chinese = (rows for _, rows in POSTS.groupby("lang"))
    files = {
        "en_semeval2017_test": english, "en_semeval2017_5pt_test": english, "ja_wrime": japanese,
        "zh_smp2020_usual": chinese.assign(split=["train", *["test"] * (len(chinese) - 1)]),
        "zh_emobank": chinese.assign(split="dev"), "multi_umsab": english.assign(lang="de"),
    }  # fmt: skip
    (tmp_path / "labelled").mkdir()
    for name, rows in files.items():
        rows.to_csv(tmp_path / "labelled" / f"{name}.csv", index=False)
    return tmp_path


def test_models_are_scored_apart_from_bare_text_and_no_post_is_kept(data, monkeypatch):
    models = {"starter": Scripted(deaf=("ja",)), "accurate": Scripted()}
    monkeypatch.setattr(scores, "read_model", lambda path: models[path.stem])
    monkeypatch.setattr(scores, "_WARM_UP_POSTS", 1)
    for name in ("accurate", "starter"):
        scores.build_scores(data, data, models=[name])

    assert sorted(Counter(models["starter"].seen).values()) == [1] * (len(POSTS) - 1) + [2]
    assert not any(text in shipped_path("shipped", data).read_text("utf-8") for text in POSTS["text"])
    found = read_results(shipped_path("shipped", data))["models"]
    headline, umsab, five = (SideBySide.of_shipped(found, test) for test in scores.TESTS)
    assert list(headline.metrics) == ["starter", "accurate"]
    assert headline.within("zh")["starter"]["rows"] == (POSTS["lang"] == "zh").sum() - 1
    opinions = (POSTS.query("lang == 'ja'")["label"] != "neutral").mean()
    assert headline.against_first("ja")["accurate"]["difference"] == pytest.approx(opinions)
    assert headline.metrics["accurate"]["mean_macro_f1"] == 1
    assert umsab.within("de")["starter"]["detected"] == 0
    assert five.within("ja")["starter"]["macro_mae"] == 1.2
    assert "accuracy" not in five.metrics["starter"] and five.against_first(None) == {}


def test_the_shipped_scores_are_those_of_the_shipped_models():
    scored = read_results(shipped_path("shipped"))["models"]
    digests = {path.stem: read_header(path).digest for path in (ASSETS / "models").glob(f"*{SUFFIX}")}
    assert {own["model"] for own in scored.values()} == {
        f"{name}@{digest[:12]}" for name, digest in digests.items()
    }
