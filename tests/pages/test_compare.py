import json
from dataclasses import replace

import pytest

from msa_core.evaluation.results import read_results, shipped_path, write_results
from msa_core.evaluation.runs import save_run, scored_run
from msa_core.papers import PAPERS
from msa_core.papers.runs import own_path
from tests.pages.acting import open_tab, words
from tests.scripted import Scripted
from tests.toy import toy_posts

POSTS = toy_posts(60)


def store(name, posts=POSTS, **traits):
    save_run(name, scored_run(Scripted(name, **traits), posts, "toy"))


def choose(tab, label, value):
    app = next(each for each in tab.get("button_group") if each.label == label).set_value(value).run()
    assert not app.exception
    return app


def titles(tab):
    return [
        json.loads(chart.proto.spec)["layout"]["xaxis"]["title"]["text"] for chart in tab.get("plotly_chart")
    ]


def test_it_opens_on_the_shipped_scores_and_both_papers(open_page):
    app = open_page("compare")
    assert not app.exception and not app.error
    starter = read_results(shipped_path("shipped"))["models"]["starter"]["tests"]
    assert (
        app.tabs[0].dataframe[0].value["Macro-F1"][0].startswith(f"{starter['headline']['macro_f1']:.3f} (")
    )
    assert titles(app.tabs[0])[-2:] == ["Confidence", "Posts kept, the most confident first"]
    for paper, title in PAPERS.items():
        tab = open_tab(app, title)
        results = read_results(shipped_path(paper))
        assert all(claim["claim"] in words(tab) for claim in results["claims"])
        assert tab.dataframe[0].value["System"][0] == results["rows"][0]["system"]

    open_tab(app, "Shipped models").radio[0].set_value("five_points").run()
    assert (
        app.tabs[0].dataframe[0].value["MAEᴹ"][0].startswith(f"{starter['five_points']['macro_mae']:.3f} (")
    )
    assert titles(app.tabs[0])[:2] == ["MAEᴹ", "The model's answer"]


def test_runs_are_set_side_by_side(open_page):
    store("sharp")
    store("deaf", deaf=("ja",), rates=False)
    app = open_page("compare", tab="Your runs")
    tab = app.multiselect(key="compare.runs").set_value(["sharp", "deaf"]).run().tabs[1]
    scores, posts = (each.value for each in tab.dataframe)
    assert [cell[:5] for cell in (*scores["Accuracy"], *scores["MAEᴹ"])] == ["1.000", "0.733", "0.000", "-"]
    assert "**deaf** is right less often than **sharp** on these posts: -26.7 points" in words(tab)
    assert list(posts["Language"]) == ["Japanese"] * 16

    tab = choose(tab, "Scale", "rating_confusion").tabs[1]
    assert "It gave no such answers" in words(tab)
    tab = choose(tab, "Language", "en").tabs[1]
    assert "cannot be told apart" in words(tab) and "every post the same sentiment" in words(tab)


@pytest.mark.parametrize(
    ("rows", "notice"), [("index < 30", "on the 20 that they share"), ("lang == 'ja'", "no post in common")]
)
def test_runs_on_other_posts_are_flagged(open_page, rows, notice):
    store("first", POSTS.query("lang != 'ja'"))
    store("second", POSTS.query(rows))
    assert notice in words(open_page("compare", tab="Your runs", runs=["first", "second"], lang="zh"))


def test_runs_are_paired_by_their_posts_and_not_by_their_files_name(open_page):
    store("same-name", POSTS[:30])
    save_run("renamed", scored_run(Scripted("renamed"), POSTS[::-1], "copy of toy"))
    store("newest")
    assert open_page("compare", tab="Your runs").multiselect(key="compare.runs").value == [
        "renamed",
        "newest",
    ]


def test_a_rerun_is_offered_beside_the_shipped_results(open_page):
    write_results(own_path("lu2018"), read_results(shipped_path("lu2018")) | {"quick": True})
    own_path("balikas2017").write_text("{")
    app = open_page("compare", tab=PAPERS["lu2018"])
    assert "quick run" not in words(app) and "quick run" in words(app.toggle[0].set_value(True).run())
    assert "is damaged" in open_tab(app, PAPERS["balikas2017"]).error[0].value


def test_a_run_on_a_shipped_models_training_posts_carries_a_warning(open_page):
    run = scored_run(Scripted("starter"), POSTS, "toy")
    save_run("seen", replace(run, meta=run.meta | {"trained_on": 45}))
    assert "was trained on 45 of these 60 posts" in words(open_page("compare", tab="Your runs"))


def test_a_shipped_models_targets_and_emotions_are_listed(open_page, monkeypatch):
    results = read_results(shipped_path("shipped"))
    tasks = {"targets/en_mams": {"rows": 9, "macro_f1": 0.5, "interval": [0.4, 0.6]}}
    list(results["models"].values())[-1]["tasks"] = tasks
    monkeypatch.setattr("msa_core.ui.compare.runs.read_results", lambda path: results)
    row = open_page("compare").dataframe[-1].value.iloc[0].tolist()
    assert row == ["Targets", "en_mams", 9, "0.500 (0.400–0.600)"]
