"""Taking files into the workspace."""

import streamlit as st

from msa_core import library
from msa_core.data import NamedBytes
from msa_core.embeddings.reading import DEFAULT_LIMIT, read_vectors
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import literal
from msa_core.ui.common.pickers import language_choice
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace import CATEGORIES

_EXPORT, _POSTS, _VECTORS = "Something exported from MSA", "A file of posts", "Word vectors"


def import_section() -> None:
    """Draw an uploader for each type of file."""
    sort = st.radio("What to import", [_EXPORT, _POSTS, _VECTORS], key="import-sort", horizontal=True)
    {_EXPORT: _export, _POSTS: _posts, _VECTORS: _vectors}[sort]()


def _export() -> None:
    file = st.file_uploader("A model, data set, space or vectors (.safetensors)", key="import-export")
    name = _name()
    if _clicked(file is not None) and file is not None:
        _done(*library.import_upload(file.name, file.getvalue(), name, remote=is_exposed()))


def _posts() -> None:
    table = posts_uploader("import-posts", need_labels=st.toggle("They are labelled", key="import-labelled"))
    name = _name()
    if _clicked(table is not None) and table is not None:
        _done("datasets", library.store_posts(table, name))


def _vectors() -> None:
    file = st.file_uploader("GloVe, word2vec or fastText vectors, as text or binary", key="import-vectors")
    left, right = st.columns(2)
    with left:
        lang = language_choice("import-lang")
    limit = right.number_input(
        "Keep at most this many words", 1, DEFAULT_LIMIT, DEFAULT_LIMIT, 50_000, key="import-limit"
    )
    name = _name()
    if _clicked(file is not None) and file is not None:
        with st.spinner("Reading the vectors"):
            vectors = read_vectors(NamedBytes(file.name, file.getvalue()), lang, limit)
            _done("vectors", library.store_vectors(vectors, file.name, name))
        for note in vectors.meta.get("notes", ()):
            st.warning(literal(note))


def _name() -> str | None:
    return st.text_input("Store it as", key="import-name", placeholder="The file's name").strip() or None


def _clicked(ready: bool) -> bool:
    return st.button("Import", "import-start", type="primary", disabled=not ready)


def _done(category: str, name: str) -> None:
    st.success(literal(f"Stored the {CATEGORIES[category].noun} {name}."))
