import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from msa_core.embeddings.store import save_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.evaluation.metrics import macro_mae
from msa_core.evaluation.results import read_results, shipped_path
from msa_core.models.registry import CLASSIFIERS
from msa_core.papers.balikas2017 import experiment, inputs
from msa_core.papers.balikas2017.claims import claims
from msa_core.papers.balikas2017.experiment import reproduce
from msa_core.papers.balikas2017.systems import FULL, MULTITASK, SINGLE, Plan
from msa_core.papers.balikas2017.tables import Outcome, estimate
from msa_core.papers.runs import run_nothing
from msa_core.workspace import Workspace
from tests.toy import toy_posts, toy_space

TINY = Plan(
    seeds=2,
    network=replace(FULL.network, epochs=1, folds=2, search_hidden=(), search_p=(), learning_rate=0.02),
    beyond=replace(FULL.beyond, epochs=1),
    linear=replace(FULL.linear, c=(1.0, 10.0), folds=2),
)
GLOVE_MARKS = ["<user>", "<hashtag>", "<allcaps>"]


def write_data(folder, change=lambda posts: posts):
    posts = toy_posts(600).query("lang == 'en'").drop_duplicates("text")
    posts = change(
        posts.assign(split=np.resize(["train", "train", "dev", "devtest", "test", "train"], len(posts)))
    )
    (folder / "labelled").mkdir(parents=True, exist_ok=True)
    posts.to_csv(folder / inputs.FIVE_POINT, index=False)
    posts.assign(rating=None).to_csv(folder / inputs.THREE_CLASS, index=False)
    save_vectors(toy_space().vectors["en"], folder / "toy.safetensors")
    return folder


def run(data, run_tasks=map, plan=TINY):
    vectors = {"en": str(data / "toy.safetensors")}
    return reproduce(data, False, 0, "cpu", data / "runs", run_tasks=run_tasks, vectors=vectors, plan=plan)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    data = write_data(tmp_path_factory.mktemp("data"))
    return data, run(data)


def test_every_system_is_scored_by_both_measures(finished):
    _, results = finished
    rows = pd.DataFrame(results["rows"])
    assert rows.groupby("metric")["system"].nunique().to_dict() == {"macro_mae": 14, "micro_f1": 14}
    errors = rows[rows["metric"] == "macro_mae"].set_index("system")
    assert (errors["seeds"] == 2).all() and errors["mean"]["MaxEnt on nbow, no extra features"] < 0.2
    assert errors["paper"]["Multitask biLSTM, with extra features"] == 0.708
    assert results["vectors"].startswith("toy (") and "not GloVe" in results["method"]
    assert results["runs"]["done"] == results["runs"]["planned"] == 9 + 2 * 2 + 5 * 2
    assert [each["dropout"] for each in results["search"] if each["macro_mae"] >= 0] == [0.5, 0.3]


def test_a_lost_run_alone_is_run_again_to_the_same_metrics(finished):
    data, results = finished
    next((data / "runs").glob("*/multitask-bilstm-with-*")).unlink()
    assert "1 to 2 seeds" in run(data, run_nothing)["method"]
    names = []
    again = run(data, lambda function, tasks: [names.append(t.name) or function(t) for t in tasks])
    assert len(names) == 1
    assert [row["mean"] for row in again["rows"]] == [row["mean"] for row in results["rows"]]


def test_other_settings_or_tweets_do_not_reuse_a_run(finished, tmp_path):
    data, results = finished
    changed = run(data, run_nothing, replace(TINY, beyond=replace(TINY.beyond, dropout=0.1)))
    assert changed["runs"]["done"] == results["runs"]["done"] - 2
    other = write_data(tmp_path, lambda posts: posts[1:])
    (other / "runs").symlink_to(data / "runs")
    nothing = run(other, run_nothing)
    assert nothing["rows"] == [] and {each["evidence"] for each in nothing["claims"]} == {"Not run yet."}


def test_the_command_prints_the_contracts_rows(finished, msa, monkeypatch):
    data, results = finished
    monkeypatch.setattr(experiment, "QUICK", TINY)
    monkeypatch.setattr("msa_core.papers.runs.runs_folder", lambda paper: data / "runs")
    vectors = data / "toy.safetensors"
    done = msa("reproduce", "balikas2017", "--data", data, "--vectors", vectors, "--quick", "--json")
    rows = json.loads(done.stdout)["rows"]
    assert all({"system", "metric", "mean", "sd", "paper"} <= row.keys() for row in rows)
    assert [row["mean"] for row in rows] == pytest.approx([row["mean"] for row in results["rows"]])


def test_a_test_tweet_never_trains(tmp_path):
    def repeated(posts):
        return pd.concat(
            [posts, posts.query("split == 'test'")[:3].assign(split=["train", "dev", "devtest"])]
        )

    tweets = inputs.read_tweets(write_data(tmp_path, repeated), 0, 0)
    assert tweets.repeats == 2 and set(tweets.train["split"]) == {"train", "dev"}
    assert not tweets.test["text"].isin([*tweets.train["text"], *tweets.devtest["text"]]).any()
    assert tweets.train[["label", "rating"]].notna().all(axis=None)


def test_missing_data_is_named(tmp_path):
    with pytest.raises(MsaError, match=r"en_semeval2016_5pt\.csv is missing"):
        inputs.read_tweets(tmp_path, 0, 0)
    with pytest.raises(MsaError, match="no very negative tweet in devtest"):
        inputs.read_tweets(write_data(tmp_path, lambda posts: posts.query("split != 'devtest'")), 0, 0)


def test_glove_is_taken_when_the_user_has_it(tmp_path):
    def store(name, count):
        words = [*GLOVE_MARKS, *map(str, range(count))]
        save_vectors(Vectors("en", words, np.ones((len(words), 2))), Workspace().path_for("vectors", name))

    store("sample", 10)
    assert inputs.english_vectors(tmp_path, {})[1] == "starter-en"
    store("tweets", 10_000)
    assert inputs.english_vectors(tmp_path, {})[1] == "tweets"
    (tmp_path / "vectors").mkdir()
    (tmp_path / inputs.GLOVE).write_text("".join(f"{word} 0.1 0.2 0.3\n" for word in GLOVE_MARKS))
    assert inputs.english_vectors(tmp_path, {})[1] == "glove.twitter.27B.50d.txt"
    assert inputs.english_vectors(tmp_path, {"en": "sample"})[1] == "sample"
    for named in ({"en": "starter-ja"}, {"ja": "starter-ja"}):
        with pytest.raises(MsaError, match="English"):
            inputs.english_vectors(tmp_path, named)


def test_the_mean_and_sd_are_those_of_each_seeds_macro_mae():
    rng = np.random.default_rng(0)
    truth, said = rng.choice(5, 500, p=[0.05, 0.1, 0.6, 0.2, 0.05]) - 2, rng.integers(-2, 3, (3, 500))
    metrics, each = estimate(np.abs(said - truth), truth), [macro_mae(truth, run) for run in said]
    assert (metrics["mean"], metrics["sd"]) == pytest.approx((np.mean(each), np.std(each, ddof=1)))
    assert metrics["low"] < metrics["mean"] < metrics["high"]


@pytest.mark.parametrize(("multitask", "held"), [(0.3, True), (0.5, None), (0.7, False)])
def test_a_claim_holds_only_if_its_gains_are_significant(multitask, held):
    rng, truth = np.random.default_rng(0), np.arange(1000) % 5 - 2
    errors = dict.fromkeys(CLASSIFIERS, 0.9) | {"maxent": 0.3, SINGLE: 0.5, MULTITASK: multitask}
    found = {
        (model, features): Outcome(None, (rng.random((5, 1000)) < error - 0.1 * features).astype(int), 0)
        for model, error in errors.items()
        for features in (False, True)
    }
    assert [each["held"] for each in claims(found, truth)] == [held, False, True]


def test_the_shipped_results_are_a_whole_run():
    results = read_results(shipped_path("balikas2017"))
    assert not results["quick"] and results["runs"]["done"] == results["runs"]["planned"]
    assert len(results["rows"]) == 28 and {row["seeds"] for row in results["rows"]} == {FULL.seeds}
