"""Can I have a model for my data?"""

from functools import partial

import streamlit as st

from msa_core.ui.common.state import page_state, show_tabs
from msa_core.ui.train.distil import distil_section
from msa_core.ui.train.model import model_section
from msa_core.ui.train.progress import progress_section
from msa_core.ui.train.public import public_section
from msa_core.ui.train.state import TrainState
from msa_core.ui.train.vectors import vectors_section

SECTIONS = {
    "Sentiment model": model_section,
    "From unlabelled posts": distil_section,
    "Word vectors": vectors_section,
    "Public data": public_section,
}

state = page_state(TrainState)
st.title("Train")
st.caption("A model for your own topic and wording, made on this machine.")
with st.container():
    progress_section(state)
show_tabs(state, "tab", {title: partial(section, state) for title, section in SECTIONS.items()})
