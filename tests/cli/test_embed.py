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
    ("arguments", "cause"), [((), "Give it with --lang"), (("--lang", "en"), "Give more text")]
)
def test_bad_input_exits_with_its_cause(msa, tmp_path, arguments, cause):
    (tmp_path / "tiny.txt").write_text("one small post\n")
    result = msa("embed", tmp_path / "tiny.txt", "--name", "mine", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
