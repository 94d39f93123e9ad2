import json

import numpy as np
import pytest

from msa_core.alignment.store import load_space
from msa_core.embeddings.store import load_vectors, vec_bytes
from msa_core.embeddings.vectors import Vectors
from msa_core.models.loading import load_model
from msa_core.ui import SHARED
from tests.alignment.planted import pairs_csv, planted, spelt, store


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def test_the_page_gives_the_commands_numbers_and_saves_a_space(open_page, msa):
    app = labelled(open_page("align").select_slider, "Training pairs (K)").set_value(1000).run()
    assert not app.exception
    table = app.dataframe[0].value.set_index(["lang", "method"])
    result = msa("align", "--source", "zh=starter-zh", "--method", "tm", "--pairs", 1000, "--json")
    for name, value in json.loads(result.stdout)["languages"]["zh"].items():
        scale = 100 if name.startswith(("precision", "neighbours")) else 1
        assert table.loc[("Chinese", "TM"), name] == pytest.approx(scale * value)
    assert "A smaller angle is not a better space" in app.info[0].value
    paper = app.dataframe[-1].value.set_index(["Map", "From"])
    assert paper.loc[("OT", "Paper"), "K=5000"] == 63.3
    assert paper.loc[("OT", "Ours"), "K=1000"] == table.loc[("Japanese", "OT"), "angle_after"]

    labelled(app.button, "Save space").click().run()
    assert list(load_space("ot-1000").vectors) == ["en", "ja", "zh"]
    assert "is taken" in labelled(app.button, "Save space").click().run().error[0].value


def test_a_users_vectors_and_dictionary(open_page):
    target, source, pairs = planted(words=300)
    store("mine-en", target)
    app = open_page("align")
    labelled(app.button, "Import").click().run()
    assert "vector file is missing" in app.error[0].value
    app.file_uploader(key="vector-file").upload("dutch.vec", vec_bytes(source), "text/plain")
    labelled(app.text_input, "Language of the vectors").set_value("Dutch")
    labelled(app.selectbox, "Into").set_value("mine-en")
    labelled(app.button, "Import").click().run()
    assert load_vectors("dutch").words == source.words

    labelled(app.multiselect, "Vectors to map").set_value(["dutch"]).run()
    assert "waiting for word pairs" in app.info[0].value
    app.file_uploader(key="dictionary-nl").upload("few.csv", pairs_csv(pairs[:4]), "text/csv").run()
    assert "needs at least 10" in app.error[0].value
    app.file_uploader(key="dictionary-nl").set_value(("all.csv", pairs_csv(pairs), "text/csv")).run()
    assert app.dataframe[0].value["precision_at_1"].tolist() == [100, 100]
    assert not app.exception


def test_a_language_is_added_from_vectors_and_pairs(open_page):
    english = [word for word in load_vectors("starter-en").words[:400] if word.isalpha()]
    words = [spelt("zz", n) for n in range(len(english))]
    matrix = np.random.default_rng(0).normal(size=(len(words), 8))
    app = open_page("align")
    labelled(app.text_input, "New language").set_value("nl")
    app.file_uploader(key="new-vectors").upload(
        "nl.vec", vec_bytes(Vectors("nl", words, matrix)), "text/plain"
    )
    app.file_uploader(key="new-pairs").upload(
        "nl.csv", pairs_csv(zip(words, english, strict=True)), "text/csv"
    )
    labelled(app.button, "Add the language").click().run()
    assert "also reads Dutch" in app.success[0].value
    posts = [words[english.index(word)] for word in ("love", "hate")]
    assert load_model("starter-nl").predict(posts, "nl")["sentiment"].tolist() == ["positive", "negative"]


def test_a_served_app_takes_no_path(open_page, monkeypatch):
    monkeypatch.setenv(SHARED, "1")
    labels = [each.label for each in open_page("align").text_input]
    assert "New language" in labels
    assert "Or its path on this machine" not in labels
