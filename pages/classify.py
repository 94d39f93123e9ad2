"""Classify: what does this post say?"""

import streamlit as st

from msa_core.inference.pasted import EXAMPLES, SEPARATORS, separator_of, split_posts
from msa_core.languages import language_name
from msa_core.ui.classify.pasted import Batch, show_posts, show_totals
from msa_core.ui.common.pickers import model_picker

state = st.session_state


def use_example() -> None:
    state.pasted = state.classified = EXAMPLES[state.example]
    state.example = None


st.title("Classify")
state.setdefault("classified", next(iter(EXAMPLES.values())))
state.setdefault("pasted", state.classified)

left, right = st.columns([3, 1])
with left.form("posts", border=False):
    pasted = st.text_area("Posts", key="pasted", height=170, placeholder="Paste one post or a thousand.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.form_submit_button("Classify", type="primary"):
            state.classified = pasted
        st.caption("One post a line. If posts span lines, leave a blank line between them.")
left.pills("Try an example", list(EXAMPLES), key="example", on_change=use_example)

with right:
    models = [model_picker("classify-model")]
    with st.expander("Options"):
        separator = st.selectbox("A post ends at", list(SEPARATORS), format_func=SEPARATORS.__getitem__)
        lang = st.selectbox(
            "Language of all posts",
            ["", *models[0].languages],
            format_func=lambda code: language_name(code) if code else "Detect each",
        )
        if st.toggle("Set a second model beside it"):
            models.append(model_picker("classify-second-model"))

posts = split_posts(state.classified, separator)
batch: Batch = state.setdefault("batch", Batch([]))
if (batch.posts, batch.lang) != (posts, lang or None):
    batch = state.batch = Batch(posts, lang or None, batch.serial + 1)

if not posts:
    st.info("Paste some posts above, or try an example.")
else:
    show_totals(batch.results(models[0]))
    separated = separator == "auto" and separator_of(state.classified) == "blank"
    st.caption(
        ("Blank lines were taken to separate the posts; change that under Options. " if separated else "")
        + "Marked words decided the answer: blue pushes towards positive, orange towards negative."
    )
    show_posts(batch, models)
