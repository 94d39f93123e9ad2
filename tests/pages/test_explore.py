import json

import numpy as np

from msa_core import jobs
from msa_core.alignment.space import Space
from msa_core.alignment.store import load_space, save_space
from msa_core.workspace import Workspace
from tests.alignment.planted import planted, remember_encodings, store
from tests.toy import toy_space


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def captions(app):
    assert not app.exception
    return " ".join(each.value for each in app.caption)


def traces(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"]


def test_it_opens_on_the_best_spaces_umap_and_finds_neighbours(open_page):
    app = open_page("explore")
    assert app.selectbox(key="explore-space").value == "encoder"
    assert "UMAP of 3,0" in captions(app)
    app.text_input(key="explore-word").set_value("電話").run()
    assert {"phone", "telephone"} & set(app.dataframe[0].value["word"])
    app.text_input(key="explore-word").set_value("**qqq**").run()
    assert r"no word \'\*\*qqq" in app.info[0].value

    app.button_group(key="explore-View").set_value("3D")
    app.button_group(key="explore-Colour by").set_value("Sentiment").run()
    assert {trace["type"] for trace in traces(app)} == {"scatter3d"}
    assert traces(app)[1]["marker"]["coloraxis"] == "coloraxis"


def test_pasted_posts_join_a_data_set_and_three_alone_get_pca(open_page):
    app = open_page("explore").button_group(key="explore-Show").set_value("Posts").run()
    app.text_area(key="explore-pasted").set_value(
        "lovely cake\n美味しいケーキ\n蛋糕很好吃\nОчень вкусно"
    ).run()
    assert "1 of the pasted posts" in captions(app)
    assert "美味しいケーキ" in [text for trace in traces(app) for text in trace.get("hovertext", [])]
    labelled(app.selectbox, "Posts to draw").set_value("Only the pasted posts…").run()
    assert "PCA of 3 points" in captions(app)
    assert "UMAP needs at least 10 points" in app.info[0].value


def test_a_new_space_shows_pca_until_its_umap_job_ends(open_page, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # Compiling UMAP takes longer than interpreting it here.
    vectors = {lang: each.top(4) for lang, each in toy_space().vectors.items()}
    save_space(Space(vectors), Workspace().path_for("spaces", "toy"))
    app = open_page("explore").selectbox(key="explore-space").set_value("toy").run()
    assert "PCA of 12 points" in captions(app)
    labelled(app.button, "Fit UMAP in the background").click().run()
    assert jobs.wait(jobs.list_jobs()[0].id, 900).status == "done"
    assert "UMAP of 12 points" in captions(app.run())


def test_an_encoder_space_is_built_for_a_users_words(open_page):
    target, source, _ = planted(words=20)
    store("dutch", source)
    store("english", target)
    remember_encodings(target.words, source.words)
    app = open_page("explore")
    assert "no word to encode" in labelled(app.button, "Build the space").click().run().error[0].value
    labelled(app.multiselect, "Add the words of these vectors").set_value(["dutch", "english"])
    labelled(app.button, "Build the space").click().run()
    assert jobs.wait(jobs.list_jobs()[0].id, 600).status == "done"
    english, dutch = load_space("my-encoder").vectors.values()
    assert (english.words, dutch.words) == (target.words, source.words)
    assert np.array_equal(english.matrix, dutch.matrix)
    assert "Saved my" in app.run().success[0].value
