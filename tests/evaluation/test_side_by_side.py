import pandas as pd
import pytest

from msa_core.evaluation.runs import hand_over, load_run, scored_run, scoring_task
from msa_core.evaluation.side_by_side import SideBySide, disagreements, on_common_posts
from msa_core.workspace import Workspace
from tests.scripted import Scripted
from tests.toy import toy_posts

POSTS = toy_posts(60)


def runs_on(first, second):
    return {
        "sharp": scored_run(Scripted(), first, "toy"),
        "deaf": scored_run(Scripted(deaf=("ja",)), second, "toy"),
    }


def test_runs_are_paired_by_post_whatever_their_order_and_repeats():
    twice = pd.concat([POSTS, POSTS[:15]])
    common = on_common_posts(runs_on(twice[:-5], twice.sample(frac=1, random_state=0)))
    assert [list(run.answers["text"]) for run in common.values()] == [list(twice["text"][:-5])] * 2
    compared = SideBySide.of_runs(common, same_posts=True)
    assert compared.against_first("en")["deaf"]["p"] == 1
    assert compared.against_first("ja")["deaf"]["difference"] == pytest.approx(-18 / 23)
    assert compared.against_first(None)["deaf"]["difference"] == pytest.approx(-18 / 70)


def test_runs_with_no_post_in_common_are_not_tested():
    runs = runs_on(POSTS[POSTS["lang"] == "en"], POSTS[POSTS["lang"] == "ja"])
    compared = SideBySide.of_runs(runs, same_posts=bool(on_common_posts(runs)))
    assert compared.against_first(None) == {}
    assert (compared.langs, compared.within("en")["deaf"]) == (["en", "ja"], {})


def test_disagreements_are_the_posts_answered_differently():
    common = on_common_posts(runs_on(POSTS, POSTS))
    table = disagreements(common)
    assert sorted(table["text"]) == sorted(POSTS.query("lang == 'ja' and label != 'neutral'")["text"])
    assert (table[0] == table["label"]).all() and (table[1] == "neutral").all()
    assert disagreements(common, "en").empty


def test_a_resumed_job_scores_no_model_twice(tmp_path, monkeypatch):
    models = {"sharp": Scripted()}
    monkeypatch.setattr("msa_core.evaluation.runs.load_model", models.__getitem__)
    arguments = {"models": ["sharp", "hf:owner/deaf"], "data": "toy", "split": None}
    hand_over(POSTS, tmp_path)
    with pytest.raises(KeyError):
        scoring_task(arguments, tmp_path, lambda *_: None)
    models["hf:owner/deaf"] = Scripted(deaf=("ja",))
    names = scoring_task(arguments, tmp_path, lambda *_: None)["runs"]
    assert len(Workspace().entries("runs")) == 2
    assert [load_run(name).metrics()["by_lang"]["ja"]["accuracy"] for name in names] == [1, 0.2]
