"""Training word vectors on raw posts."""

from functools import partial

import streamlit as st

from msa_core.embeddings.building import EMBED_TASK, corpus_language, language_warning, posts_in
from msa_core.embeddings.skipgram import MAX_DIMENSIONS
from msa_core.jobs.names import unused_path
from msa_core.languages import language_name
from msa_core.training.plan import POSTS_FILE, hand_over
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import choose_language, choose_name
from msa_core.ui.common.posts_choice import choose_posts
from msa_core.ui.train.progress import start_job
from msa_core.ui.train.state import TrainState

_SETTINGS = {
    "dimensions": ("Dimensions", 2, MAX_DIMENSIONS),
    "epochs": ("Passes over the posts", 1, 100),
    "min_count": ("Least count of a word", 1, 1000),
    "seed": ("Seed", 0, 2**31),
}


def vectors_section(state: TrainState) -> None:
    """Ask for posts and their language, with a button that trains the vectors."""
    st.caption(
        "fastText vectors for one language, learned from raw posts with no labels. Give 100,000 posts or "
        "more, then map the vectors into a shared space on the Align page."
    )
    form = state.vectors
    posts = choose_posts(form.posts, need_labels=False)
    left, right = st.columns(2)
    lang = None
    with right, errors_shown():
        lang = choose_language(form, "lang", empty="Detect") or (
            None if posts is None else corpus_language(posts)
        )
    if posts is not None and lang:
        posts = posts_in(posts, lang, form.posts.title)
        st.caption(f"{len(posts):,} posts will train {literal(language_name(lang))} vectors.")
        if warning := language_warning(posts, lang):
            st.warning(literal(warning))
    with left:
        name, free = choose_name(
            form, "name", "Name", "vectors", f"my-vectors-{lang}" if lang else "my-vectors"
        )
    with st.expander("Expert settings"), st.container(horizontal=True):
        for field, (label, low, high) in _SETTINGS.items():
            st.number_input(label, low, high, **form.bind(field))
    ready = posts is not None and lang is not None
    if (
        st.button("Train vectors", f"vectors-start-{free}", type="primary", disabled=not ready)
        and posts is not None
    ):
        name = unused_path("vectors", name).stem
        settings = {field: getattr(form, field) for field in _SETTINGS}
        arguments = {"corpus": POSTS_FILE, "lang": lang, "name": name, "settings": settings}
        start_job(state, EMBED_TASK, arguments, f"Training the vectors {name}", partial(hand_over, posts))
