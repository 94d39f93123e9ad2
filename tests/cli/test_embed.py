import json

import numpy as np
import pytest

from msa_core.embeddings.reading import read_vectors
from msa_core.embeddings.store import load_vectors
from tests.toy import OPINIONS, toy_posts


def test_only_the_chosen_languages_rows_are_trained_on(msa, tmp_path):
    toy_posts().to_csv(tmp_path / "posts.csv", index=False)
    more = ("--dimensions", 8, "-o", tmp_path / "ja.vec", "--json")
    result = msa("embed", tmp_path / "posts.csv", "--lang", "ja", "--name", "mine", *more)
    vectors = load_vectors("mine")
    assert json.loads(result.stdout)["words"] == len(vectors.words)
    assert (vectors.lang, vectors.dimensions) == ("ja", 8)
    assert set(OPINIONS["ja"]) <= set(vectors.words)
    assert set(OPINIONS["en"]).isdisjoint(vectors.words)
    assert np.allclose(read_vectors(tmp_path / "ja.vec", "ja").matrix, vectors.matrix, atol=1e-5)


def test_a_text_file_in_a_language_of_the_users_own(msa, tmp_path):
    (tmp_path / "nl.txt").write_text("".join(f"Het huis {n}, is mooi\n" for n in range(30)))
    assert msa("embed", tmp_path / "nl.txt", "--lang", "Dutch", "--name", "nl").exit_code == 0
    assert sorted(load_vectors("nl").words) == [",", "het", "huis", "is", "mooi"]


@pytest.mark.parametrize(
    ("arguments", "cause"), [((), "Give more text"), (("--lang", "en"), "Give more text")]
)
def test_bad_input_exits_with_its_cause(msa, tmp_path, arguments, cause):
    (tmp_path / "tiny.txt").write_text("one small post\n")
    result = msa("embed", tmp_path / "tiny.txt", "--name", "mine", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_language_is_detected_and_a_doubtful_one_is_said(msa, tmp_path):
    posts = toy_posts(300)
    posts.query("lang == 'ja'")[["text"]].to_csv(tmp_path / "ja.csv", index=False)
    posts[["text"]].to_csv(tmp_path / "mixed.csv", index=False)
    assert "in Japanese" in msa("embed", tmp_path / "ja.csv", "--name", "found").stderr
    assert load_vectors("found").lang == "ja"
    assert "100% Japanese" in msa("embed", tmp_path / "ja.csv", "--lang", "en", "--name", "told").stderr
    mixed = msa("embed", tmp_path / "mixed.csv", "--name", "mixed")
    assert (mixed.exit_code, "--lang" in mixed.stderr) == (2, True)


def test_a_temporary_folder_that_is_not_ascii_is_kept_from_gensims_reader(msa, tmp_path, monkeypatch):
    from gensim.models import FastText

    (tmp_path / "一時").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "一時"))
    monkeypatch.setattr(FastText, "_train_epoch_corpusfile", None)
    toy_posts(300).to_csv(tmp_path / "posts.csv", index=False)
    assert msa("embed", tmp_path / "posts.csv", "--lang", "ja", "--name", "mine").exit_code == 0
    assert "最高" in load_vectors("mine").words


def test_an_output_that_cannot_be_written_stops_the_work_before_it_starts(msa, tmp_path):
    (tmp_path / "file").touch()
    result = msa("embed", "absent.csv", "--lang", "ja", "--name", "x", "-o", tmp_path / "file" / "x.vec")
    assert (result.exit_code, "Could not write" in result.stderr) == (2, True)
