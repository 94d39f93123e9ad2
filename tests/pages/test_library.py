import pytest
from streamlit.delta_generator import DeltaGenerator

from msa_core import jobs
from msa_core.embeddings.store import load_vectors
from msa_core.models.encoder.hub import HubModel
from msa_core.ui import SHARED
from msa_core.ui.library.state import TABS
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts
from tests.fixtures.stored import FIXTURES, JOB, unpack
from tests.pages.acting import labelled, open_tab, press, upload, words


def chosen(app, name, content):
    return upload(app, "Posts, word vectors, or anything exported from MSA", name, content)


def imported(app, name, content):
    return words(press(chosen(app, name, content), "Import"))


def test_every_stored_item_is_listed_and_a_damaged_one_can_be_deleted(open_page, home):
    unpack(home)
    model = Workspace().find("models", "svm")
    model.write_bytes(model.read_bytes()[:-4] + b"rot!")
    app = open_page("library")
    for title, (category, _) in TABS.items():
        listed = [box.options for box in open_tab(app, title).selectbox if box.key == f"{category}.name"]
        assert (listed[0] if listed else []) == [entry.name for entry in Workspace().entries(category)]
    table = open_tab(app, "Models").dataframe[0].value.set_index("Name")
    assert list(table.index[table["What"] == "cannot be opened"]) == ["svm"]
    assert app.button(key="delete-models-starter").disabled
    app.selectbox(key="models.name").set_value("svm").run()
    assert "damaged" in app.error[0].value
    app.button(key="delete-models-svm").click().run()
    assert "Deleted the model svm." in words(app) and not Workspace().has("models", "svm")
    press(open_tab(app, "Jobs"), "Delete the job")
    assert JOB not in [job.id for job in jobs.list_jobs()]


def test_a_files_kind_is_told_from_the_file_and_it_is_stored_once(open_page):
    app, model = open_page("library"), (FIXTURES / "format-1" / "models" / "svm.safetensors").read_bytes()
    assert "damaged" in imported(app, "cut.safetensors", model[:-9])
    assert "Stored the model svm." in imported(app, "svm.bin", model)
    assert app.selectbox(key="models.name").value == "svm"
    assert "Import" not in [button.label for button in app.button]

    imported(app, "声.csv", "Tweet;Sentiment;Shop\n最高です;positive;梅田\n".encode())
    stored = load_posts("声").original[["text", "label", "Shop"]]
    assert stored.to_numpy().tolist() == [["最高です", "positive", "梅田"]]
    assert "Stored the data set notes." in imported(app, "notes.txt", b"top 10 11\nscore 3 2\n")

    assert labelled(chosen(app, "glove.txt", b"good 0.5 1.0\nbad -0.5 1.0\n").button, "Import").disabled
    press(app.selectbox(key="import.lang").set_value("English").run(), "Import")
    assert load_vectors("glove").words == ["good", "bad"]


def test_labels_that_need_a_meaning_are_asked_about_before_the_import(open_page):
    app = chosen(open_page("library"), "coded.csv", b"text,label\nfine day,0\nlate again,1\nat ten,2\n")
    assert "Say what each value means" in words(app) and labelled(app.button, "Import").disabled
    assert "Stored the data set" in words(
        press(app.toggle(key="import.labelled").set_value(False).run(), "Import")
    )


@pytest.mark.parametrize("shared", [False, True])
def test_only_a_local_app_shows_its_folder_or_imports_a_model_that_names_one(
    open_page, home, tmp_path, monkeypatch, shared
):
    monkeypatch.setenv(SHARED, "1" * shared)
    HubModel(str(tmp_path)).save(tmp_path / "pointer.safetensors")
    app = open_page("library")
    assert (str(home) in app.caption[0].value.replace("\\", "")) != shared
    imported(app, "pointer.safetensors", (tmp_path / "pointer.safetensors").read_bytes())
    assert Workspace().has("models", "pointer") != shared


def test_a_project_is_listed_exported_deleted_and_imported_again(open_page, msa, tmp_path, monkeypatch):
    (tmp_path / "week.csv").write_text("text\nlovely day\n最悪だ\n", "utf-8")
    assert msa("project", "add", "brand", tmp_path / "week.csv").exit_code == 0
    downloads = []
    monkeypatch.setattr(
        DeltaGenerator, "download_button", lambda _, label, data, *a, **k: downloads.append(data)
    )
    app = open_page("library", tab="Projects")
    assert app.dataframe[0].value["What"][0].startswith("2 posts")
    assert app.dataframe[0].value["Size"][0] * 1e6 > Workspace().find("projects", "brand").stat().st_size
    exported = downloads[-1]()
    assert "No project yet" in words(press(app, "Yes, delete it"))
    assert "Stored the project brand." in imported(app, "brand.safetensors", exported)
    assert app.dataframe[0].value["What"][0].startswith("2 posts")
    assert press(app, "Open on Analyse").session_state["analyse.project"] == "brand"
