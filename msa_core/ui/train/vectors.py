"""Training word vectors on raw posts."""

from functools import partial

import streamlit as st

from msa_core.embeddings.building import EMBED_TASK
from msa_core.embeddings.skipgram import MAX_DIMENSIONS, VectorSettings
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.training.plan import POSTS_FILE, hand_over
from msa_core.ui.common.pickers import language_choice
from msa_core.ui.train.choices import name_choice
from msa_core.ui.train.posts import choose_posts
from msa_core.ui.train.progress import start_job
from msa_core.workspace import Workspace

_SETTINGS = {
    "dimensions": ("Dimensions", 2, MAX_DIMENSIONS),
    "epochs": ("Passes over the posts", 1, 100),
    "min_count": ("Least count of a word", 1, 1000),
    "seed": ("Seed", 0, 2**31),
}


def vectors_section() -> None:
    """Ask for posts and their language, with a button that trains the vectors."""
    st.caption(
        "fastText vectors for one language, learned from raw posts with no labels. Give 100,000 posts or "
        "more, then map the vectors into a shared space on the Align page."
    )
    posts = choose_posts("vectors", need_labels=False)
    left, right = st.columns(2)
    with right:
        lang = language_choice("vectors-lang")
    with left:
        name = name_choice("vectors", "vectors", f"my-vectors-{lang}")
    with st.expander("Expert settings"), st.container(horizontal=True):
        settings = {
            field: st.number_input(label, low, high, getattr(VectorSettings, field), key=f"vectors-{field}")
            for field, (label, low, high) in _SETTINGS.items()
        }
    if (
        st.button("Train vectors", "vectors-start", type="primary", disabled=posts is None)
        and posts is not None
    ):
        name = Workspace().path_for("vectors", name).stem
        own = posts[posts["lang"].isna() | (posts["lang"] == lang)]
        if own.empty:
            raise MsaError(f"None of the posts is marked as {language_name(lang)}.", "Choose their language.")
        arguments = {"corpus": POSTS_FILE, "lang": lang, "name": name, "settings": settings}
        start_job(EMBED_TASK, arguments, f"Training the vectors {name}", partial(hand_over, own))
