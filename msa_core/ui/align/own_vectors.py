"""Taking other tools' vector files into the workspace, and giving vectors out."""

from pathlib import Path

import streamlit as st

from msa_core.data import NamedBytes
from msa_core.embeddings.building import checked_language
from msa_core.embeddings.reading import DEFAULT_LIMIT, read_vectors
from msa_core.embeddings.store import load_vectors, save_vectors, vec_bytes
from msa_core.errors import MsaError
from msa_core.jobs.names import unused_path
from msa_core.ui.align.inputs import stored_vectors
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.workspace import Workspace

LANGUAGE_HINT = "A code or a name, such as nl or Dutch"
VECTORS_HELP = "fastText .vec or .bin, word2vec text or binary, or GloVe; gzipped or not."


def file_or_path(label: str, key: str, why: str) -> NamedBytes | Path | None:
    """Ask for an upload or, where only this machine can reach the app, a typed path."""
    upload = st.file_uploader(label, key=key, help=why)
    typed = ""
    if not is_exposed():
        typed = st.text_input("Or its path on this machine", key=f"{key}-path", help="Best for large files.")
    if upload is not None:
        return NamedBytes(upload.name, upload.getvalue())
    return Path(typed.strip().strip("\"'")).expanduser() if typed.strip() else None


def needed(file: NamedBytes | Path | None, what: str) -> NamedBytes | Path:
    """Return the file, or raise if the user gave none."""
    if file is None:
        raise MsaError(f"The {what} is missing.", "Choose a file first.")
    return file


def import_form() -> None:
    """Read a vector file into the workspace."""
    with st.form("import-vectors"):
        st.markdown("**Import a vector file**")
        file = file_or_path("Vector file", "vector-file", VECTORS_HELP)
        lang = st.text_input("Language of the vectors", placeholder=LANGUAGE_HINT)
        name = st.text_input("Name for the vectors", placeholder="The file's name")
        limit = st.number_input("Most words to keep", 100, DEFAULT_LIMIT, DEFAULT_LIMIT, 10_000)
        submitted = st.form_submit_button("Import", type="primary")
    if submitted:
        with errors_shown(), st.spinner("Reading the vectors"):
            file, lang = needed(file, "vector file"), checked_language(lang)
            path = unused_path("vectors", name or Workspace().free_name("vectors", Path(file.name).stem))
            vectors = read_vectors(file, lang, limit)
            save_vectors(vectors, path)
            size = f"{len(vectors.words):,} words of {vectors.dimensions} dimensions"
            st.success(literal(f"Imported {path.stem}: {size}. Choose it under Compare maps."))
            for note in vectors.meta["notes"]:
                st.warning(literal(note))


def export_row() -> None:
    """Download any stored vectors as ``.vec``."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Export vectors", list(stored_vectors()), width=280)
        if name:
            st.download_button(
                "Download .vec",
                lambda: vec_bytes(load_vectors(name)),
                f"{name}.vec",
                icon=":material/download:",
                on_click="ignore",
            )
