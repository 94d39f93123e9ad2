"""One click from corrections to an adapted model, with the evidence for and against it."""

from __future__ import annotations

from functools import partial
from typing import Any

import streamlit as st

from msa_core import jobs
from msa_core.analysis import wording
from msa_core.analysis.estimates import ALPHA
from msa_core.jobs import Job
from msa_core.models.registry import KINDS
from msa_core.paths import APP_ROOT
from msa_core.projects import adapting
from msa_core.ui.analyse.session import Session
from msa_core.ui.analyse.source import use_model
from msa_core.ui.common.job_view import job_panel
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.workspace import Workspace

_JOB = "job"


def adapt_panel(session: Session) -> None:
    """Show the correction counts, the Adapt button and its job, which the URL names to survive a reload."""
    posts = adapting.adaptation_posts(session.analysis)
    checked = session.analysis.posts[session.analysis.posts["checked"]].drop_duplicates("repeat")
    counts = st.columns(2)
    counts[0].metric("Checked", f"{len(checked):,}")
    counts[1].metric("Model was wrong", f"{int((checked['sentiment'] != checked['predicted']).sum()):,}")
    job_id = st.session_state.get("review-job") or st.query_params.get(_JOB)
    obstacle = _cannot_adapt(session) or adapting.shortfall(posts)
    busy = any(job.id == job_id and job.active for job in jobs.list_jobs(adapting.TASK))
    if st.button("Adapt the model", type="primary", disabled=bool(obstacle) or busy, width="stretch"):
        with errors_shown():
            start = session.analysis.model_name
            arguments = {
                "model": session.analysis.model,
                "name": f"{start.partition('-reviewed')[0]}-reviewed",
            }
            title = f"Adapt {start} to corrections"
            job = jobs.submit(adapting.TASK, arguments, title, partial(adapting.leave_posts, posts))
            st.session_state["review-job"] = st.query_params[_JOB] = job.id
            st.rerun()
    st.caption(
        obstacle or f"{adapting.HELD_OUT_PERCENT}% of your answers are held back to test the new model."
    )
    if (
        job_id
        and (shown := job_panel(job_id, curves=False))
        and shown.status == "done"
        and shown.task == adapting.TASK
    ):
        _outcome(shown, own="review-job" in st.session_state)


def _cannot_adapt(session: Session) -> str:
    if session.model is None:
        return "The model that scored these posts is not open here. Score them again on the Analyse page."
    kind = KINDS.get(session.model.kind)
    if kind is None or not kind.adapts:
        return "This kind of model cannot be adapted. Choose the starter on the Analyse page."
    return ""


def _outcome(job: Job, own: bool) -> None:
    result = job.result
    st.subheader("Before and after")
    st.caption(f"Right answers on {wording.counted(result['held_out'], 'correction')} it did not train on.")
    for column, name in zip(st.columns(2), ("before", "after"), strict=True):
        metrics = result[name]
        column.metric(name.capitalize(), f"{metrics['accuracy']:.0%}")
        column.caption(f"{100 * metrics['low']:.0f}–{metrics['high']:.0%}")
    st.markdown(_verdict(result))
    st.caption(
        f"It learned from {result['trained']:,} and changed its answer on {result['unchecked_changed']:,} of "
        f"{wording.counted(result['unchecked'], 'other post')}. Checked posts are the hard ones, so both "
        "accuracies are lower than for the whole file."
    )
    if own:
        with st.expander("The held-back posts"):
            posts = adapting.held_out_answers(job.folder)[["text", "label", "before", "after"]]
            st.dataframe(posts.set_axis(["Post", "You", "Before", "After"], axis=1), hide_index=True)
    if Workspace().has("models", result["model"]) and st.button(
        f"Analyse with {literal(result['model'])}", width="stretch"
    ):
        use_model(result["model"])
        st.switch_page(APP_ROOT / "pages" / "analyse.py")


def _verdict(result: dict[str, Any]) -> str:
    counts = f"It fixed {result['fixed']} and broke {result['broken']}"
    if result["p"] >= ALPHA:
        return f"{counts}, which **could be chance**. More corrections would tell."
    better = result["fixed"] > result["broken"]
    return f"{counts}: **{'better' if better else 'worse'} beyond chance**."
