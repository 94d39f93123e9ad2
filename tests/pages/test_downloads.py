"""The pages' downloads from end to end, with tiny stand-in models on a server of this test's own."""

import hashlib
import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest
import streamlit as st

from msa_core import jobs
from msa_core.alignment.store import load_space
from msa_core.data.public import fetching
from msa_core.embeddings import encoded
from msa_core.workspace import Workspace
from tests.data.public.repositories import write_repositories
from tests.models.test_encoder import tiny_bert
from tests.pages.acting import labelled, press, upload, visit, words
from tests.toy import toy_posts

COMMIT = "a" * 40
REPO = "example/tiny"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The hub and GitHub in one. ``fault`` is "refuse" or "hang", for the files that end in ``faulty``."""
    from huggingface_hub import constants

    state = SimpleNamespace(root=tmp_path / "served", asked=[], fault=None, faulty="", hung=threading.Event())
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            state.asked.append(path)
            if state.fault == "hang" and path.endswith(state.faulty):
                state.hung.set()
                closing.wait(120)
            elif state.fault == "refuse" and path.endswith(state.faulty):
                self.answer(None, 400)
            elif about := re.fullmatch(r"/api/models/([^/]+/[^/]+)(/revision/\w+)?", path):
                files = [
                    {"rfilename": f.name, "size": f.stat().st_size} for f in state.root.glob(f"{about[1]}/*")
                ]
                self.answer(json.dumps({"id": about[1], "siblings": files}).encode() if files else None)
            else:
                file = state.root / re.sub(r"/resolve/\w+", "", path).lstrip("/")
                self.answer(file.read_bytes() if file.is_file() else None)

        do_HEAD = do_GET

        def answer(self, content, failure=404):
            commit = re.search(r"[0-9a-f]{40}", self.path)
            self.send_response(failure if content is None else 200)
            self.send_header("Content-Length", str(len(content or b"")))
            self.send_header("X-Repo-Commit", commit[0] if commit else COMMIT)
            if content is None and failure == 404:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("ETag", hashlib.sha256(content or b"").hexdigest())
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(content if content and self.command == "GET" else b"")

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listening:
        threading.Thread(target=listening.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{listening.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("MSA_DATASETS_URL", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        closing.set()
        listening.shutdown()
    st.cache_resource.clear(), st.cache_data.clear(), encoded._encoder.cache_clear()


def scored(app):
    return [metric.delta for metric in app.metric if metric.label == "Net sentiment"]


def test_a_hub_classifier_downloads_only_when_asked_and_again_after_a_failure(open_page, server):
    tiny_bert(server.root / REPO, ("negative", "neutral", "positive"))
    app = open_page("classify", model="hf:")
    app.text_area(key="classify.text").set_value("the hotel is good")
    labelled(app.text_input, "Classifier on the hub").set_value(f"https://huggingface.co/{REPO}").run()
    assert "needs a one-time download" in words(app) and not scored(app)
    assert not any("/resolve/" in path for path in server.asked)

    server.fault, server.faulty = "refuse", "model.safetensors"
    assert "which failed" in words(press(app, "Download")) and not scored(app)
    server.fault = None
    assert scored(press(app, "Download")) == ["of 1 post"]
    assert "no public model" in words(open_page("classify", model="hf:example/absent"))


def test_an_encoder_is_downloaded_trained_adapted_and_reopened_offline(open_page, server, held_jobs):
    tiny_bert(server.root / REPO)
    Workspace().save_table("datasets", "posts", toy_posts(90).query("lang == 'en'"))
    app = open_page("train", way="new")
    app.radio(key="train.source").set_value("stored").run().multiselect[0].set_value(["posts"])
    app.text_area(key="train.settings").set_value(f"base={REPO}\nmax_steps=2")
    assert f"first downloads {REPO}" in words(app.selectbox(key="train.kind").set_value("encoder").run())

    server.fault, server.faulty = "refuse", "model.safetensors"
    press(app, "Train")
    assert [job.status for job in held_jobs()] == ["failed"] and "which failed" in words(app.run())
    server.fault = None
    press(app, "Resume")
    assert [job.status for job in held_jobs()] == ["done"]

    server.asked.clear()
    app.text_area(key="train.settings").set_value("max_steps=2")
    app.radio(key="train.way").set_value("adapt").run().selectbox(key="train.start_from").set_value(
        "my-model"
    )
    press(app.run(), "Train")
    assert [job.result["from"].split("@")[0] for job in held_jobs()] == ["my-model"]
    reopened = open_page("classify", model="my-model-2")
    assert scored(reopened) and not reopened.error and server.asked == []


def test_an_encoder_space_is_built_from_a_downloaded_encoder(open_page, server, held_jobs):
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = server.root / encoded.ENCODER
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=tiny_bert(folder)[1])
    shape = {"num_hidden_layers": 1, "intermediate_size": 8, "max_position_embeddings": 16}
    config = BertConfig(vocab_size=len(tokenizer), hidden_size=encoded.ENCODER_DIMENSIONS, **shape)
    BertModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    encoded._encoder.cache_clear()
    app = upload(
        open_page("explore", space="starter"), "A file of posts", "a.csv", toy_posts(60).to_csv().encode()
    )
    press(app, "Build the space")
    [job] = held_jobs()
    assert (job.error, list(job.folder.iterdir())) == (None, [])
    assert "hotel" in load_space("my-encoder").vectors["en"].words
    assert "no unmapped vectors" in words(press(app.run(), "Show it"))


def accepted(open_page, server):
    write_repositories(server.root)
    app = open_page("train", tab="Public data")
    return app.checkbox(key="public-wrime").check().run()


def test_a_public_download_that_hangs_fails_with_its_cause_and_then_succeeds(
    open_page, server, held_jobs, monkeypatch
):
    app = press(accepted(open_page, server), "Download from GitHub")
    assert "already on their way" in words(press(app, "Download from GitHub"))
    server.fault = "hang"
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "_TIMEOUT_SECONDS", 0.2)
        held_jobs()
    assert "timed out. Check the connection" in words(app.run())
    server.fault = None
    press(app, "Resume")
    held_jobs()
    assert "ja_wrime (15)" in words(app.run()) and "In your library" in words(app)


def test_a_hanging_download_leaves_the_pages_working_and_can_be_cancelled(open_page, server):
    server.fault = "hang"
    app = press(accepted(open_page, server), "Download from GitHub")
    try:
        assert server.hung.wait(120)
        assert "Downloading WRIME" in words(visit(app, "compare").sidebar)
        assert "cancelled" in words(press(visit(app, "train"), "Cancel").main)
    finally:
        jobs.remove(jobs.list_jobs()[0].id)
