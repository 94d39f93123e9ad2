"""Explore: do the languages really share a space?"""

import streamlit as st

from msa_core.ui.common.messages import errors_shown
from msa_core.ui.common.pickers import choose_model
from msa_core.ui.common.state import page_state, panel
from msa_core.ui.explore import inputs, map_view
from msa_core.ui.explore.controls import view_controls
from msa_core.ui.explore.encoder_space import encoder_space_form
from msa_core.ui.explore.state import ExploreState

state = page_state(ExploreState)
st.title("Explore")
with st.container(horizontal=True, vertical_alignment="bottom"):
    inputs.choose_space(state)
    view_controls(state)
    model = None
    if state.colour == "Sentiment":
        with st.container(width=260):
            model = choose_model(state, "model", "Sentiment as learned by")

with errors_shown():
    opened = inputs.open_space(state.space)
    st.caption(opened.about)
    words = state.show == "Words"
    sought = inputs.word_search(state, opened) if words else None
    scene = inputs.word_scene(state, opened, sought) if words else inputs.post_scene(state, opened)
    if len(scene.points):
        map_view.show_map(state, opened, scene, model)
    else:
        st.info("There is nothing to draw yet. Paste some posts, or choose a data set.")
    if sought:
        inputs.show_neighbours(opened.space, sought, state.retrieval)

with panel("Build an encoder space for your own vocabulary", state.encoder.begun), errors_shown():
    encoder_space_form(state)
