"""Review: where is the model wrong?"""

import streamlit as st

from msa_core.ui.analyse.source import analysis_to_review
from msa_core.ui.common.messages import literal
from msa_core.ui.review.adapt import adapt_panel
from msa_core.ui.review.queue import review_queue

st.title("Review")
session = analysis_to_review()
st.caption(
    f"**{literal(session.analysis.title)}**, scored by {literal(session.analysis.model)}. "
    "Each answer is stored at once and counts on the Analyse page, where you can also open other posts."
)
queue, adapting = st.columns([5, 2], gap="large")
with queue:
    review_queue(session)
with adapting:
    adapt_panel(session)
