"""The work behind the page: done in place if it is short, and otherwise by a job that the page follows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from msa_core import jobs
from msa_core.errors import Message
from msa_core.jobs import Job
from msa_core.progress import Reporter
from msa_core.projects import backlog
from msa_core.projects.store import Project
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.job_view import POLL_SECONDS, duration
from msa_core.ui.common.messages import errors_shown, literal

MAX_PAGE_SECONDS = 6
DIALOG_OPEN = "drilldown-open"


def project_jobs(project: Project) -> list[Job]:
    """Return the jobs that have scored or read a project's posts, from the newest."""
    tasks = backlog.TASK, backlog.RESCORE_TASK
    return [job for job in jobs.list_jobs() if job.task in tasks and job.arguments["project"] == project.id]


def active_jobs(project: Project) -> list[Job]:
    """Return the project's queued and running jobs."""
    return [job for job in project_jobs(project) if job.active]


@contextmanager
def progress_bar() -> Iterator[Reporter]:
    """Yield a reporter that draws a bar, which goes when the block ends."""
    place = st.empty()

    def report(fraction: float, message: str = "", **metrics: float) -> None:
        place.progress(min(max(fraction, 0.0), 1.0), literal(message))

    yield report
    place.empty()


@contextmanager
def work_shown(session: Session) -> Iterator[None]:
    """Show what is still being worked out, above the block. Short work is done once the block is drawn."""
    project, waiting, place = session.project, session.live.backlog, st.container(gap="xsmall")
    st.session_state[DIALOG_OPEN] = False
    own = project_jobs(project)
    running = [job for job in own if job.active]
    stuck = waiting.unscored and session.model is None
    here = bool(waiting and not running and not waiting.unscored and waiting.seconds <= MAX_PAGE_SECONDS)
    with place, errors_shown():
        if waiting and not (running or here or stuck):
            running = _start(project, own)
        if waiting.unscored:
            total = len(session.live.posts)
            st.info(
                f"These figures are from {total - waiting.unscored:,} of the {total:,} posts"
                + ("." if stuck else ", and fill in as the rest is scored."),
                icon=":material/hourglass_top:",
            )
        if running:
            _follow(session, running[-1].id)
    yield
    if here and not st.session_state[DIALOG_OPEN]:
        with place, errors_shown(), progress_bar() as report:
            backlog.finish(project, session.model, report)
            session.live.refresh(project, session.model)
            if session.live.backlog != waiting:
                st.rerun()


def _start(project: Project, own: list[Job]) -> list[Job]:
    """Start the project's job, unless the user stopped this very work or it failed. Then offer to go on."""
    arguments = {"project": project.id, "work": backlog.work_key(project)}
    last = next((job for job in own if job.task == backlog.TASK), None)
    if last is None or (last.status == "done" and last.arguments != arguments):
        return [jobs.submit(backlog.TASK, arguments, f"Reading the project {project.name}", queue=project.id)]
    with st.container(horizontal=True, vertical_alignment="center"):
        reason = Message.of(last.error).without_flag if last.status == "failed" else ""
        st.warning(f"Reading the posts has stopped, so some have no theme or emotions. {literal(reason)}")
        if st.button("Go on", f"resume-{last.id}", icon=":material/replay:"):
            jobs.remove(last.id)
            st.rerun()
    return []


@st.fragment(run_every=POLL_SECONDS)
def _follow(session: Session, job_id: str) -> None:
    """Show a job's progress, and redraw the page when it has news, unless posts are open in a dialog."""
    job = next((each for each in active_jobs(session.project) if each.id == job_id), None)
    if (job is None or session.live.has_news(session.project)) and not st.session_state[DIALOG_OPEN]:
        st.rerun()
    if job is None:
        return
    left = f" · about {duration(job.seconds_left)} left" if job.seconds_left is not None else ""
    doing = job.title if job.task == backlog.RESCORE_TASK else job.message or "Starting"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.fraction, f"{literal(doing)}{left}")
        if st.button("Stop", f"stop-{job.id}", type="tertiary"):
            jobs.cancel(job.id)
            st.rerun()
