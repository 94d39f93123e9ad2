import pytest

from msa_core.errors import MsaError
from msa_core.inference.pasted import EXAMPLES, split_posts


def classify(app, text):
    app.text_area(key="pasted").set_value(text)
    next(button for button in app.button if button.label == "Classify").click().run()
    assert not app.exception
    return app


def cards(app):
    return [card for each in app.get("html") for card in each.proto.body.split('class="msa-card"')[1:]]


def totals(app):
    return {metric.label: metric.value for metric in app.metric}


def test_it_opens_on_a_scored_example(open_page):
    assert len(cards(open_page("classify"))) == len(split_posts(next(iter(EXAMPLES.values()))))


def test_totals_leave_unscored_posts_out(open_page):
    app = classify(open_page("classify"), "I love it\n最悪だ\n太棒了\nhttps://example.org\nОчень плохо")
    assert totals(app) == {
        "Negative": "1 · 33%", "Neutral": "0 · 0%", "Positive": "2 · 67%",
        "Not scored": "2", "Net sentiment": "+33",
    }  # fmt: skip
    assert ">love</mark>" in cards(app)[0]
    assert "Unsupported language: Russian" in cards(app)[4]


def test_a_language_can_be_overridden(open_page):
    app = classify(open_page("classify"), "Очень плохо 😡\ngood")
    assert '<option value="ru" selected>Russian' in cards(app)[0]
    batch = app.session_state["batch"]
    batch.set_language(f"{batch.serial - 1}-0", "en")
    assert totals(app.run())["Not scored"] == "1"
    batch.set_language(f"{batch.serial}-0", "en")
    assert totals(app.run())["Not scored"] == "0"


def test_markup_stays_text(open_page):
    card = cards(classify(open_page("classify"), "<img src=x> **great** <script>1</script>"))[0]
    assert "<img" not in card
    assert "<script" not in card
    assert "&lt;" in card


def test_a_thousand_posts_come_a_page_at_a_time(open_page):
    app = classify(open_page("classify"), "\n".join(f"lovely day number {n}" for n in range(1000)))
    assert totals(app)["Positive"].startswith("1,000")
    assert len(cards(app)) == 20
    app.number_input[0].set_value(50).run()
    assert "999" in cards(app)[-1]


def test_splitting():
    assert split_posts("a\r\nb\n") == ["a", "b"]
    assert split_posts("a\nb\n \n\nc") == ["a\nb", "c"]
    assert split_posts("a\nb\n\nc", "line") == ["a", "b", "c"]
    assert split_posts("a\n\nb", "none") == ["a\n\nb"]
    with pytest.raises(MsaError, match="Analyse"):
        split_posts("a\n" * 10_001)
