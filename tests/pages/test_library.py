import pytest

from msa_core import jobs
from msa_core.embeddings.store import load_vectors
from msa_core.models.encoder.hub import HubModel
from msa_core.ui import SHARED
from msa_core.workspace import CATEGORIES, Workspace
from msa_core.workspace.datasets import load_posts
from tests.fixtures.stored import FIXTURES, JOB, unpack


def imported(app, key, name, content):
    app.file_uploader(key=key).set_value((name, content, "application/octet-stream")).run()
    app.button(key="import-start").click().run()
    assert not app.exception
    return " ".join(each.value for each in (*app.success, *app.error)).replace("\\", "")


def test_every_stored_item_is_listed_and_a_damaged_one_can_be_deleted(open_page, home):
    unpack(home)
    Workspace().path_for("models", "broken").write_bytes(b"not a model")
    app = open_page("library")
    for category in CATEGORIES:
        assert app.selectbox(key=f"library-{category}").options == [
            e.name for e in Workspace().entries(category)
        ]
    assert app.button(key="delete-models-starter").disabled
    app.selectbox(key="library-models").set_value("broken").run()
    assert "damaged" in app.error[0].value
    app.button(key="delete-models-broken").click().run()
    assert not app.exception and not Workspace().has("models", "broken")
    app.button(key="job-delete").click().run()
    assert JOB not in [job.id for job in jobs.list_jobs()]


def test_a_model_posts_and_vectors_are_imported(open_page):
    app, model = open_page("library"), (FIXTURES / "format-1" / "models" / "svm.safetensors").read_bytes()
    assert "damaged" in imported(app, "import-export", "cut.safetensors", model[:-9])
    assert imported(app, "import-export", "svm.safetensors", model) == "Stored the model svm."
    assert "svm" in app.selectbox(key="library-models").options

    app.radio(key="import-sort").set_value("A file of posts").run()
    imported(app, "import-posts-file", "声.csv", "Tweet;Sentiment\n最高です;positive\n".encode())
    assert load_posts("声").posts[["text", "label"]].to_numpy().tolist() == [["最高です", "positive"]]

    app.radio(key="import-sort").set_value("Word vectors").run()
    imported(app, "import-vectors", "glove.txt", b"good 0.5 1.0\nbad -0.5 1.0\n")
    assert load_vectors("glove").words == ["good", "bad"]


@pytest.mark.parametrize("shared", [False, True])
def test_only_a_local_app_shows_its_folder_or_imports_a_model_that_names_one(
    open_page, home, tmp_path, monkeypatch, shared
):
    monkeypatch.setenv(SHARED, "1" * shared)
    HubModel(str(tmp_path)).save(tmp_path / "pointer.safetensors")
    app = open_page("library")
    assert (str(home) in app.caption[0].value.replace("\\", "")) != shared
    imported(app, "import-export", "pointer.safetensors", (tmp_path / "pointer.safetensors").read_bytes())
    assert Workspace().has("models", "pointer") != shared
