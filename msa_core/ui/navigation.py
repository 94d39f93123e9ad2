"""What surrounds every page."""

import streamlit as st

from msa_core.paths import APP_ROOT, ASSETS
from msa_core.ui.common.access import admitted
from msa_core.ui.common.messages import errors_shown

PAGES = {
    "Understand": {"classify": "chat", "analyse": "monitoring", "review": "rate_review"},
    "Research": {"explore": "scatter_plot", "align": "join_inner"},
    "Build": {"train": "model_training", "compare": "balance", "library": "folder_open"},
}


def run_app() -> None:
    """Draw the navigation and run the chosen page. An ``MsaError`` from it shows as a message."""
    st.set_page_config("MSA", str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "style.css")
    if not admitted():
        return
    sections = {
        section: [
            st.Page(APP_ROOT / "pages" / f"{name}.py", title=name.title(), icon=f":material/{icon}:")
            for name, icon in pages.items()
        ]
        for section, pages in PAGES.items()
    }
    page = st.navigation(sections, expanded=True)
    with errors_shown():
        page.run()
