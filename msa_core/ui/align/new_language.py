"""Teaching a model another language from its vectors and word pairs."""

import streamlit as st

from msa_core.alignment.dictionaries import read_dictionary
from msa_core.errors import MsaError
from msa_core.jobs.names import free_name, unused_path
from msa_core.languages import language_name
from msa_core.training.new_language import MAX_WORDS, add_language
from msa_core.ui.align.inputs import PAIRS_HELP
from msa_core.ui.align.own_vectors import choose_vectors, chosen_vectors
from msa_core.ui.align.state import AlignState
from msa_core.ui.common.messages import rerun_saying, show_said
from msa_core.ui.common.pickers import cached_model, choose_item
from msa_core.ui.common.upload import upload_file


def new_language_section(state: AlignState) -> None:
    """Draw the form that saves a copy of a model that also reads the new language."""
    st.write(
        "Teach a model another language from its word vectors and a list of word pairs. No labels are needed."
    )
    show_said("new-language")
    form = state.new_language
    left, right = st.columns(2, gap="large")
    with left:
        choose_vectors(form.vectors, offer_stored=True)
    with right:
        base = choose_item(form, "base", "models", "Model to extend", kinds=["cnn"])
        pairs = upload_file(form, "pairs", "About 1,000 word pairs with English", help=PAIRS_HELP)
        st.text_input("Name of the new model", placeholder="Such as starter-nl", **form.bind("name"))
    if not st.button("Add the language", type="primary"):
        return
    if pairs is None:
        raise MsaError("The list of word pairs is missing.", "Choose a file first.")
    with st.spinner("Mapping the words"):
        vectors = chosen_vectors(form.vectors, MAX_WORDS)
        path = unused_path("models", form.name.strip() or free_name("models", f"{base}-{vectors.lang}"))
        add_language(cached_model(base), vectors, read_dictionary(pairs, vectors.lang)).save(path)
        state.reset("new_language")
    rerun_saying(
        "new-language",
        f"Saved {path.stem}, which also reads {language_name(vectors.lang)}. Choose it on Classify or "
        "Analyse. It has seen no labelled post in that language, so check a sample.",
    )
