"""What surrounds every page."""

import streamlit as st

from msa_core.paths import APP_ROOT, ASSETS
from msa_core.ui.common.access import admitted
from msa_core.ui.common.browser_tab import connected_tab
from msa_core.ui.common.messages import errors_shown
from msa_core.ui.library.job_list import jobs_overview

HOME = "classify"
PAGES = {
    "For analysts": {"classify": "chat", "analyse": "monitoring", "review": "rate_review"},
    "For researchers": {
        "explore": "scatter_plot",
        "align": "join_inner",
        "train": "model_training",
        "compare": "balance",
    },
    "Workspace": {"library": "folder_open"},
}
# As text, because st.html cannot open a network path.
_STYLE = f"<style>{(ASSETS / 'style.css').read_text('utf-8')}</style>"


def run_app() -> None:
    """Draw the navigation and run the chosen page. An ``MsaError`` from it shows as a message."""
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
    st.html(_STYLE)
    if not admitted():
        return
    sections = {
        section: [_page(name, icon) for name, icon in pages.items()] for section, pages in PAGES.items()
    }
    # Streamlit serves the first page at the root alone.
    first = next(iter(sections.values()))
    first.append(
        st.Page(lambda: st.switch_page(first[0]), url_path=HOME, title="Classify", visibility="hidden")
    )
    page = st.navigation(sections, expanded=True)
    st.set_page_config(f"{page.title} · MSA")
    if tab := connected_tab():
        with st.sidebar:
            jobs_overview()
        with tab.showing(page.title), errors_shown():
            page.run()


def _page(name: str, icon: str) -> st.Page:
    path, url = APP_ROOT / "pages" / f"{name}.py", "home" if name == HOME else name
    return st.Page(path, title=name.title(), icon=f":material/{icon}:", url_path=url)
