from datetime import date

import pytest

from msa_core.analysis.scored import Scoring
from msa_core.analysis.view import Settings
from msa_core.paths import APP_ROOT
from msa_core.projects.saving import save_analysis
from tests.analysis.made import analysis_of, outage

SECTIONS = ["Trend", "Two periods", "Topics and languages", "Drivers", "Posts", "Share", "Overview"]


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.replace("\\", "").startswith(label))


def choose(app, control, value):
    named(app.segmented_control, control).set_value(value).run()
    assert not app.exception and not app.error
    return app


def figure(app, name):
    return named(app.metric, name).value


def upload(app, text):
    choose(app, "Posts", "Your file").file_uploader[0].upload("mine.csv", text.encode(), "text/csv").run()
    assert not app.exception
    return app


def cards(app):
    return [each.proto.body for each in app.get("html") if 'class="msa-post"' in each.proto.body]


@pytest.fixture
def saved(open_page):
    """The outage, opened from the workspace, with the answers of a model that is gone."""
    posts = outage()
    analysis = analysis_of(posts["text"], topic=posts["topic"], time=posts["time"], reach=range(480))
    save_analysis("outage", analysis, Settings())
    return choose(open_page("analyse"), "Posts", "Saved")


def test_it_opens_on_the_sample_and_every_section_draws(open_page):
    app = open_page("analyse")
    assert figure(app, "Posts") == "308"
    for section in SECTIONS:
        choose(app, "Section", section)
        assert app.get("plotly_chart") or cards(app) or len(app.download_button) == 4


def test_controls_keep_the_upload_and_never_score_it_again(open_page, monkeypatch):
    app = upload(
        open_page("analyse"), "text,brand\nI love it,a\nI hate it,b\nI hate it,b\nhttps://t.co/1,b\n"
    )
    monkeypatch.setattr(Scoring, "run", lambda *_: pytest.fail("scored again"))
    assert (figure(app, "Posts"), figure(app, "Neutral")) == ("4", "0%")
    named(app.toggle, "Count retweets").set_value(True).run()
    named(app.multiselect, "Topic").set_value(["b"]).run()
    assert figure(app, "Posts") == "2"
    assert figure(choose(app, "Posts", "Sample"), "Posts") == "308"
    choose(app, "Posts", "Your file")
    for page in ("review", "analyse"):
        app.switch_page(str(APP_ROOT / "pages" / f"{page}.py")).run()
    assert not app.exception and figure(app, "Posts") == "2"


@pytest.mark.parametrize("text", ["text\nhttps://t.co/1\n", "text\n<b>great</b> **day**\n"])
def test_a_bare_file_of_one_post_draws_every_section(open_page, text):
    app = upload(open_page("analyse"), text)
    for section in SECTIONS:
        choose(app, "Section", section)
    (card,) = cards(choose(app, "Section", "Posts"))
    assert "<b>" not in card


def test_a_finding_opens_its_posts_and_phrases(saved):
    named(saved.button, "Acme had the worst day").click().run()
    assert named(saved.pills, "Said more than at other times").options[0] == "**lost my bag** 100%"
    assert len(cards(saved)) == 10 and all("lost my bag" in card for card in cards(saved))


def test_search_and_dates_act_on_the_metrics(saved):
    named(saved.text_input, "Search").set_value("bad -lost").run()
    assert (figure(saved, "Posts"), figure(saved, "Net")) == ("110", "−100")
    named(saved.date_input, "Dates").set_value((date(2026, 3, 5), date(2026, 3, 6))).run()
    assert figure(saved, "Posts") == "30"
    named(saved.text_input, "Search").set_value("nowhere").run()
    assert figure(saved, "Net") == "–" and "No scored post" in saved.info[0].value


def test_settings_periods_and_keywords_come_back_with_a_saved_analysis(saved, open_page):
    named(saved.radio, "Weight").set_value("reach").run()
    choose(saved, "Section", "Topics and languages").text_area[0].set_value("bag\ngood").run()
    named(choose(saved, "Section", "Two periods").date_input, "First").set_value(
        (date(2026, 3, 2), date(2026, 3, 7))
    ).run()
    assert "overlap" in saved.info[0].value
    named(saved.date_input, "First").set_value((date(2026, 3, 3), date(2026, 3, 3))).run()
    table = saved.dataframe[0].value
    assert table["Posts of"].tolist() == ["All", "bag", "good"] and table["Posts, first"][0] == 80
    named(choose(saved, "Section", "Share").button, "Save").click().run()
    again = choose(choose(open_page("analyse"), "Posts", "Saved"), "Section", "Two periods")
    assert again.dataframe[0].value.equals(table)


def test_a_keywords_equivalent_joins_its_topic(open_page):
    app = choose(open_page("analyse"), "Section", "Topics and languages")
    app.text_area[0].set_value("battery").run()
    assert app.dataframe[0].value["Language"].tolist() == ["English"]
    named(app.button, "電池").click().run()
    assert (
        app.text_area[0].value == "battery, 電池"
        and "Japanese" in app.dataframe[0].value["Language"].tolist()
    )
