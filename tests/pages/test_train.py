import pandas as pd
import pytest

import msa_core
from msa_core import jobs
from msa_core.embeddings.store import load_vectors
from msa_core.jobs import control, record, worker
from msa_core.models.encoder import download
from msa_core.training.trainer import trainable_kinds
from msa_core.ui import SHARED
from msa_core.ui.train import choices
from msa_core.ui.train.model import ADAPT, AFRESH
from msa_core.workspace import Workspace
from tests.data.public.repositories import write_repositories
from tests.fixtures.stored import JOB, unpack
from tests.toy import toy_posts


@pytest.fixture
def app(open_page, home, monkeypatch):
    """The page over a full workspace. Jobs wait for ``finish``, and the hub is not asked."""

    def queue(folder, order, state):
        record.write_json(folder / record.ORDER, order | {"queued": order["created"], "pid": None})

    monkeypatch.setattr(control, "_launch", queue)
    monkeypatch.setattr(record, "_LAUNCH_SECONDS", 3600)
    monkeypatch.setattr(download, "local_folder", lambda repo: None)
    monkeypatch.setattr(download, "_listing", lambda repo: (None, {"model.safetensors": 471e6}))
    choices._download_size.clear()
    unpack(home)
    jobs.remove(JOB)
    Workspace().save_table("datasets", "posts", toy_posts(150))
    return open_page("train")


def with_posts(app, key="train", name="posts"):
    app.radio(key=f"{key}-source").set_value("Stored data sets").run()
    app.multiselect(key=f"{key}-stored").set_value([name]).run()
    assert not app.exception
    return app


def words(app):
    messages = (*app.info, *app.warning, *app.error, *app.success, *app.caption)
    return " ".join(each.value for each in messages).replace("\\", "").replace("\u2060", "")


def finish(app):
    [job] = jobs.list_jobs()
    worker.run(job.id)
    assert jobs.get_job(job.id).status == "done", jobs.get_job(job.id).error
    return app.run()


def test_it_opens_on_adapting_the_starter_and_offers_every_kind(app):
    assert (app.radio(key="train-way").value, app.selectbox(key="train-from").value) == (ADAPT, "starter")
    assert app.button(key="train-start").disabled and "Device: " in words(app)
    app.radio(key="train-way").set_value(AFRESH).run()
    assert app.selectbox(key="train-kind").options == [kind.title for kind in trainable_kinds().values()]


def test_posts_are_checked_then_trained_on_and_the_gaps_are_said(app):
    posts = toy_posts(15).query("label != 'neutral'").drop(columns="rating").assign(split="train")
    Workspace().save_table("datasets", "leaky", pd.concat([posts, posts[:1].assign(split="test")]))
    with_posts(app, name="leaky")
    tiles = {tile.label: tile.value for tile in app.metric}
    assert (tiles["Labelled posts"], tiles["Repeats"], tiles["Train/test leaks"]) == ("13", "1", "1")
    assert "Few or no posts are neutral" in words(app)
    app.radio(key="train-way").set_value(AFRESH).run()
    app.selectbox(key="train-kind").set_value("naive-bayes")
    app.button(key="train-start").click().run()
    assert "Waiting for its turn" in app.get("progress")[0].proto.text
    assert app.text_input(key="train-name").value == "my-model-2"
    assert "my-model is ready on every page. It learned from 11 posts" in words(finish(app))
    assert "No training post is neutral" in words(app)


def test_a_job_can_be_cancelled_and_a_bad_name_starts_none(app):
    with_posts(app).text_input(key="train-name").set_value("../up")
    app.button(key="train-start").click().run()
    assert "cannot be a name" in words(app) and jobs.list_jobs() == []
    app.text_input(key="train-name").set_value("mine")
    app.button(key="train-start").click().run()
    [job] = jobs.list_jobs()
    assert (job.arguments["name"], job.arguments["start_from"]) == ("mine", "starter")
    app.button(key=f"cancel-{job.id}").click().run()
    assert "cancelled" in words(app) and app.button(key=f"resume-{job.id}")


def test_an_encoder_shows_the_size_of_its_download_or_that_the_hub_is_out_of_reach(app, monkeypatch):
    app.radio(key="train-way").set_value(AFRESH).run()
    app.selectbox(key="train-kind").set_value("encoder").run()
    assert "MiniLM-L12-v2 from the Hugging Face hub: 471 MB" in words(app)

    def offline(repo):
        raise msa_core.MsaError("This machine may be offline.")

    monkeypatch.setattr(download, "_listing", offline)
    app.selectbox(key="train-base").select_index(1).run()
    assert "may be offline" in words(app)


def test_unlabelled_posts_are_distilled_into_a_student(app):
    Workspace().save_table("datasets", "raw", toy_posts(150)[["text"]])
    with_posts(app, "distil", "raw")
    app.selectbox(key="distil-student").set_value("cnn")
    app.selectbox(key="distil-teacher").set_value("cnn").run()
    assert app.button(key="distil-start").disabled
    app.selectbox(key="distil-teacher").set_value("svm").run()
    app.button(key="distil-start").click().run()
    assert "Model-labelled by svm" in words(finish(app))
    assert msa_core.load("my-distilled-model").card["from"].startswith("cnn@")


def test_word_vectors_are_trained_on_the_posts_of_one_language(app):
    with_posts(app, "vectors").selectbox(key="vectors-lang").set_value("Japanese").run()
    app.number_input(key="vectors-dimensions").set_value(4)
    app.button(key="vectors-start").click().run()
    assert "my-vectors-ja are stored" in words(finish(app))
    vectors = load_vectors("my-vectors-ja")
    assert vectors.dimensions == 4 and "最高" in vectors.words and "phone" not in vectors.words


def test_a_public_set_needs_its_terms_accepted_and_imports_from_a_folder(app, tmp_path):
    assert app.button(key="public-download").disabled
    app.checkbox(key="public-wrime").check()
    app.text_input(key="public-folder").set_value(str(write_repositories(tmp_path / "copies"))).run()
    app.button(key="public-import").click().run()
    assert "ja_wrime (15)" in words(finish(app))


@pytest.mark.parametrize(
    ("kind", "setting"),
    [("encoder", "base={}"), ("translated-svm", "translation=hf:{}"), ("bilstm", "lexicons=packages,en={}")],
)
def test_a_shared_app_takes_no_server_path_as_a_setting(app, monkeypatch, tmp_path, kind, setting):
    monkeypatch.setenv(SHARED, "1")
    with_posts(app).radio(key="train-way").set_value(AFRESH).run()
    app.selectbox(key="train-kind").set_value(kind)
    app.text_area(key="train-settings").set_value(setting.format(tmp_path))
    app.button(key="train-start").click().run()
    assert "names a file or folder" in words(app) and jobs.list_jobs() == []
    assert "public-folder" not in {box.key for box in app.text_input}


def test_a_shared_app_takes_no_folder_as_a_teacher_or_a_classifier(app, open_page, monkeypatch, tmp_path):
    monkeypatch.setenv(SHARED, "1")
    for page, key in ((app, "distil-teacher"), (open_page("classify"), "classify-model")):
        page.selectbox(key=key).select_index(len(page.selectbox(key=key).options) - 1).run()
        next(box for box in page.text_input if "hub" in box.label).set_value(f"hf:{tmp_path}").run()
        assert "names a file or folder" in words(page)
