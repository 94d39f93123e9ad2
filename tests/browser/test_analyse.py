import re

import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def figure(page, name):
    return page.get_by_test_id("stMetric").filter(has_text=name).get_by_test_id("stMetricValue")


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def downloaded(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def open_report(page, folder):
    """Download the report and open it with the network off. It must draw without asking for anything."""
    choose(page, "Share")
    path, troubles = downloaded(page, "Download the report", folder), []
    page.goto("about:blank")
    page.context.set_offline(True)
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator(".plotly-graph-div:has(.main-svg)")).to_have_count(
        page.locator(".plotly-graph-div").count()
    )
    assert page.locator(".plotly-graph-div").count() >= 5 and troubles == []


def test_the_sample_goes_from_a_chart_to_its_posts_and_to_the_downloads(page, tmp_path):
    page.goto("/analyse")
    expect(figure(page, "Posts")).to_have_text("308")
    page.get_by_role("textbox", name="Search").fill("電池 OR 电池 OR battery")
    page.keyboard.press("Enter")
    expect(figure(page, "Posts")).not_to_have_text("308")
    found = int(figure(page, "Posts").inner_text())
    choose(page, "Share")
    rows = pd.read_csv(downloaded(page, "CSV", tmp_path), encoding="utf-8-sig")
    assert len(rows) == found and rows["msa_model"].str.startswith("starter@").all()

    page.get_by_role("textbox", name="Search").fill("")
    page.keyboard.press("Enter")
    expect(figure(page, "Posts")).to_have_text("308")
    choose(page, "Overview")
    page.locator('[class*="st-key-shares-lang"] .bars .point').first.click(force=True)
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(re.compile(r"(English|Japanese|Chinese):\W+negative"))
    expect(dialog.locator("mark.msa-negative").first).to_be_visible()
    page.keyboard.press("Escape")

    open_report(page, tmp_path)
    expect(page.locator(".findings")).to_contain_text("Tessivo had the worst day")


def test_the_airline_tweets_go_from_upload_to_report(page, shared, tmp_path):
    file = shared / "data" / "labelled" / "en_airline.csv"
    posts = pd.read_csv(file)
    page.goto("/analyse")
    choose(page, "Your file")
    page.locator("input[type=file]").set_input_files(file)
    expect(figure(page, "Posts")).to_have_text(f"{len(posts):,}")

    worst = page.get_by_role("button", name="had the worst day")
    airline = re.search("|".join(posts["topic"].unique()), worst.inner_text())[0]
    worst.click()
    expect(page.get_by_role("dialog")).to_contain_text("Said more than at other times")
    expect(page.get_by_role("dialog").locator(".msa-verdict", has_text=airline)).to_have_count(10)
    page.keyboard.press("Escape")

    open_report(page, tmp_path)
    expect(page.locator(".findings")).to_contain_text(f"{airline} had the worst day")
    expect(page.locator("body")).to_contain_text(re.compile(r"starter@\w{12}"))


def test_keys_answer_the_queue_and_one_click_adapts_the_model(page):
    # Texts of its own, so that these corrections touch no other test.
    items = ["kettle", "sofa", "ladder", "teapot", "bicycle", "curtain", "lantern", "pillow"]
    lines = [f"The {item} came on {day}" for item in items for day in ("Monday", "Tuesday", "Friday")]
    page.goto("/analyse")
    choose(page, "Your file")
    upload = {"name": "parcels.txt", "mimeType": "text/plain", "buffer": "\n".join(lines).encode()}
    page.locator("input[type=file]").set_input_files(upload)
    expect(figure(page, "Posts")).to_have_text("24")
    page.get_by_role("link", name="Review").click()
    expect(figure(page, "Checked")).to_have_text("0")
    answer = page.get_by_role("button", name=re.compile("^Positive")).first
    answer.click()
    expect(figure(page, "Checked")).to_have_text("1")
    first = answer.element_handle()
    for count in range(2, 25):
        # A button drawn anew for each post would miss a key pressed before it has taken its shortcut.
        assert first.evaluate("button => button.isConnected")
        page.keyboard.press("3")
        expect(figure(page, "Checked")).to_have_text(str(count))
    page.get_by_role("button", name="Adapt the model").click()
    expect(figure(page, "After")).to_contain_text("%", timeout=400_000)
    page.get_by_role("button", name="Analyse with starter-reviewed").click()
    expect(page.get_by_text(re.compile("Scored by starter-reviewed"))).to_be_visible()
    expect(figure(page, "Positive")).to_have_text("100%")
