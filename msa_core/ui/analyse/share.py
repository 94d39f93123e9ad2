"""Sharing an analysis: the report, the scored rows, and saving it."""

from __future__ import annotations

from functools import partial
from pathlib import PurePath

import streamlit as st

from msa_core.analysis import wording
from msa_core.analysis.view import View
from msa_core.data.writing import MIME_TYPES, table_bytes
from msa_core.projects.saving import save_analysis, scored_rows
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.workspace import Workspace, checked_name, suggested_name

_FORMATS = {"csv": "CSV", "xlsx": "Excel", "parquet": "Parquet"}


def share(session: Session, view: View) -> None:
    """Offer the report, the scored rows and saving. A file is made only when its button is clicked."""
    stem = suggested_name(PurePath(session.analysis.title).stem)
    report, rows, saving = st.columns(3, border=True)
    with report:
        st.subheader("Report")
        st.caption("One page with the charts and findings for the filters above. It opens with no network.")
        st.download_button(
            "Download the report", partial(_report, session, view), f"{stem}-report.html", "text/html",
            on_click="ignore", type="primary", icon=":material/download:",
        )  # fmt: skip
    with rows:
        st.subheader("Scored rows")
        st.caption(
            f"The {wording.counted(len(view.posts), 'row')} shown, with the file's columns and the model's."
        )
        with st.container(horizontal=True):
            for kind, name in _FORMATS.items():
                st.download_button(
                    name,
                    partial(_rows, view, kind),
                    f"{stem}-scored.{kind}",
                    MIME_TYPES[kind],
                    on_click="ignore",
                )
    with saving:
        st.subheader("Save")
        st.caption("Keeps every post, its score and these settings, to reopen under **Saved**.")
        _save(session, view, stem)


def _report(session: Session, view: View) -> str:
    from msa_core.reports.html import html_report

    return html_report(view, session.model)


def _rows(view: View, kind: str) -> bytes:
    return table_bytes(scored_rows(view), kind)


def _save(session: Session, view: View, stem: str) -> None:
    workspace, key = Workspace(), session.key("save-name")
    if key not in st.session_state:
        st.session_state[key] = session.saved_as or workspace.free_name("analyses", stem)
    typed = st.text_input("Name", key=key)
    taken = typed.strip() != session.saved_as and workspace.has("analyses", typed)
    # The key differs, so that a click aimed at Save never lands on Replace.
    if st.button("Replace the saved one" if taken else "Save", f"save-{taken}", icon=":material/save:"):
        with errors_shown():
            name = checked_name(typed)
            save_analysis(name, session.analysis, view.settings)
            session.saved_as = name
            st.success(f"Saved as {literal(name)}.")
