import time

import psutil
import pytest
from playwright.sync_api import expect

from msa_core import jobs
from tests.toy import toy_posts

pytestmark = pytest.mark.browser

# The wrong way round, so that only a model that learned from the file can give these answers.
CONTRARY = {"negative": "ポジティブ", "neutral": "中性", "positive": "NEG"}


def paused_mid_run():
    """The worker, held still once it has a curve, so that no machine finishes before the reload."""
    deadline = time.monotonic() + 600
    while not (started := [job for job in jobs.list_jobs() if job.active and job.metrics()]):
        assert time.monotonic() < deadline and not any(job.error for job in jobs.list_jobs()[:1])
        time.sleep(0.05)
    worker = psutil.Process(started[0].pid)
    worker.suspend()
    return started[0], worker


def test_upload_train_reload_and_classify(page, app_home, monkeypatch):
    monkeypatch.setenv("MSA_HOME", str(app_home))
    posts = toy_posts(900)[["text", "label"]].replace({"label": CONTRARY})
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": posts.to_csv(index=False).encode()}
    page.goto("/train")
    form = page.get_by_role("tabpanel", name="Sentiment model")
    form.locator("input[type=file]").set_input_files(file)
    form.get_by_role("button", name="Confirm labels").click()
    expect(form.get_by_test_id("stMetricValue").first).to_have_text("900")
    form.get_by_role("button", name="Train", exact=True).dblclick()

    job, worker = paused_mid_run()
    try:
        expect(page.get_by_role("button", name="Cancel")).to_be_in_viewport()
        page.reload()
        expect(page.get_by_test_id("stMain").get_by_text("Training my-model")).to_be_visible()
        expect(page.get_by_test_id("stSidebar").get_by_text("Training my-model")).to_be_visible()
        expect(form.get_by_text("mine.csv")).to_be_visible()
        assert [each.id for each in jobs.list_jobs("train")] == [job.id]
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        expect(page.get_by_text("Validation loss")).to_be_visible()
    finally:
        worker.resume()
    assert jobs.wait(job.id, 600).status == "done"

    page.get_by_role("button", name="Classify with it").click()
    texts = ["the phone and the hotel are wonderful", "この電話と映画は最悪でした"]
    page.get_by_role("textbox", name="Posts").fill("\n".join(texts))
    page.get_by_role("button", name="Classify", exact=True).click()
    expect(page.locator(".msa-post")).to_have_text(texts)
    expect(page.locator(".msa-verdict .msa-badge:first-child")).to_have_text(["Negative", "Positive"])
