"""Can I have a model for my data?"""

import streamlit as st

from msa_core.ui.common.messages import errors_shown
from msa_core.ui.train.distil import distil_section
from msa_core.ui.train.model import model_section
from msa_core.ui.train.progress import progress_section
from msa_core.ui.train.public import public_section
from msa_core.ui.train.vectors import vectors_section

SECTIONS = {
    "Sentiment model": model_section,
    "From unlabelled posts": distil_section,
    "Word vectors": vectors_section,
    "Public data": public_section,
}

st.title("Train")
st.caption("A model for your own topic and wording, made on this machine.")
with st.container():
    progress_section()
for tab, section in zip(st.tabs(list(SECTIONS)), SECTIONS.values(), strict=True):
    with tab, errors_shown():
        section()
