"""The whole reproduction on a made-up world in which Japanese and Chinese are rotations of English."""

import json
import shutil
from itertools import islice, product

import numpy as np
import pytest

from msa_core.embeddings.store import save_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.evaluation.results import read_results, shipped_path
from msa_core.papers.display import paper_tables
from msa_core.papers.lu2018 import experiment
from msa_core.papers.lu2018.claims import verdict
from msa_core.papers.lu2018.experiment import reproduce
from msa_core.papers.lu2018.paper import FULL, Plan
from msa_core.papers.lu2018.tasks import folds_together
from msa_core.papers.runs import own_path, run_nothing, runs_folder
from tests.toy import OPINIONS, THINGS, toy_posts

PLAN = Plan(folds=3, scored_folds=2, grid_folds=1, epochs=5, pairs=(20, 40))
SYLLABLES = {"en": ["ka", "lo", "mi", "tu", "re", "so"], "ja": "カロミツレソ", "zh": "卡洛米图雷索"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    (folder / "labelled").mkdir()
    (folder / "dictionaries").mkdir()
    toy_posts(540).to_csv(folder / "labelled" / "multi_trio.csv", index=False)
    words = {
        lang: [*OPINIONS[lang], *THINGS[lang], *map("".join, product(own, repeat=3))]
        for lang, own in SYLLABLES.items()
    }
    meanings = rng.normal(0, 0.2, (len(words["en"]), 8))
    meanings[:5] = 2 * np.eye(8)[:5]
    for lang, own in words.items():
        turned = meanings @ np.linalg.qr(rng.normal(size=(8, 8)))[0] + rng.normal(0, 0.03, meanings.shape)
        save_vectors(Vectors(lang, own, turned.astype(np.float32)), folder / f"{lang}.safetensors")
        pairs = "\n".join(map("\t".join, zip(words["en"], own, strict=True)))
        (folder / "dictionaries" / f"en-{lang}.wiktionary.tsv").write_text(pairs, "utf-8")
    return folder


def vectors(data):
    return {lang: str(data / f"{lang}.safetensors") for lang in SYLLABLES}


def run(data, folder, run_tasks=map, **options):
    options = {"vectors": vectors(data), "plan": PLAN} | options
    return reproduce(data, False, 0, "cpu", folder, run_tasks=run_tasks, **options)


@pytest.fixture(scope="module")
def finished(data):
    return run(data, data / "runs")


@pytest.fixture
def command(msa, data, finished, monkeypatch):
    """``msa reproduce lu2018 --quick`` with the small plan, and its runs already in the workspace."""
    monkeypatch.setattr(experiment, "QUICK", PLAN)
    shutil.copytree(data / "runs", runs_folder("lu2018"))
    named = [f"--vectors={lang}={path}" for lang, path in vectors(data).items()]
    return lambda *flags: msa(
        "reproduce", "lu2018", "--data", data, "--quick", "--device=cpu", *named, *flags
    )


def means(results):
    return {(row["system"], row["metric"]): row["mean"] for row in results["rows"]}


def test_every_system_is_scored_and_a_gloss_is_not_called_mt(finished):
    main = {row["system"]: row for row in finished["rows"] if row["table"] == "Accuracy"}
    assert list(main) == [
        "SVM per language, n-grams", "SVM per language on dictionary gloss", "SVM on dictionary gloss",
        "SVM on the cumulation of n-grams", "Naive Bayes on the cumulation of n-grams", "CNN per language",
        "CNN on dictionary gloss", "Shared CNN, unmapped", "Shared CNN, OT, K=20", "Shared CNN, TM, K=20",
        "Shared CNN, OT+LN, K=20", "Shared CNN, OT+LN&MC, K=20",
    ]  # fmt: skip
    assert all(row["low"] <= row["mean"] <= row["high"] and row["folds"] == 2 for row in main.values())
    assert min(main[name]["mean"] for name in ("SVM on dictionary gloss", "Shared CNN, OT, K=20")) > 0.9
    assert main["SVM on dictionary gloss"]["paper"] == 0.530
    assert all({"system", "metric", "mean", "sd", "paper"} <= row.keys() for row in finished["rows"])
    assert "MT" not in json.dumps(finished)
    assert len(finished["claims"]) == 5


def test_only_mapped_vectors_carry_sentiment_across_languages(finished):
    found = means(finished)
    for lang in ("ja", "zh"):
        mapped, apart = (
            found[f"Zero-shot CNN trained on English, {m}", f"accuracy_{lang}"]
            for m in ("OT, K=40", "unmapped")
        )
        assert mapped > apart + 0.15
        assert (
            found["Word vectors, OT, K=40", f"angle_{lang}"]
            < 30
            < found["Word vectors, unmapped", f"angle_{lang}"]
        )


def test_all_systems_share_folds_that_keep_the_test_apart(data, tmp_path):
    tasks = []
    run(data, tmp_path, lambda function, waiting: tasks.extend(waiting) or ())
    first = [task.arguments[3] for task in tasks if "fold 1" in task.name]
    whole = max(first, key=lambda split: len(split.test))
    assert len(np.unique(np.r_[whole.train, whole.dev, whole.test])) == sum(map(len, vars(whole).values()))
    assert all(
        np.isin(rows, vars(whole)[part]).all() for split in first for part, rows in vars(split).items()
    )


def test_an_interrupted_run_goes_on_to_the_same_metrics(data, finished, tmp_path):
    shutil.copytree(data / "runs", tmp_path / "runs")
    lost, damaged = islice((tmp_path / "runs").glob("*/shared-cnn-ot-k-20*"), 2)
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:-9])
    partial = run(data, tmp_path / "runs", run_nothing)
    assert partial["runs"]["done"] == finished["runs"]["done"] - 2
    assert partial["claims"][1] | {"claim": ""} == {"claim": "", "held": None, "evidence": "Not run yet."}
    assert means(run(data, tmp_path / "runs")) == means(finished)


def test_other_posts_reuse_no_run_and_their_translations_are_named(data, finished, tmp_path):
    posts = toy_posts(270, seed=5)
    posts["Translation"] = [f"it is {OPINIONS['en'][rating + 2]}" for rating in posts["rating"]]
    posts.to_csv(tmp_path / "mdsu.csv", index=False)
    shutil.copytree(data / "runs", tmp_path / "runs")
    results = run(data, tmp_path / "runs", lambda f, tasks: map(f, tasks[:9]), corpus=tmp_path / "mdsu.csv")
    assert results["runs"]["done"] == 9
    assert means(results)["SVM on supplied translations", "accuracy"] == 1


def test_the_command_prints_tables_or_json_and_keeps_the_result(command, finished, tmp_path):
    assert "Zero-shot transfer\nsystem" in command("-o", tmp_path / "out.json").stdout
    assert means(json.loads(command("--json").stdout)) == means(finished)
    for path in (tmp_path / "out.json", own_path("lu2018")):
        assert means(read_results(path)) == pytest.approx(means(finished), rel=1e-4)


def test_so_far_trains_nothing(command, finished):
    next(runs_folder("lu2018").glob("*/naive-bayes*")).unlink()
    assert json.loads(command("--so-far", "--json").stdout)["runs"]["done"] == finished["runs"]["done"] - 1
    assert not own_path("lu2018").exists()


def test_a_cluster_gives_the_metrics_of_a_local_run(command, finished):
    distributed = pytest.importorskip("distributed")
    for pattern in ("*/naive-bayes*", "*/cnn-per-language-en*"):
        for path in runs_folder("lu2018").glob(pattern):
            path.unlink()
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        result = command("--scheduler", cluster.scheduler_address, "--json")
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) == 4
    assert means(json.loads(result.stdout)) == means(finished)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("lang == 'en'", "at least one more language"),
        ("lang != 'zh' or label != 'neutral'", "0 neutral Chinese"),
    ],
)
def test_a_corpus_that_cannot_be_folded_is_refused(data, tmp_path, rows, cause):
    toy_posts(150).query(rows).to_csv(tmp_path / "own.csv", index=False)
    with pytest.raises(MsaError, match=cause):
        run(data, tmp_path, corpus=tmp_path / "own.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lu2018"], "multi_trio.csv is missing"),
        (["balikas2017", "--translation", "gloss"], "no --translation"),
    ],
)
def test_the_command_names_what_is_wrong(msa, tmp_path, arguments, cause):
    result = msa("reproduce", *arguments, "--data", tmp_path)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_claim_is_left_open_unless_the_interval_decides():
    assert verdict({"difference": 0.03, "high": 0.05, "p": 0.001}, claimed=0.02) is True
    assert verdict({"difference": -0.03, "high": -0.01, "p": 0.001}, claimed=0.02) is False
    assert verdict({"difference": 0.001, "high": 0.01, "p": 0.8}, claimed=0.02) is False
    assert verdict({"difference": 0.01, "high": 0.03, "p": 0.3}, claimed=0.02) is None


def test_the_shipped_results_are_a_whole_run():
    results = read_results(shipped_path("lu2018"))
    assert results["runs"]["done"] == results["runs"]["planned"] and not results["quick"]
    assert {row["folds"] for row in results["rows"] if row["table"] == "Accuracy"} == {FULL.folds}
    assert [len(table.cells) for table in paper_tables("lu2018", results["rows"])] == [12, 6, 5, 10]


def test_folds_trained_together_give_the_same_tables(data, finished, tmp_path):
    assert means(run(data, tmp_path, folds_together)) == pytest.approx(means(finished), abs=0.01)
