"""Which model should I trust?"""

from functools import partial

import streamlit as st

from msa_core.papers import PAPERS
from msa_core.ui.common.state import page_state, show_tabs
from msa_core.ui.compare.papers import paper_section
from msa_core.ui.compare.runs import runs_section, shipped_section
from msa_core.ui.compare.state import CompareState

state = page_state(CompareState)
st.title("Compare")
st.caption("How often each model is right, where it errs, and whether its confidence can be trusted.")
sections = {"Shipped models": partial(shipped_section, state), "Your runs": partial(runs_section, state)}
show_tabs(
    state, "tab", sections | {title: partial(paper_section, paper, state) for paper, title in PAPERS.items()}
)
