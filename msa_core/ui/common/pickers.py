"""Choosing a model, a space or a language. Loaded models are shared between sessions; nothing else is."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from msa_core.embeddings.building import checked_language
from msa_core.errors import MsaError
from msa_core.jobs.names import free_name
from msa_core.languages import LANGUAGES, language_name
from msa_core.models.base import Model
from msa_core.models.loading import HUB_PREFIX, load_model
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.state import State
from msa_core.workspace import Workspace
from msa_core.workspace.server_paths import refuse_paths
from msa_core.workspace.store import CATEGORIES

_HINTS = {
    "starter": "starter (fastest, offline)",
    "compact": "compact (better, offline)",
    "accurate": "accurate (slower, downloads once)",
    HUB_PREFIX: "From the Hugging Face hub…",
}
_HUB_ADDRESS = "https://huggingface.co/"


def item_names(category: str, kinds: Collection[str] = ()) -> list[str]:
    """List a category's items that can be opened, shipped ones first. ``kinds`` narrows models."""
    usable = (entry for entry in Workspace().entries(category) if entry.problem is None)
    return [entry.name for entry in usable if not kinds or entry.meta.get("kind") in kinds]


def choose_item(
    state: State, name: str, category: str, label: str, kinds: Collection[str] = (), **options: Any
) -> str:
    """Ask for one of the workspace's items, into the field ``name``. An empty field takes the first."""
    names = item_names(category, kinds)
    if not (chosen := getattr(state, name) or next(iter(names), "")):
        raise MsaError(f"There is no {CATEGORIES[category].noun} yet.", "Import one in the Library.")
    setattr(state, name, chosen)
    st.selectbox(label, list(dict.fromkeys([*names, chosen])), **state.bind(name), **options)
    if chosen not in names:
        raise gone(category, chosen)
    return chosen


def gone(category: str, name: str) -> MsaError:
    """Return the error for a chosen item that has been deleted or damaged since."""
    noun = CATEGORIES[category].noun
    return MsaError(f"The {noun} '{name}' is no longer in the Library, or is damaged.", "Choose another.")


def choose_model_name(state: State, name: str, label: str = "Model") -> str | None:
    """Ask for a stored model or a hub classifier, into the field ``name``; None while none can be used."""
    names, chosen = item_names("models"), getattr(state, name)
    options = list(dict.fromkeys([*names, chosen, HUB_PREFIX]))
    st.selectbox(label, options, format_func=model_label, **state.bind(name))
    with errors_shown():
        if chosen == HUB_PREFIX:
            if typed := hub_classifier(key=f"{state.key(name)}-hub"):
                setattr(state, name, typed)
                st.rerun()
        elif chosen in names or chosen.startswith(HUB_PREFIX):
            return str(chosen)
        else:
            raise gone("models", chosen)
    return None


def model_label(name: str) -> str:
    """Return a model's name with its hint, which is for the shipped model only."""
    own = name in _HINTS and name != HUB_PREFIX and Workspace().shipped_name("models", name) != name
    return name if own else _HINTS.get(name, name)


def choose_model(state: State, name: str, label: str = "Model") -> Model | None:
    """Ask for a model, into the field ``name``, and load it. A missing one is never swapped for another.

    Return None, having said why, while the model is missing, or waits for a name or for a download.
    """
    if chosen := choose_model_name(state, name, label):
        with errors_shown():
            model = cached_model(chosen)
            repo = getattr(model, "repo", "")
            return model if not repo or downloaded(repo, state.key(name)) else None
    return None


def hub_classifier(**binding: Any) -> str:
    """Ask for a hub classifier, and return it as ``hf:OWNER/NAME``; empty until there is one."""
    typed = st.text_input("Classifier on the hub", placeholder="OWNER/NAME", **binding)
    repo = typed.strip().removeprefix(HUB_PREFIX).removeprefix(_HUB_ADDRESS).strip()
    if not repo:
        st.caption("Any sentiment classifier will do. Its labels are matched by name.")
        return ""
    if is_exposed():
        refuse_paths([repo])
    return HUB_PREFIX + repo


def cached_model(name: str) -> Model:
    """Load a model once for each version of its file. Callers must not change it."""
    if is_exposed() and not Workspace().has("models", name):
        refuse_paths([name])
    if name.startswith(HUB_PREFIX):
        return _opened(name, 0)
    path = Workspace().find("models", name)
    return _opened(str(path), path.stat().st_mtime_ns)


def downloaded(repo: str, key: str) -> bool:
    """Return whether a hub model is on this machine. If not, offer to download it."""
    if repo in st.session_state.setdefault("downloaded-repos", set()):
        return True
    from msa_core.models.encoder import download

    with st.spinner("Looking for the model's files"):
        missing = download.missing_bytes(repo)
    if missing:
        notice, bar = st.empty(), st.empty()
        with notice.container():
            st.info(
                f"This model needs a one-time download of {missing / 1e6:,.0f} MB from the Hugging Face "
                f"hub ({literal(repo)}). Your posts stay on this machine.",
                icon=":material/download:",
            )
            if not st.button("Download", f"{key}-download", type="primary"):
                return False

        def report(fraction: float, message: str = "", **metrics: float) -> None:
            bar.progress(min(max(fraction, 0.0), 1.0), literal(message or "Downloading"))

        report(0.0)
        try:
            download.fetch(repo, report)
        finally:
            bar.empty()  # After a failure the button stays, to try again.
        notice.empty()
    st.session_state["downloaded-repos"].add(repo)
    return True


@st.cache_resource(max_entries=4, show_spinner="Opening the model")
def _opened(name: str, version: int) -> Model:
    return load_model(name)


def choose_language(state: State, name: str, label: str = "Language", empty: str = "Choose") -> str | None:
    """Ask for a language, into the field ``name``, and return its ISO 639-1 code; None until there is one."""
    names = dict.fromkeys(filter(None, [*map(language_name, LANGUAGES), getattr(state, name)]))
    hint = "For another language, type its name or two-letter code."
    st.selectbox(
        label, names, None, accept_new_options=True, placeholder=empty, help=hint, **state.bind(name)
    )
    return checked_language(written) if (written := getattr(state, name)) else None


def choose_name(state: State, name: str, label: str, category: str, wanted: str) -> tuple[str, str]:
    """Ask for a new item's name, and return it with the free name that stands in while none is typed.

    Put the second in the key of the button that makes the item: a late second click then finds no button.
    """
    free = free_name(category, wanted)
    st.text_input(label, placeholder=free, **state.bind(name))
    return getattr(state, name).strip() or free, free
