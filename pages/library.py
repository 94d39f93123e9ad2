"""What do I have?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal, show_said
from msa_core.ui.common.state import page_state, panel, show_tabs
from msa_core.ui.library.importing import import_section
from msa_core.ui.library.items import category_section
from msa_core.ui.library.job_list import jobs_section
from msa_core.ui.library.state import JOBS_TAB, TABS, LibraryState
from msa_core.workspace import Workspace

state = page_state(LibraryState)
st.title("Library")
place = "" if is_exposed() else f" It is kept in {Workspace().root}."
st.caption(literal(f"Everything you have made or imported, and what MSA ships.{place}"))
with panel("Import a file", state.importing.file is not None, icon=":material/upload:"), errors_shown():
    import_section(state)
show_said("library")
sections: dict[str, Callable[[], None]] = {
    title: partial(category_section, state, *about) for title, about in TABS.items()
}
show_tabs(state, "tab", sections | {JOBS_TAB: jobs_section})
