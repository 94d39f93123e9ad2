from msa_core.paths import APP_ROOT
from msa_core.projects.corrections import stored_corrections
from tests.pages.test_analyse import cards, choose, figure, named, upload


def go(app, page):
    app.switch_page(str(APP_ROOT / "pages" / f"{page}.py")).run()
    assert not app.exception
    return app


def test_an_answer_is_stored_at_once_counts_in_the_dashboard_and_can_be_undone(open_page):
    app = upload(open_page("analyse"), "text\nI love it so much\n")
    assert figure(app, "Net") == "+100"
    named(go(app, "review").button, "Negative").click().run()
    assert stored_corrections() == {"I love it so much": "negative"} and not cards(app)
    assert figure(app, "Model was wrong") == "1" and named(app.button, "Adapt").disabled
    assert figure(go(app, "analyse"), "Net") == "−100"
    named(choose(go(app, "review"), "Posts", "Checked").button, "Neutral").click().run()
    named(app.button, "Undo").click().run()
    assert stored_corrections() == {"I love it so much": "negative"}
    named(app.button, "Undo").click().run()
    assert stored_corrections() == {}


def test_it_opens_on_the_sample_and_a_skipped_post_comes_back(open_page):
    app = open_page("review")
    before = cards(app)
    named(app.button, "Skip").click().run()
    assert cards(app)[:5] == before[1:]
    named(app.button, "Bring back").click().run()
    assert cards(app) == before


def test_a_wrong_label_is_listed(open_page):
    rows = "So wonderful! I love it,negative\nI hate this awful thing,negative\nIt is fine I guess,positive\n"
    app = go(upload(open_page("analyse"), f"text,label\n{rows}"), "review")
    assert "wonderful" in cards(choose(app, "Posts", "Likely label errors"))[0]
