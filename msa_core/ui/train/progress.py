"""The jobs at work, and how the last one ended. They come from the workspace, so a reload keeps them."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from msa_core import jobs
from msa_core.embeddings.building import EMBED_TASK
from msa_core.jobs import Job
from msa_core.paths import APP_ROOT
from msa_core.training.plan import TRAIN_TASK
from msa_core.ui.common.job_view import job_panel, show_curves
from msa_core.ui.common.messages import literal
from msa_core.ui.common.model_card import show_notes, show_scores
from msa_core.ui.common.pickers import prefer_model
from msa_core.workspace import Workspace
from msa_core.workspace.public_data import PUBLIC_DATA_TASK

_RECENT_SECONDS = 3 * 24 * 3600
_TASKS = (TRAIN_TASK, PUBLIC_DATA_TASK, EMBED_TASK)
_TO_TOP = "<script>document.querySelector('h1').scrollIntoView({block: 'center'})</script>"


def start_job(
    task: str, arguments: Mapping[str, Any], title: str, prepare: Callable[[Path], object] | None = None
) -> None:
    """Queue a job and take the user up to its progress."""
    st.session_state["train-started"] = jobs.submit(task, arguments, title, prepare).id
    st.rerun()


def progress_section() -> None:
    """Show this page's queued and running jobs, and the newest that has ended."""
    own = [job for job in jobs.list_jobs() if job.task in _TASKS]
    own.sort(key=lambda job: job.queued)
    active = [job for job in own if job.active]
    watched = st.session_state.setdefault("train-watched", set())
    watched.update(job.id for job in active)
    hidden = st.session_state.setdefault("train-hidden", set())
    ended = [job for job in own if not job.active and time.time() - job.queued < _RECENT_SECONDS]
    # A failure must not be pushed out of sight by the job that was queued behind it.
    shown = [job for job in ended if job is ended[-1] or (job.status == "failed" and job.id in watched)]
    for job in [*active, *(job for job in reversed(shown) if job.id not in hidden)]:
        with st.container(border=True):
            now = job_panel(job.id, curves=job.active)
            if now is None or now.active:
                continue
            if now.status == "done":
                _outcome(now)
            with st.container(horizontal=True):
                _use_button(now)
                st.button("Hide", f"hide-{job.id}", on_click=hidden.add, args=(job.id,), type="tertiary")
    if st.session_state.pop("train-started", None):
        st.html(_TO_TOP, unsafe_allow_javascript=True)


def _outcome(job: Job) -> None:
    result: dict[str, Any] = job.result
    if job.task == PUBLIC_DATA_TASK:
        tables = ", ".join(f"{name} ({rows:,})" for name, rows in result["tables"].items())
        st.success(literal(f"Now among the stored data sets: {tables}."))
    elif job.task == EMBED_TASK:
        st.success(
            literal(f"The word vectors {job.arguments['name']} are stored. Use them on the Align page.")
        )
    else:
        learned = f"It learned from {result['rows']:,} posts."
        st.success(literal(f"The model {result['name']} is ready on every page. {learned}"))
        left, right = st.columns(2)
        with left:
            show_scores(result)
            show_notes(result)
        with right:
            show_curves(job)


def _use_button(job: Job) -> None:
    usable = job.task == TRAIN_TASK and job.status == "done" and Workspace().has("models", job.result["name"])
    if usable and st.button("Classify with it", f"use-{job.id}", type="primary", icon=":material/chat:"):
        prefer_model(job.result["name"])
        st.switch_page(APP_ROOT / "pages" / "classify.py")
