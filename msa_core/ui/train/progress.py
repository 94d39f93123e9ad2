"""The jobs at work, and how they ended. They come from the workspace, so a reload keeps them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from msa_core import jobs
from msa_core.embeddings.building import EMBED_TASK
from msa_core.errors import MsaError
from msa_core.jobs import Job
from msa_core.paths import APP_ROOT
from msa_core.storage import read_header
from msa_core.training.plan import TRAIN_TASK
from msa_core.ui.classify.state import ClassifyState
from msa_core.ui.common.job_view import job_panel, recent_jobs, show_curves
from msa_core.ui.common.messages import literal
from msa_core.ui.common.model_card import show_notes, show_scores
from msa_core.ui.common.state import state_of
from msa_core.ui.train.state import TrainState
from msa_core.workspace import Workspace
from msa_core.workspace.public_data import PUBLIC_DATA_TASK

_TASKS = (TRAIN_TASK, PUBLIC_DATA_TASK, EMBED_TASK)
_TO_TOP = "<script>document.querySelector('h1').scrollIntoView({block: 'center'})</script>"


def start_job(
    state: TrainState,
    task: str,
    arguments: Mapping[str, Any],
    title: str,
    prepare: Callable[[Path], object] | None = None,
) -> None:
    """Queue a job and take the user up to its progress."""
    state.watched.add(jobs.submit(task, arguments, title, prepare).id)
    st.session_state["train-started"] = True
    st.rerun()


def progress_section(state: TrainState) -> None:
    """Show this page's unfinished jobs, and of the finished ones the newest and those that were watched."""
    own = [job for job in recent_jobs() if job.task in _TASKS]
    state.watched.update(job.id for job in own if job.active)
    newest = next((job for job in own if job.status == "done" and _is_stored(job)), None)
    shown = [job for job in own if job.status != "done" or job is newest or job.id in state.watched]
    for job in sorted(shown, key=lambda job: not job.active):
        if job.active or job.id not in state.hidden:
            with st.container(border=True):
                _job(state, job)
    if st.session_state.pop("train-started", None):
        st.html(_TO_TOP, unsafe_allow_javascript=True)


def _job(state: TrainState, listed: Job) -> None:
    job = job_panel(listed.id, curves=listed.active)
    if job is None or job.active:
        return
    stored = job.status == "done" and _is_stored(job)
    if stored:
        _outcome(job)
    elif job.status == "done":
        st.info("What it made has since been deleted or replaced.")
    with st.container(horizontal=True):
        usable = stored and job.task == TRAIN_TASK
        if usable and st.button("Classify with it", f"use-{job.id}", type="primary", icon=":material/chat:"):
            state_of(ClassifyState).model = job.result["name"]
            st.switch_page(APP_ROOT / "pages" / "classify.py")
        st.button("Hide", f"hide-{job.id}", on_click=state.hidden.add, args=(job.id,), type="tertiary")


def _is_stored(job: Job) -> bool:
    """Return whether what a finished job made is still in the workspace."""
    if job.task == PUBLIC_DATA_TASK:
        return all(Workspace().has("datasets", name) for name in job.result["tables"])
    with suppress(MsaError):
        digest = read_header(job.output).digest if job.output else ""
        return bool(digest) and digest.startswith(job.result.get("model", "").rpartition("@")[2])
    return False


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
