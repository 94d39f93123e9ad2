"""Teaching a model another language from its vectors and word pairs."""

import streamlit as st

from msa_core.alignment.dictionaries import read_dictionary
from msa_core.data import NamedBytes
from msa_core.embeddings.building import checked_language
from msa_core.embeddings.reading import read_vectors
from msa_core.errors import MsaError
from msa_core.jobs.names import unused_path
from msa_core.languages import language_name
from msa_core.training.new_language import MAX_WORDS, add_language
from msa_core.ui.align.inputs import PAIRS_HELP, cached_vectors, stored_vectors
from msa_core.ui.align.own_vectors import LANGUAGE_HINT, VECTORS_HELP, file_or_path, needed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import cached_model, prefer_model
from msa_core.workspace import Workspace


def new_language_form() -> None:
    """Save a copy of a model that also reads the new language."""
    models = [each.name for each in Workspace().entries("models") if each.meta.get("kind") == "cnn"]
    with st.form("new-language"):
        left, right = st.columns(2)
        with left:
            written = st.text_input("New language", placeholder=LANGUAGE_HINT)
            file = file_or_path("Its word vectors", "new-vectors", VECTORS_HELP)
            stored = st.selectbox("Or vectors already here", list(stored_vectors()), None)
        with right:
            base = st.selectbox("Model to extend", models)
            pairs = st.file_uploader("About 1,000 word pairs with English", key="new-pairs", help=PAIRS_HELP)
            name = st.text_input("Name of the new model", placeholder="Such as starter-nl")
        submitted = st.form_submit_button("Add the language", type="primary")
    if not submitted:
        return
    with errors_shown(), st.spinner("Mapping the words"):
        if base is None:
            raise MsaError("There is no cnn model to extend.", "Train one on the Train page.")
        dictionary = needed(NamedBytes(pairs.name, pairs.getvalue()) if pairs else None, "list of word pairs")
        if stored and file is None:
            vectors = cached_vectors(stored)
            if written and checked_language(written) != vectors.lang:
                raise MsaError(f"'{stored}' holds {language_name(vectors.lang)} vectors.", "Choose others.")
        else:
            vectors = read_vectors(needed(file, "vector file"), checked_language(written), MAX_WORDS)
        path = unused_path("models", name or Workspace().free_name("models", f"{base}-{vectors.lang}"))
        add_language(cached_model(base), vectors, read_dictionary(dictionary, vectors.lang)).save(path)
        prefer_model(path.stem)
        st.success(
            literal(
                f"Saved {path.stem}, which also reads {language_name(vectors.lang)}. Choose it on "
                "Classify or Analyse. It has seen no labelled post in that language, so check a sample."
            )
        )
