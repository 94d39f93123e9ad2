import io
import shutil

import pandas as pd
import streamlit as st

from msa_core.inference.pasted import EXAMPLES, split_posts
from msa_core.paths import ASSETS
from msa_core.ui.classify.state import ClassifyState
from tests.pages.acting import visit, words

FAST = {"model": "starter", "emotions": "false"}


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
    app = open_page("classify")
    assert len(cards(app)) == len(split_posts(next(iter(EXAMPLES.values()))))
    assert app.selectbox(key="classify.model").value == "compact" and "**Emotions:**" in words(app)


def test_a_users_own_compact_is_not_taken_for_the_shipped_one(open_page, home):
    (home / "models").mkdir(parents=True)
    shutil.copy(ASSETS / "models" / "starter.safetensors", home / "models" / "compact.safetensors")
    box = open_page("classify").selectbox(key="classify.model")
    assert box.value == "compact (shipped)" and "compact" in box.options
    assert "come from compact" in words(box.set_value("compact").run())


def test_targets_are_marked_counted_and_downloaded(open_page, monkeypatch):
    downloads = []
    monkeypatch.setattr(st, "download_button", lambda label, data, *_, **__: downloads.append(data))
    app = open_page("classify", compare="true")
    app.text_area(key="classify.targets").set_value("<b>Tea</b> = tea, お茶\ncake, absent")
    classify(app, "The tea was lovely but the cake was awful\nこのお茶は最悪だ\nNothing named here")
    assert [card.count('class="msa-target ') for card in cards(app)] == [2, 1, 0]
    assert "toward &lt;b&gt;Tea" in cards(app)[1]
    table = app.dataframe[0].value
    assert (table["target"].tolist(), table["posts"].tolist()) == (
        ["<b>Tea</b>", "cake", "absent"],
        [2, 1, 0],
    )
    file = pd.read_csv(io.BytesIO(downloads[-2]()))
    assert file["msa_toward_cake"].notna().tolist() == [True, False, False]
    assert {"msa_emotion", "msa_p_anger", "msa_sentiment_2"} <= set(file)
    assert visit(app, "library", "classify").dataframe[0].value.equals(table)


def test_totals_leave_unscored_posts_out(open_page):
    app = classify(
        open_page("classify", **FAST), "I love it\n最悪だ\n太棒了\nhttps://example.org\nОчень плохо"
    )
    assert totals(app) == {
        "Negative": "33%", "Neutral": "0%", "Positive": "67%",
        "Not scored": "2", "Net sentiment": "+33",
    }  # fmt: skip
    assert ">love</mark>" in cards(app)[0]
    assert "Unsupported language: Russian" in cards(app)[4]


def test_a_post_that_is_set_back_to_detect_follows_the_language_of_all_posts():
    state = ClassifyState()
    state.set_language("東京", "zh")
    state.set_language("東京", "")
    state.lang = "ja"
    assert state.language("東京") == "ja"
    state.set_language("東京", "")
    assert state.language("東京") == ""


def test_the_options_stay_open_when_the_last_is_set_back(open_page):
    app = classify(open_page("classify", **FAST), "I love it\n最悪だ")
    assert totals(app)["Net sentiment"] == "0"
    assert app.toggle(key="classify.emotions").set_value(True).run().expander[0].proto.expanded


def test_markup_stays_text(open_page):
    card = cards(classify(open_page("classify", **FAST), "<img src=x> **great** <script>1</script>"))[0]
    assert "<img" not in card
    assert "<script" not in card
    assert "&lt;" in card


def test_a_thousand_posts_come_a_page_at_a_time(open_page):
    app = classify(open_page("classify", **FAST), "\n".join(f"lovely day number {n}" for n in range(1000)))
    assert app.metric[2].delta == "1,000 posts"
    assert len(cards(app)) == 20
    app.number_input[0].set_value(50).run()
    assert "999" in cards(app)[-1]


def test_empty_lines_in_a_long_paste_do_not_join_its_posts(open_page):
    lines = [f"lovely day number {n}" + "\n" * (n % 30 == 7) for n in range(300)]
    app = classify(open_page("classify", **FAST), "\n".join(lines))
    assert app.metric[2].delta == "300 posts"
    readings = app.segmented_control(key="classify.separator")
    assert readings.options[0] == "300 posts: one a line"
    assert readings.set_value("blank").run().metric[2].delta == "11 posts"
    assert classify(app, "good\nnice\n\nlovely").metric[2].delta == "3 posts"


def test_a_second_model_is_in_the_totals_and_leaves_the_main_one(open_page, home):
    (home / "models").mkdir(parents=True)
    shutil.copy(ASSETS / "models" / "starter.safetensors", home / "models" / "mine.safetensors")
    app = open_page("classify", **FAST)
    main = app.selectbox(key="classify.model").value
    app.toggle(key="classify.compare").set_value(True).run()
    app.selectbox(key="classify.second_model").set_value("mine").run()
    assert len(app.metric) == 10
    assert app.selectbox(key="classify.model").value == main

    (home / "models" / "mine.safetensors").unlink()
    assert "no longer in the Library" in app.run().error[0].value
    assert len(app.metric) == 5
