"""``msa list``, ``import``, ``export`` and ``delete``, on the files that format 1 stored."""

import json
import shutil
from pathlib import Path

import pytest

import msa_core
from msa_core.alignment.store import load_space, save_space
from msa_core.embeddings.store import load_vectors, save_vectors
from msa_core.storage import read_header, write_bundle
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts
from tests.fixtures.stored import unpack
from tests.toy import toy_space


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("old"))


def own(msa, category):
    return {
        each["name"]: each
        for each in json.loads(msa("list", "--json").stdout)[category]
        if not each["shipped"]
    }


def test_an_empty_workspace_is_listed_without_being_made(msa, home):
    held = json.loads(msa("list", "--json").stdout)
    assert (held["workspace"], held["datasets"], held["jobs"]) == (str(home), [], [])
    assert held["models"][0]["name"] == "starter" and "shipped" in msa("list", "Models").stdout
    assert not home.exists()


@pytest.mark.parametrize("stored", ["models/cnn", "spaces/toy", "vectors/toy-ja", "datasets/toy", "runs/toy"])
def test_an_export_is_one_file_that_another_workspace_takes_in(msa, old, stored, tmp_path, monkeypatch):
    category, name = stored.split("/")
    assert msa("import", old / f"{stored}.safetensors").exit_code == 0
    digest = own(msa, category)[name]["hash"]
    assert msa("export", category, name, "-o", tmp_path / "sent.msa").exit_code == 0
    monkeypatch.setenv("MSA_HOME", str(tmp_path / "other"))
    for expected in ("sent", "sent-2"):
        assert json.loads(msa("import", tmp_path / "sent.msa", "--json").stdout) == {
            "shelf": category,
            "name": expected,
        }
    assert "already" in msa("import", tmp_path / "sent.msa", "--name", "sent").stderr
    assert msa("delete", category, "sent-2").exit_code == 0
    assert {name: each["hash"] for name, each in own(msa, category).items()} == {"sent": digest}


def test_an_exported_model_opens_by_its_path(msa, old, tmp_path):
    msa("import", old / "models" / "cnn.safetensors")
    path = msa("export", "model", "cnn", "-o", tmp_path).stdout.strip()
    msa("delete", "model", "cnn")
    assert msa_core.load(path).predict("この電話と映画は最高でした")["sentiment"][0] == "positive"


def test_posts_and_vectors_come_in_and_go_out_in_common_formats(msa, tmp_path):
    (tmp_path / "声.csv").write_text("Tweet;Sentiment\n最高です;ポジティブ\n太差了;负面\n", encoding="utf-8")
    assert msa("import", tmp_path / "声.csv").exit_code == 0
    assert own(msa, "datasets")["声"]["summary"] == "2 posts"
    msa("export", "dataset", "声", "-o", tmp_path / "out.XLSX")
    assert load_posts(tmp_path / "out.XLSX").posts["label"].tolist() == ["positive", "negative"]

    (tmp_path / "glove.txt").write_text("good 0.5 1.0\nbad -0.5 1.0\n")
    assert "--lang" in msa("import", tmp_path / "glove.txt", "--vectors").stderr
    msa("import", tmp_path / "glove.txt", "--vectors", "--lang", "English")
    msa("export", "vectors", "glove", "-o", tmp_path / "again.vec")
    msa("import", tmp_path / "again.vec", "--lang", "en")
    assert load_vectors("again").matrix.tolist() == [[0.5, 1], [-0.5, 1]]
    assert "cannot be written as '.csv'" in msa("export", "vectors", "glove", "-o", tmp_path / "v.csv").stderr


def test_damaged_foreign_and_hollow_files_are_refused(msa, old, home, tmp_path):
    model = (old / "models" / "cnn.safetensors").read_bytes()
    files = {"cut": model[:-20], "flipped": model[:-1] + bytes([model[-1] ^ 1]), "text": b"hello"}
    files["newer"] = model.replace(b'\\"format\\": 1', b'\\"format\\": 7')
    for name, content in files.items():
        (tmp_path / f"{name}.safetensors").write_bytes(content)
    write_bundle(
        tmp_path / "hollow.safetensors",
        "model",
        read_header(old / "models" / "cnn.safetensors").meta,
        {},
    )
    write_bundle(tmp_path / "half.safetensors", "checkpoint", {}, {})
    reasons = {"newer": "Upgrade MSA", "hollow": "lacks part", "half": "does not keep", "absent": "no file"}
    for name in (*files, *reasons):
        result = msa("import", tmp_path / f"{name}.safetensors")
        assert result.exit_code == 2 and reasons.get(name, "damaged") in result.stderr
    assert not (home / "models").exists()

    (home / "models").mkdir(parents=True)
    shutil.copy(tmp_path / "cut.safetensors", Workspace().path_for("models", "cut"))
    assert "damaged" in own(msa, "models")["cut"]["problem"]
    assert msa("export", "model", "cut", "-o", tmp_path / "copy").exit_code == 2


def test_delete_takes_names_of_own_items_only(msa, old, tmp_path):
    outside = Path(shutil.copy(old / "models" / "cnn.safetensors", tmp_path))
    for what, name in (
        ("model", outside),
        ("model", "../../cnn"),
        ("model", "starter"),
        ("job", ".."),
        ("x", "y"),
    ):
        assert msa("delete", what, name).exit_code == 2
    assert outside.exists()


def test_an_analysis_exports_as_its_file_with_the_results(msa, home, tmp_path):
    unpack(home)
    msa("export", "analysis", "toy", "-o", tmp_path / "out.csv")
    header = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[0]
    assert header.startswith("text,lang,label,rating,msa_lang,msa_status,msa_sentiment,")


def test_a_space_built_on_shipped_vectors_exports_with_them(msa, tmp_path):
    space, vectors = toy_space(), Workspace().path_for("vectors", "base")
    save_vectors(space.vectors["ja"], vectors)
    save_space(space, Workspace().path_for("spaces", "leaning"), shipped={"ja": vectors})
    msa("export", "space", "leaning", "-o", tmp_path / "whole.safetensors")
    vectors.unlink()
    assert load_space(str(tmp_path / "whole.safetensors")).unmapped["ja"].words == space.vectors["ja"].words
