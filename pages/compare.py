"""Which model should I trust?"""

from functools import partial

import streamlit as st

from msa_core.papers import PAPERS
from msa_core.ui.common.messages import errors_shown
from msa_core.ui.compare.papers import paper_section
from msa_core.ui.compare.runs import runs_section, shipped_section

SECTIONS = {"Shipped models": shipped_section, "Your runs": runs_section} | {
    title: partial(paper_section, paper) for paper, title in PAPERS.items()
}

st.title("Compare")
st.caption("How often each model is right, where it errs, and whether its confidence can be trusted.")
tabs = st.tabs(list(SECTIONS), key="tab", bind="query-params")
for tab, section in zip(tabs, SECTIONS.values(), strict=True):
    with tab, errors_shown():
        section()
