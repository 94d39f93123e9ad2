"""The Align page's choice of vectors and dictionaries."""

import hashlib
from collections.abc import Callable

import streamlit as st

from msa_core.alignment.aligner import Aligner
from msa_core.alignment.dictionaries import read_dictionary
from msa_core.alignment.induced import BUILT_IN, INDUCE_TASK, INDUCED, dictionary_from, induced_file
from msa_core.alignment.packaged import PACKAGED, Pair
from msa_core.embeddings.building import vectors_from
from msa_core.embeddings.encoded import ENCODER_MEGABYTES
from msa_core.embeddings.vectors import Vectors
from msa_core.languages import language_name
from msa_core.ui.align.state import AlignState, PairsChoice
from msa_core.ui.common.job_view import offer_job
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.upload import upload_file
from msa_core.workspace import Workspace

PAIRS_HELP = "A MUSE file or a two-column CSV, in either column order."
_FILE = "file"


def stored_vectors() -> dict[str, str]:
    """Return the language of each set of vectors that can be opened, by name."""
    return {each.name: each.meta["lang"] for each in Workspace().entries("vectors") if each.problem is None}


def cached_vectors(name: str) -> Vectors:
    """Load stored vectors, once for each version of their file."""
    return _opened(*_version(name))


def chosen_aligner(state: AlignState, source_name: str) -> Aligner | None:
    """Ask for one language's dictionary, and return its aligner; None while the pairs are missing."""
    target_name = state.target
    target, source = cached_vectors(target_name), cached_vectors(source_name)
    lang, name = source.lang, language_name(source.lang)
    choices = {_FILE: "My file", INDUCED: "Found by the encoder"}
    if lang in PACKAGED and target.lang == "en":
        choices = {BUILT_IN: PACKAGED[lang].title, **choices}
    languages = f"{lang}-{target.lang}"
    pairs = state.dictionaries.setdefault(languages, PairsChoice(f"pairs-{languages}"))
    choice = st.radio(
        f"{name} word pairs",
        list(choices),
        format_func=choices.__getitem__,
        horizontal=True,
        **pairs.bind("origin", choices),
    )
    versions = _version(target_name), _version(source_name)
    with errors_shown():
        if choice == _FILE:
            file = upload_file(pairs, "file", f"{name} dictionary", help=PAIRS_HELP)
            if file is None:
                return None
            return _aligner(
                *versions,
                hashlib.sha256(file.data).hexdigest(),
                lambda: read_dictionary(file, lang, target.lang),
            )
        if choice == INDUCED and not induced_file(target, source).is_file():
            st.caption(
                f"A few minutes on a CPU. The encoder ({ENCODER_MEGABYTES} MB) downloads on first use."
            )
            arguments = {"target": target_name, "source": source_name}
            offer_job("Find word pairs", INDUCE_TASK, arguments, f"Word pairs for {source_name}")
            return None
        if choice == BUILT_IN:
            st.caption(literal(PACKAGED[lang].credit))
        return _aligner(*versions, choice, lambda: dictionary_from(choice, target, source))
    return None


def _version(name: str) -> tuple[str, int]:
    path = Workspace().find("vectors", name)
    return str(path), path.stat().st_mtime_ns


@st.cache_resource(max_entries=6, show_spinner="Opening the vectors")
def _opened(path: str, version: int) -> Vectors:
    return vectors_from(path)


@st.cache_resource(max_entries=6, show_spinner="Reading the dictionary")
def _aligner(
    target: tuple[str, int], source: tuple[str, int], dictionary: str, _pairs: Callable[[], list[Pair]]
) -> Aligner:
    return Aligner(_opened(*target), _opened(*source), _pairs())
