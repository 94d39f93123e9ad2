"""Building an encoder space for the words of stored vectors, a word list or some posts."""

from functools import partial

import streamlit as st

from msa_core import jobs
from msa_core.alignment.encoder_spaces import (
    ENCODE_TASK,
    MAX_WORDS,
    hand_over,
    vocabularies_of,
)
from msa_core.data import PostTable
from msa_core.embeddings.encoded import ENCODER_MEGABYTES
from msa_core.errors import MsaError
from msa_core.jobs.names import unused_path
from msa_core.ui.align.inputs import cached_vectors, stored_vectors
from msa_core.ui.common.job_view import job_panel
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import choose_language, choose_name
from msa_core.ui.common.upload import upload_posts
from msa_core.ui.explore.state import EncoderSpaceState, ExploreState
from msa_core.workspace import Workspace


def encoder_space_form(state: ExploreState) -> None:
    """Draw the form that starts the job, and then its progress."""
    st.caption(
        "A multilingual encoder reads each word alone, so no dictionary is needed. It takes a few minutes "
        f"on a CPU, and the encoder ({ENCODER_MEGABYTES} MB) downloads on first use."
    )
    form = state.encoder
    left, right = st.columns(2)
    with left:
        table = upload_posts(form, "upload")
        lang = choose_language(form, "lang", "Language of the file", "Detect")
        st.caption(
            "A list with one word a line works too. Single words are hard to tell, so give their language."
        )
    with right:
        names = list(stored_vectors())
        st.multiselect("Add the words of these vectors", names, **form.bind("stored", names))
        st.number_input("Most words from each", 10, MAX_WORDS, step=1000, **form.bind("limit"))
        name, free = choose_name(form, "name", "Name of the new space", "spaces", "my-encoder")
    waiting = form.upload is not None and table is None
    if st.button("Build the space", f"encoder-start-{free}", type="primary", disabled=waiting):
        with errors_shown(), st.spinner("Gathering the words"):
            name, words = unused_path("spaces", name).stem, _words(form, table, lang)
            job = jobs.submit(ENCODE_TASK, {"name": name}, f"Encoder space {name}", partial(hand_over, words))
            form.job = job.id
            st.rerun()
    shown = job_panel(form.job, curves=False) if form.job else None
    if shown is None:
        form.job = ""
    elif shown.status == "done" and Workspace().has("spaces", made := shown.arguments["name"]):
        st.success(literal(f"Saved {made}."))
        st.button("Show it", on_click=setattr, args=(state, "space", made), disabled=state.space == made)


def _words(form: EncoderSpaceState, table: PostTable | None, given: str | None) -> dict[str, list[str]]:
    words = {}
    if table is not None:
        langs = [lang if isinstance(lang, str) else given for lang in table.posts["lang"]]
        words = vocabularies_of(list(table.posts["text"].fillna("")), langs, form.limit)
    for vectors in map(cached_vectors, form.stored):
        words[vectors.lang] = vectors.top(form.limit).as_tokens().words + words.get(vectors.lang, [])
    if not words:
        raise MsaError("There is no word to encode.", "Choose some vectors, or a file of words or posts.")
    return words
