"""The Library's tabs: a category's items with their details, export and deletion, and the jobs."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from msa_core import jobs
from msa_core.errors import Message, MsaError
from msa_core.library import card_of, delete_item, describe, export_bytes, export_formats
from msa_core.ui.common.job_view import duration, job_panel
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.model_card import show_notes, show_scores
from msa_core.workspace import CATEGORIES, Entry, Workspace

_PREVIEW_ROWS = 100
_FORMATS = {
    "safetensors": "MSA file",
    "csv": "CSV",
    "jsonl": "JSON lines",
    "xlsx": "Excel",
    "parquet": "Parquet",
    "vec": "Text (.vec)",
}


def category_section(category: str, when_empty: str) -> None:
    """Show a category's table, then one of its items."""
    entries = {entry.name: entry for entry in Workspace().entries(category)}
    if not entries:
        st.info(when_empty)
        return
    rows = [
        {
            "Name": facts["name"],
            "What": facts["summary"],
            "Languages": " ".join(facts["languages"]),
            "Size": facts["bytes"] / 1e6,
            "Made": "shipped" if facts["shipped"] else facts["modified"][:16].replace("T", " "),
        }
        for facts in map(describe, entries.values())
    ]
    size = st.column_config.NumberColumn(format="%.2f MB")
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config={"Size": size})
    with st.container(border=True):
        chosen, form, export, delete = st.columns([3, 2, 1, 1], vertical_alignment="bottom")
        entry = entries[
            chosen.selectbox(CATEGORIES[category].noun.capitalize(), list(entries), key=f"library-{category}")
        ]
        extension = form.selectbox(
            "Export as", export_formats(category), key=f"format-{category}", format_func=_FORMATS.__getitem__
        )
        export.download_button(
            "Export",
            partial(export_bytes, category, entry.name, extension),
            f"{entry.name}.{extension}",
            key=f"export-{category}",
            on_click="ignore",
            disabled=entry.problem is not None,
            width="stretch",
        )
        hint = "Shipped items cannot be deleted." if entry.shipped else None
        # Keyed by the item, so that a confirmation never stays open over the next one.
        with delete.popover(
            "Delete", help=hint, disabled=entry.shipped, width="stretch", key=f"ask-{category}-{entry.name}"
        ):
            st.write(f"Delete **{literal(entry.name)}** for good?")
            if st.button(
                "Yes, delete it", f"delete-{category}-{entry.name}", type="primary", disabled=entry.shipped
            ):
                with errors_shown():
                    delete_item(category, entry.name)
                    st.rerun()
        with errors_shown():
            _details(entry)


def _details(entry: Entry) -> None:
    if entry.problem:
        raise MsaError(entry.problem)
    card = card_of(entry)
    if entry.category == "models":
        show_scores(card)
        show_notes(card)
    for field in ("credit", "terms"):
        if isinstance(card.get(field), str):
            st.caption(f"**{field.capitalize()}.** {literal(card[field])}")
    if entry.category == "datasets" and st.toggle("Show the first posts", key="library-preview"):
        st.dataframe(
            Workspace().load_table(entry.category, entry.name)[0].head(_PREVIEW_ROWS), hide_index=True
        )
    with st.expander("How it was made"):
        st.json({"hash": entry.digest, **entry.meta}, expanded=2)


def jobs_section() -> None:
    """Show the table of jobs, then one of them to cancel, resume or delete."""
    listed = {job.id: job for job in jobs.list_jobs()}
    if not listed:
        st.info("No job has run yet. Training, downloads and other long work will be listed here.")
        return
    started = {job.id: f"{datetime.fromtimestamp(job.created):%Y-%m-%d %H:%M:%S}" for job in listed.values()}
    rows = [
        {
            "Job": job.title,
            "Status": job.status.capitalize(),
            "Progress": job.fraction,
            "Started": started[job.id],
            "Ran for": duration(job.seconds) if job.seconds else "",
            "Why it failed": Message.of(job.error or "").without_flag,
        }
        for job in listed.values()
    ]
    progress = st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent")
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config={"Progress": progress})
    with st.container(border=True):
        titles = {job.id: f"{job.title} ({started[job.id]})" for job in listed.values()}
        chosen = st.selectbox("Job", list(listed), key="library-job", format_func=titles.__getitem__)
        job_panel(chosen)
        hint = "Removes its record, inputs and checkpoints. What it stored in the library stays."
        with st.container(horizontal=True):
            one = st.button("Delete this job", "job-delete", hint, disabled=listed[chosen].active)
            done = [job.id for job in listed.values() if job.status == "done"]
            every = st.button("Delete all finished jobs", "job-clear", hint, disabled=not done)
    if one or every:
        for job_id in [chosen] if one else done:
            jobs.remove(job_id)
        st.rerun()
