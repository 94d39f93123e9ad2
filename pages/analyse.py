"""Analyse: what do people feel, where, when and why?"""

import streamlit as st

from msa_core.analysis.scored import SAMPLE_TITLE
from msa_core.ui.analyse.controls import draw_controls
from msa_core.ui.analyse.drilldown import show_drilldown
from msa_core.ui.analyse.drivers import drivers
from msa_core.ui.analyse.overview import headline, overview
from msa_core.ui.analyse.periods import periods
from msa_core.ui.analyse.posts import post_list
from msa_core.ui.analyse.share import share
from msa_core.ui.analyse.source import choose_analysis
from msa_core.ui.analyse.topics import topics
from msa_core.ui.analyse.trend import trend

CHARTS = {
    "Overview": overview,
    "Trend": trend,
    "Two periods": periods,
    "Topics and languages": topics,
    "Drivers": drivers,
}

st.title("Analyse")
with st.container():
    session = choose_analysis()
if session is None:
    st.stop()
if session.analysis.title == SAMPLE_TITLE:
    st.caption(
        "Model-written, model-labelled posts on three invented brands. Choose **Your file** for yours."
    )

view = session.view(draw_controls(session))
headline(view)
section = st.segmented_control(
    "Section",
    [*CHARTS, "Posts", "Share"],
    default="Overview",
    required=True,
    key="analyse-section",
    persist_state="session",
    label_visibility="collapsed",
    width="stretch",
)
if section == "Share":
    share(session, view)
elif section == "Posts":
    post_list(session, view.posts, "posts")
elif view.overall["scored"]:
    CHARTS[section](session, view)
else:
    st.info("No scored post matches. Loosen the filters, or choose a model that knows the posts' language.")
show_drilldown(session, view)
