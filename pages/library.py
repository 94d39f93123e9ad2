"""What do I have?"""

import streamlit as st

from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.library.importing import import_section
from msa_core.ui.library.items import category_section, jobs_section
from msa_core.workspace import Workspace

TABS = {
    "Projects": ("projects", "No project yet. Drop an export on the Analyse page to start one."),
    "Models": ("models", "No model yet. Train one on the Train page."),
    "Data sets": (
        "datasets",
        "No data set yet. Import your own above, or get public ones on the Train page.",
    ),
    "Word vectors": ("vectors", "No word vectors yet. Import some above, or train them on the Train page."),
    "Spaces": ("spaces", "No space yet. Fit one on the Align page."),
    "Analyses": ("analyses", "Analyses saved by an earlier release appear here, and open as projects."),
    "Corrections": ("corrections", "Corrections that you make on the Review page appear here."),
    "Runs": ("runs", "Runs that you score on the Compare page appear here."),
}

st.title("Library")
place = "" if is_exposed() else f" It is kept in {Workspace().root}."
st.caption(literal(f"Everything you have made or imported, and what MSA ships.{place}"))
with st.expander("Import a file", icon=":material/upload:"), errors_shown():
    import_section()
*category_tabs, jobs_tab = st.tabs([*TABS, "Jobs"])
for tab, (category, when_empty) in zip(category_tabs, TABS.values(), strict=True):
    with tab, errors_shown():
        category_section(category, when_empty)
with jobs_tab, errors_shown():
    jobs_section()
