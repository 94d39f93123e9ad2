import json

import numpy as np
import pytest

from msa_core.alignment.store import load_space
from msa_core.embeddings.reading import read_vectors
from msa_core.embeddings.store import write_vec
from tests.alignment.planted import pairs_csv, planted, remember_encodings, store

FILES = ("--source", "nl=nl.vec", "--target", "en.vec")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target, source, pairs = planted(words=1200)
    write_vec(target, tmp_path / "en.vec")
    write_vec(source, tmp_path / "nl.vec")
    (tmp_path / "pairs.csv").write_bytes(pairs_csv(pairs))
    (tmp_path / "few.csv").write_bytes(pairs_csv(pairs[:3]))
    return target, source


def test_files_are_aligned_saved_and_exported(msa, files):
    more = ("--method", "ot", "--pairs", 300, "--name", "mine", "--export", "out", "--json")
    result = msa("align", *FILES, "--dictionary", "nl=pairs.csv", *more)
    metrics = json.loads(result.stdout)["languages"]["nl"]
    assert (metrics["precision_at_1"], metrics["train_pairs"], metrics["test_pairs"]) == (1, 300, 500)
    assert metrics["angle_after"] < 0.1 < 60 < metrics["angle_before"]
    for moved in (load_space("mine").vectors["nl"], read_vectors("out/nl.vec", "nl")):
        assert np.allclose(moved.matrix, files[0].matrix, atol=1e-3)


def test_the_encoder_can_stand_in_for_a_dictionary(msa, files):
    remember_encodings(files[0].words, files[1].words)
    result = msa("align", *FILES, "--dictionary", "nl=encoder")
    assert result.stdout.splitlines()[-1].split()[:3] == ["nl", "700", "500"]
    assert result.stdout.count("100.0%") == 4
    assert "700 were used and not 3,000" in result.stderr


def test_the_shipped_vectors_show_the_papers_pattern(msa):
    def angles(method):
        sources = ("--source", "ja=starter-ja", "--source", "zh=starter-zh")
        return json.loads(msa("align", *sources, "--method", method, "--json").stdout)["languages"].values()

    for tm, ot in zip(angles("tm"), angles("ot"), strict=True):
        assert tm["angle_after"] < ot["angle_after"] < ot["angle_before"] - 15
        assert tm["precision_at_10"] < ot["precision_at_10"]
        assert (ot["train_pairs"], ot["test_pairs"]) == (3000, 500)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (FILES, "no built-in dictionary for Dutch"),
        ((*FILES, "--dictionary", "nl=few.csv"), "needs at least 10"),
        ((*FILES, "--dictionary", "nl=absent.csv"), "no file at absent.csv"),
        ((*FILES, "--dictionary", "de=pairs.csv"), "Add --source de=VECTORS"),
        ((*FILES, "--method", "magic"), "Choose among none, tm, ot"),
        ((*FILES, "--name", "starter"), "name of a shipped space"),
        (("--source", "nl.vec"), "names no language"),
        (("--source", "zh=starter-ja"), "holds Japanese vectors"),
        (("--source", "nl=pairs.csv"), "cannot be read as word vectors"),
    ],
)
def test_bad_input_exits_with_its_cause(msa, files, arguments, cause):
    result = msa("align", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_a_dictionary_in_traditional_script_serves_a_chinese_target(msa, tmp_path, order):
    english, chinese, _ = planted(words=60, lang="zh")
    chinese.words[:] = [f"电话{word[5:]}" for word in chinese.words]
    pairs = [
        (a.upper(), b.replace("电话", "電話"))[::order]
        for a, b in zip(english.words, chinese.words, strict=True)
    ]
    (tmp_path / "pairs.csv").write_bytes(pairs_csv(pairs))
    store("english", english), store("chinese", chinese)
    given = ("--source", "en=english", "--target", "chinese", "--dictionary", f"en={tmp_path / 'pairs.csv'}")
    found = json.loads(msa("align", *given, "--json").stdout)["languages"]["en"]
    assert found["train_pairs"] + found["test_pairs"] == 60
