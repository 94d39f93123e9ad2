"""What every page shares: its memory, its address, and the guard against double clicks."""

import re
from contextlib import closing
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_tab_keeps_its_own_state_and_the_address_only_the_choices(page, app_url):
    page.goto("/classify?lang=ja")
    expect(page).to_have_title("Classify · MSA")
    expect(page.locator(".msa-post").first).to_have_attribute("lang", "ja")
    page.get_by_role("textbox", name="Posts").fill("my secret post")
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".msa-post")).to_have_text(["my secret post"])
    page.get_by_text("Set a second model beside it").click()
    expect(page).to_have_url(f"{app_url}/?compare=true&lang=ja")

    page.get_by_role("link", name="Library").click()
    expect(page).to_have_title("Library · MSA")
    expect(page).to_have_url(re.compile("/library$"))
    page.reload()
    expect(page.get_by_role("heading", name="Library")).to_be_visible()
    page.go_back()
    expect(page.locator(".msa-post")).to_have_text(["my secret post"] * 2)
    expect(page.get_by_role("textbox", name="Posts")).to_have_value("my secret post")
    expect(page).to_have_url(f"{app_url}/?compare=true&lang=ja")

    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".msa-post")).to_have_count(12)
    expect(other.get_by_text("my secret post")).to_have_count(0)


def test_a_double_click_counts_once(page):
    page.goto("/")
    expect(page.locator(".msa-post")).to_have_count(6)
    page.evaluate("window.clicks = 0; document.body.addEventListener('click', () => window.clicks++)")
    button = page.get_by_role("button", name="Classify")
    button.dblclick()
    assert page.evaluate("window.clicks") == 1
    page.wait_for_timeout(600)
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    button.click()
    assert page.evaluate("window.clicks") == 2


@pytest.mark.parametrize(("host", "status"), [("localhost", 101), ("rebound.example", 403)])
def test_on_loopback_the_app_answers_only_to_its_own_names(app_url, host, status):
    connection = HTTPConnection(app_url.removeprefix("http://"), timeout=60)
    headers = {
        "Host": host, "Origin": f"http://{host}", "Connection": "Upgrade", "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }  # fmt: skip
    with closing(connection):
        connection.request("GET", "/_stcore/stream", headers=headers)
        assert connection.getresponse().status == status
