import shutil

from msa_core.inference.pasted import EXAMPLES, split_posts
from msa_core.paths import ASSETS


def classify(app, text):
    app.text_area(key="classify.text").set_value(text)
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
        "Negative": "33%", "Neutral": "0%", "Positive": "67%",
        "Not scored": "2", "Net sentiment": "+33",
    }  # fmt: skip
    assert ">love</mark>" in cards(app)[0]
    assert "Unsupported language: Russian" in cards(app)[4]


def test_markup_stays_text(open_page):
    card = cards(classify(open_page("classify"), "<img src=x> **great** <script>1</script>"))[0]
    assert "<img" not in card
    assert "<script" not in card
    assert "&lt;" in card


def test_a_thousand_posts_come_a_page_at_a_time(open_page):
    app = classify(open_page("classify"), "\n".join(f"lovely day number {n}" for n in range(1000)))
    assert app.metric[2].delta == "1,000 posts"
    assert len(cards(app)) == 20
    app.number_input[0].set_value(50).run()
    assert "999" in cards(app)[-1]


def test_empty_lines_in_a_long_paste_do_not_join_its_posts(open_page):
    lines = [f"lovely day number {n}" + "\n" * (n % 30 == 7) for n in range(300)]
    app = classify(open_page("classify"), "\n".join(lines))
    assert app.metric[2].delta == "300 posts"
    readings = app.segmented_control(key="classify.separator")
    assert readings.options[0] == "300 posts: one a line"
    assert readings.set_value("blank").run().metric[2].delta == "11 posts"
    assert classify(app, "good\nnice\n\nlovely").metric[2].delta == "3 posts"


def test_a_second_model_is_in_the_totals_and_leaves_the_main_one(open_page, home):
    (home / "models").mkdir(parents=True)
    shutil.copy(ASSETS / "models" / "starter.safetensors", home / "models" / "mine.safetensors")
    app = open_page("classify")
    main = app.selectbox(key="classify.model").value
    app.toggle(key="classify.compare").set_value(True).run()
    app.selectbox(key="classify.second_model").set_value("mine").run()
    assert len(app.metric) == 10
    assert app.selectbox(key="classify.model").value == main

    (home / "models" / "mine.safetensors").unlink()
    assert "no longer in the Library" in app.run().error[0].value
    assert len(app.metric) == 5
