"""Every job in the workspace."""

from datetime import datetime

import pandas as pd
import streamlit as st

from msa_core import jobs
from msa_core.ui.common.job_view import duration, job_panel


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
            "Why it failed": job.error or "",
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
