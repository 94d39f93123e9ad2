import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_three_languages_get_their_answers(page):
    page.goto("/?model=starter")
    expect(page.locator(".msa-post")).to_have_count(6)
    posts = ["What a fantastic show <b>tonight</b>", "この店の対応は最悪だった", "今天真的太开心了"]
    page.get_by_role("textbox", name="Posts").fill("\n".join(posts))
    page.get_by_role("button", name="Classify").click()

    expect(page.locator(".msa-post")).to_have_text(posts)
    expect(page.locator(".msa-verdict .msa-badge:first-child")).to_have_text(
        ["Positive", "Negative", "Positive"]
    )
    assert page.locator(".msa-post").evaluate_all("posts => posts.map(post => post.lang)") == [
        "en",
        "ja",
        "zh",
    ]
    expect(page.locator("mark.msa-negative", has_text="最悪")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert lines[2].startswith("この店の対応は最悪だった,ja,ok,negative,")

    for lang in ("zh", "ja"):
        page.get_by_role("combobox", name="Language of post 2").select_option(lang)
        expect(page.locator(".msa-post").nth(1)).to_have_attribute("lang", lang)

    menu = page.get_by_role("combobox", name="Language of post 3")
    menu.select_option("ja")
    expect(page.locator(".msa-post").nth(2)).to_have_attribute("lang", "ja")
    page.get_by_role("textbox", name="Posts").fill("\n".join([*posts, "One more"]))
    page.get_by_role("button", name="Classify").click()
    expect(page.locator(".msa-post")).to_have_count(4)
    expect(menu).to_have_value("ja")
    menu.select_option("")
    expect(page.locator(".msa-post").nth(2)).to_have_attribute("lang", "zh")
