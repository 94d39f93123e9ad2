"""Building an encoder space for the words of stored vectors, a word list or some posts."""

from functools import partial

import streamlit as st

from msa_core import jobs
from msa_core.alignment.encoder_spaces import (
    DEFAULT_WORDS,
    ENCODE_TASK,
    MAX_WORDS,
    hand_over,
    vocabularies_of,
)
from msa_core.embeddings.building import checked_language
from msa_core.embeddings.encoded import ENCODER_MEGABYTES
from msa_core.errors import MsaError
from msa_core.jobs.names import unused_path
from msa_core.ui.align.inputs import cached_vectors, stored_vectors
from msa_core.ui.align.own_vectors import LANGUAGE_HINT
from msa_core.ui.common.job_view import job_panel
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace import Workspace

_JOB = "encoder-space-job"


def encoder_space_form() -> None:
    """Draw the form that starts the job, and then its progress."""
    st.caption(
        "A multilingual encoder reads each word alone, so no dictionary is needed. It takes a few minutes "
        f"on a CPU, and the encoder ({ENCODER_MEGABYTES} MB) downloads on first use."
    )
    left, right = st.columns(2)
    with left:
        table = posts_uploader("encoder-words")
        hint = "A list with one word a line works too. Single words are hard to tell, so give their language."
        written = st.text_input("Language of the file, if it has one", placeholder=LANGUAGE_HINT, help=hint)
    with right:
        stored = st.multiselect("Add the words of these vectors", list(stored_vectors()))
        limit = st.number_input("Most words from each", 10, MAX_WORDS, DEFAULT_WORDS, 1000)
        free = Workspace().free_name("spaces", "my-encoder")
        name = st.text_input("Name of the new space", placeholder=free) or free
    if st.button("Build the space", type="primary"):
        with errors_shown(), st.spinner("Gathering the words"):
            name, words = unused_path("spaces", name).stem, {}
            if table is not None:
                given = checked_language(written) if written.strip() else None
                langs = [lang if isinstance(lang, str) else given for lang in table.posts["lang"]]
                words = vocabularies_of(list(table.posts["text"].fillna("")), langs, limit)
            for vectors in map(cached_vectors, stored):
                words[vectors.lang] = vectors.top(limit).as_tokens().words + words.get(vectors.lang, [])
            if not words:
                raise MsaError(
                    "There is no word to encode.", "Choose some vectors, or a file of words or posts."
                )
            job = jobs.submit(ENCODE_TASK, {"name": name}, f"Encoder space {name}", partial(hand_over, words))
            st.session_state[_JOB] = job.id
    shown = job_panel(st.session_state[_JOB], curves=False) if _JOB in st.session_state else None
    if shown and shown.status == "done":
        st.success(literal(f"Saved {shown.arguments['name']}. Choose it under Space, above."))
