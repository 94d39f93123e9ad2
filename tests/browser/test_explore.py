import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_the_map_is_searched_lassoed_and_exported(page):
    page.goto("/explore")
    expect(page.get_by_text("UMAP of 3,0")).to_be_visible()
    page.get_by_role("textbox", name="Find a word").fill("コーヒー")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Nearest to コーヒー")).to_be_visible()
    expect(page.locator(".annotation-text", has_text="coffee").last).to_be_visible()

    box = page.locator(".nsewdrag").last.bounding_box()
    corners = [(0.2, 0.2), (0.8, 0.22), (0.8, 0.8), (0.2, 0.8)]
    for step, (across, down) in enumerate(corners):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if step == 0:
            page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("heading", name="in the region")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("button", name="Points (CSV)").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert lines[0] == "text,lang,before_x,before_y,tm_x,tm_y,ot_x,ot_y"
    assert any(line.startswith("コーヒー,ja,") for line in lines)
    with page.expect_download() as download:
        page.get_by_role("button", name="Figure (HTML)").click()
    assert "scattergl" in download.value.path().read_text("utf-8")
