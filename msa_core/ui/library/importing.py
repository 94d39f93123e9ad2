"""Taking a file into the workspace."""

from collections.abc import Iterable

import streamlit as st

from msa_core import library
from msa_core.data import NamedBytes
from msa_core.embeddings.reading import DEFAULT_LIMIT, read_vectors
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import rerun_saying
from msa_core.ui.common.pickers import choose_language
from msa_core.ui.common.upload import show_upload, upload_file
from msa_core.ui.common.upload_state import Upload
from msa_core.ui.library.state import ImportState, LibraryState
from msa_core.workspace import CATEGORIES

_KINDS = {"posts": "Posts", "vectors": "Word vectors"}


def import_section(state: LibraryState) -> None:
    """Ask for a file, then for whatever its kind needs, and store it."""
    form = state.importing
    file = upload_file(form, "file", "Posts, word vectors, or anything exported from MSA")
    if file is None:
        return
    if form.upload is None or form.upload.file is not file:
        form.reset("lang", "limit")
        form.upload, form.kind = Upload(file), library.file_kind(file)
        if form.kind == "posts":
            with st.spinner("Reading the file…"):
                form.upload.read()
        form.labelled = bool(form.upload.table and form.upload.table.meanings)
    if form.kind in _KINDS:
        st.radio("It holds", _KINDS, format_func=_KINDS.__getitem__, horizontal=True, **form.bind("kind"))
    if form.kind == "posts":
        st.toggle("They are labelled", **form.bind("labelled"))
        table = show_upload(form.upload, form.labelled)
        if _confirmed(form, table is not None) and table:
            _done(state, "datasets", library.store_posts(table, form.name.strip() or None))
    elif form.kind == "vectors":
        _vectors(state, file)
    elif _confirmed(form, True):
        _done(state, *library.import_upload(file.name, file.data, form.name.strip() or None, is_exposed()))


def _vectors(state: LibraryState, file: NamedBytes) -> None:
    form = state.importing
    left, right = st.columns(2)
    with left:
        lang = choose_language(form, "lang")
    label, most = "Keep at most this many words", f"{DEFAULT_LIMIT:,}"
    right.number_input(label, 1, DEFAULT_LIMIT, None, 50_000, placeholder=most, **form.bind("limit"))
    if _confirmed(form, lang is not None) and lang:
        with st.spinner("Reading the vectors"):
            vectors = read_vectors(file, lang, form.limit or DEFAULT_LIMIT)
            name = library.store_vectors(vectors, file.name, form.name.strip() or None)
            _done(state, "vectors", name, vectors.meta.get("notes", ()))


def _confirmed(form: ImportState, ready: bool) -> bool:
    st.text_input("Store it as", placeholder="The file's name", **form.bind("name"))
    return st.button("Import", "import-start", type="primary", disabled=not ready)


def _done(state: LibraryState, category: str, name: str, notes: Iterable[str] = ()) -> None:
    """Empty the form, so that no second click stores a copy, and show the new item."""
    state.reset("importing")
    state.show(category, name)
    rerun_saying("library", f"Stored the {CATEGORIES[category].noun} {name}.", notes)
