"""The upload widget that Analyse, Train, Explore and the Library share."""

from datetime import date, time

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from msa_core.data.writing import table_bytes


def script(need_labels):
    import streamlit as st

    from msa_core.ui.common.posts_choice import PostsChoice
    from msa_core.ui.common.state import state_of
    from msa_core.ui.common.upload import upload_posts

    if not st.checkbox("Another page"):
        st.session_state["table"] = upload_posts(state_of(PostsChoice), "upload", need_labels)


def uploaded(content, name="posts.csv", need_labels=False):
    app = AppTest.from_function(script, args=(need_labels,), default_timeout=120).run()
    assert app.session_state["table"] is None
    data = content.encode() if isinstance(content, str) else content
    app.file_uploader[0].set_value((name, data, "application/octet-stream")).run()
    assert not app.exception
    return app


def choose(app, label, value):
    next(box for box in app.selectbox if box.label == label).set_value(value).run()
    assert not app.exception


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def column(app, name):
    return [None if pd.isna(cell) else cell for cell in app.session_state["table"].posts[name]]


def test_an_upload_survives_reruns_and_other_pages_as_the_same_object():
    app = uploaded("text\n雨がやんだ\n")
    table = app.session_state["table"]
    assert column(app, "text") == ["雨がやんだ"]
    assert app.run().session_state["table"] is table
    app.checkbox[0].check().run().checkbox[0].uncheck().run()
    assert app.session_state["table"] is table
    press(app, "Remove file")
    assert app.session_state["table"] is None


def test_the_preview_shows_long_ids_whole_and_columns_can_be_changed():
    app = uploaded("id,Tweet,summary,brand,shop\n1800000000000000321,Lovely tea,Tea,Acme,Leeds\n")
    assert app.dataframe[0].value["Id"].tolist() == ["1800000000000000321"]
    taken = {box.label: box.value for box in app.selectbox}
    assert (taken["Text"], taken["Topic"], taken["Author"]) == ("Tweet", "brand", "")
    choose(app, "Topic", "shop")
    choose(app, "Text", "summary")
    assert (column(app, "topic"), column(app, "text")) == (["Leeds"], ["Tea"])
    choose(app, "Topic", "")
    assert "topic" not in app.session_state["table"].posts


def test_the_text_column_and_then_the_date_order_are_asked_about():
    app = uploaded("date,review,comment\n03/04/2025,Slow to arrive,Thanks for telling us\n")
    assert app.session_state["table"] is None
    choose(app, "Which column holds the posts?", "review")
    assert app.session_state["table"] is None
    assert "3 April 2025 or 4 March 2025" in app.warning[0].value
    choose(app, "How are the dates written?", "mdy")
    assert column(app, "time") == [pd.Timestamp("2025-03-04")]


def test_a_damaged_file_gets_a_message():
    app = uploaded(b"PK\x03\x04 cut short", "posts.xlsx")
    assert app.session_state["table"] is None
    assert "damaged" in app.error[0].value


def test_labels_in_words_are_mapped_and_wait_for_confirmation():
    app = uploaded("text,label\nfine day,pos\n遅い,ネガティブ\n还行,中性\n", need_labels=True)
    assert app.session_state["table"] is None
    press(app, "Confirm labels")
    assert column(app, "label") == ["positive", "negative", "neutral"]


def test_numbers_are_asked_about_and_never_guessed():
    app = uploaded("text,label\nfine day,0\nlate again,1\nit opens at ten,2\n", need_labels=True)
    press(app, "Confirm labels")
    assert app.session_state["table"] is None
    for value, meaning in (("0", "positive"), ("1", "negative"), ("2", "neutral")):
        next(box for box in app.selectbox if box.label == value).set_value(meaning)
    press(app, "Confirm labels")
    assert column(app, "label") == ["positive", "negative", "neutral"]
    assert column(app, "rating") == [None] * 3


def test_a_meaning_is_remembered_and_a_changed_one_waits_for_confirmation():
    app = uploaded("text,label\nfine day,A\nlate again,B\n", need_labels=True)
    choose(app, "A", "positive")
    app.checkbox[0].check().run().checkbox[0].uncheck().run()
    choose(app, "B", "negative")
    press(app, "Confirm labels")
    assert column(app, "label") == ["positive", "negative"]
    choose(app, "B", "neutral")
    assert app.session_state["table"] is None
    press(app, "Confirm labels")
    assert column(app, "label") == ["positive", "neutral"]


def test_labels_that_are_read_anew_are_confirmed_anew():
    app = uploaded("text,label\nfine day,pos\nlate again,neg\n", need_labels=True)
    choose(app, "pos", "neutral")
    press(app, "Confirm labels")
    choose(app, "Encoding", "cp1252")
    assert app.session_state["table"] is None


def test_plain_labels_need_no_confirmation():
    app = uploaded("text,Sentiment\nfine day,Positive\nlate again,negative\n", need_labels=True)
    assert column(app, "label") == ["positive", "negative"]


def test_a_label_column_with_an_odd_name_can_be_chosen():
    app = uploaded("text,verdict\nfine day,positive\n", need_labels=True)
    assert app.session_state["table"] is None
    choose(app, "Label", "verdict")
    assert app.expander[0].proto.expanded
    assert column(app, "label") == ["positive"]


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "jsonl"])
def test_other_formats_upload(kind):
    app = uploaded(table_bytes(pd.DataFrame({"id": ["007"], "text": ["NA"]}), kind), f"posts.{kind}")
    assert (column(app, "id"), column(app, "text")) == (["007"], ["NA"])


def test_relative_times_ask_for_the_day_of_the_export():
    app = uploaded("text,time\nLovely tea,2 days ago\n")
    assert app.session_state["table"] is None and "--" not in app.warning[0].value.replace("\\", "")
    app.date_input[0].set_value("2026-03-10").run()
    assert [time.date().isoformat() for time in column(app, "time")] == ["2026-03-08"]


def test_the_exports_day_can_be_changed_and_given_a_time():
    app = uploaded("text,time\n不错,今天 08:12\n很差,5分钟前\n")
    app.date_input[0].set_value(date(2025, 3, 10)).run()
    app.date_input[0].set_value(date(2025, 3, 11)).run()
    app.time_input[0].set_value(time(14, 30)).run()
    assert [f"{each:%d %H:%M}" for each in column(app, "time")] == ["11 08:12", "11 14:25"]
