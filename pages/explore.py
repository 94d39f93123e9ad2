"""Explore: do the languages really share a space?"""

import streamlit as st

from msa_core.alignment.retrieval import RETRIEVALS
from msa_core.embeddings.projection import LayoutSettings
from msa_core.exploration.points import DEFAULT_WORDS, MAX_LINKS, MAX_POINTS
from msa_core.ui.common.messages import errors_shown
from msa_core.ui.common.pickers import model_picker
from msa_core.ui.explore import inputs, map_view
from msa_core.ui.explore.encoder_space import encoder_space_form


def choice(label: str, *options: str) -> str:
    return st.segmented_control(label, options, default=options[0], required=True, key=f"explore-{label}")


st.title("Explore")
with st.container(horizontal=True, vertical_alignment="bottom"):
    opened = inputs.chosen_space()
    words = choice("Show", "Words", "Posts") == "Words"
    by_sentiment = choice("Colour by", "Language", "Sentiment") == "Sentiment"
    dimensions = 2 if choice("View", "2D", "3D") == "2D" else 3
    with st.popover("Settings", icon=":material/tune:"):
        umap = choice("Projection", "UMAP", "PCA") == "UMAP"
        count = st.select_slider(
            "Words on the map", (1000, DEFAULT_WORDS, 6000, 12_000, MAX_POINTS), DEFAULT_WORDS
        )
        links = st.slider("Lines between translations", 0, MAX_LINKS, 40, 10)
        settings = LayoutSettings(
            dimensions,
            st.slider(
                "UMAP neighbours", 2, 100, LayoutSettings.neighbours, help="More shows the broad shape."
            ),
            st.slider("UMAP minimum distance", 0.0, 1.0, LayoutSettings.min_distance, 0.05),
            st.number_input("UMAP seed", 0, 2**31 - 1, LayoutSettings.seed),
        )
        why = "CSLS marks down hubs: words that are near everything."
        retrieval = st.radio("Neighbours by", list(RETRIEVALS), format_func=RETRIEVALS.__getitem__, help=why)
    with st.container(width=240):
        model = model_picker("explore-model", "Sentiment as learned by", "starter") if by_sentiment else None

with errors_shown():
    sought = inputs.word_search(opened) if words else None
    scene = inputs.word_scene(opened, count, sought, retrieval) if words else inputs.post_scene(opened)
    if len(scene.points):
        fitted = map_view.fitted_layout(opened, scene.base, settings) if umap else None
        map_view.show_map(scene, fitted, dimensions, links, model)
    else:
        st.info("There is nothing to draw yet. Paste some posts, or choose a data set.")
    if sought:
        inputs.show_neighbours(opened.space, sought, retrieval)

with st.expander("Build an encoder space for your own vocabulary"), errors_shown():
    encoder_space_form()
