"""The Explore page's choices of how the points are drawn."""

import streamlit as st

from msa_core.alignment.retrieval import RETRIEVALS
from msa_core.exploration.points import DEFAULT_WORDS, MAX_LINKS, MAX_POINTS
from msa_core.ui.common.state import settings_popover
from msa_core.ui.explore.state import MAX_NEIGHBOURS, MAX_SEED, ExploreState

_WORD_COUNTS = (1000, DEFAULT_WORDS, 6000, 12_000, MAX_POINTS)


def view_controls(state: ExploreState) -> None:
    """Draw the main choices, and the settings behind a button."""
    _choice(state, "show", "Show", "Words", "Posts")
    _choice(state, "colour", "Colour by", "Language", "Sentiment")
    _choice(state, "view", "View", "2D", "3D")
    words, retrieval = state.bind("words", _WORD_COUNTS), state.bind("retrieval", RETRIEVALS)
    if not (settings := settings_popover(state, "settings", "Settings")):
        return
    with settings:
        _choice(state, "projection", "Projection", "UMAP", "PCA")
        st.select_slider("Words on the map", _WORD_COUNTS, **words)
        st.slider("Lines between translations", 0, MAX_LINKS, step=10, **state.bind("links"))
        why = "More shows the broad shape."
        st.slider("UMAP neighbours", 2, MAX_NEIGHBOURS, help=why, **state.bind("neighbours"))
        st.slider("UMAP minimum distance", 0.0, 1.0, step=0.05, **state.bind("min_distance"))
        st.number_input("UMAP seed", 0, MAX_SEED, **state.bind("seed"))
        why = "CSLS marks down hubs: words that are near everything."
        st.radio("Neighbours by", RETRIEVALS, format_func=RETRIEVALS.__getitem__, help=why, **retrieval)


def _choice(state: ExploreState, name: str, label: str, *options: str) -> None:
    st.segmented_control(label, options, required=True, **state.bind(name))
