import json

import numpy as np

from msa_core import jobs
from msa_core.alignment.space import Space
from msa_core.alignment.store import load_space, save_space
from msa_core.exploration.layouts import fitted_layouts
from msa_core.workspace import Workspace
from tests.alignment.planted import planted, remember_encodings, store
from tests.pages.acting import labelled, press, visit
from tests.toy import toy_space


def captions(app):
    assert not app.exception
    return " ".join(each.value for each in app.caption).replace("\\", "").replace("\u2060", "")


def traces(app):
    return json.loads(app.get("plotly_chart")[0].proto.spec)["data"]


def titles(app):
    return [
        each["text"] for each in json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["annotations"]
    ]


def test_it_opens_on_the_papers_comparison_and_says_when_the_sides_are_other_vectors(open_page):
    app = open_page("explore")
    assert titles(app)[:3] == ["Unmapped", "Under TM", "Under OT"] and "UMAP of 3,0" in captions(app)
    assert [trace["mode"] for trace in traces(app)][:4] == ["markers"] * 3 + ["lines"]
    app.selectbox(key="explore.space").set_value("encoder").run()
    assert "two different sets of vectors" in captions(app) and "UMAP of 3,0" in captions(app)
    app.text_input(key="explore.word").set_value("電話").run()
    assert {"phone", "telephone"} & set(app.dataframe[0].value["word"])
    app.text_input(key="explore.word").set_value("**qqq**").run()
    assert r"no word \'\*\*qqq" in app.info[0].value

    app.button_group(key="explore.view").set_value("3D")
    app.button_group(key="explore.colour").set_value("Sentiment").run()
    assert {trace["type"] for trace in traces(app)} == {"scatter3d"}
    assert traces(app)[1]["marker"]["coloraxis"] == "coloraxis"


def test_pasted_posts_join_a_data_set_and_three_alone_get_pca(open_page):
    app = open_page("explore").button_group(key="explore.show").set_value("Posts").run()
    app.text_area(key="explore.pasted").set_value(
        "lovely cake\n美味しいケーキ\n蛋糕很好吃\nОчень вкусно"
    ).run()
    assert "1 of the pasted posts" in captions(app)
    assert "美味しいケーキ" in [text for trace in traces(app) for text in trace.get("hovertext", [])]
    labelled(visit(app, "library", "explore").selectbox, "Posts to draw").set_value(":pasted").run()
    assert "PCA of 3 points" in captions(app)
    assert "UMAP needs at least 10 points" in app.info[0].value


def test_a_new_space_shows_pca_until_its_umap_job_ends(open_page, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")  # Compiling UMAP takes longer than interpreting it here.
    vectors = {lang: each.top(4) for lang, each in toy_space().vectors.items()}
    save_space(Space(vectors), Workspace().path_for("spaces", "toy"))
    app = open_page("explore", space="toy")
    app.session_state["explore.settings"] = True
    app.run().number_input(key="explore.seed").set_value(7)
    app.session_state["explore.settings"] = True
    app.run()
    assert "PCA of 12 points" in captions(app)
    visit(press(app, "Fit UMAP in the background"), "library")
    assert jobs.wait(jobs.list_jobs()[0].id, 900).status == "done"
    name = "toy, 3,000 words, 2D, 15 neighbours, distance 0.2, seed 7"
    assert f"UMAP of 12 points: {name}" in captions(visit(app, "explore"))

    other = open_page("explore")
    assert other.selectbox(key="explore.layout").options == [name]
    [key] = fitted_layouts()
    assert f"UMAP of 12 points: {name}" in captions(
        other.selectbox(key="explore.layout").set_value(key).run()
    )


def test_words_that_the_model_cannot_score_are_not_painted_neutral(open_page):
    target, source, _ = planted(words=8)
    save_space(Space({"en": target, "nl": source}), Workspace().path_for("spaces", "dutch"))
    drawn = {each["name"]: each for each in traces(open_page("explore", space="dutch", colour="Sentiment"))}
    assert drawn["Not scored"]["hovertext"] == source.words and not drawn["Dutch"]["hovertext"]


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
    assert "PCA of 40 points" in captions(press(app.run(), "Show it"))
