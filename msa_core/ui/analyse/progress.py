"""The work behind the page: done in place if it is short, and otherwise by a job that the page follows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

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
    return [job for job in jobs.list_jobs(backlog.TASK) if job.arguments["project"] == project.id]


def changes_model(job: Job) -> bool:
    """Return whether a project's job scores it with another model, and does not finish its backlog."""
    return "source" in job.arguments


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
    own = [job for job in session.jobs if not changes_model(job)]
    running = [job for job in reversed(session.jobs) if job.active]
    idle = waiting and not any(job.active for job in own)
    stuck = waiting.unscored and session.model is None
    here = idle and not waiting.unscored and waiting.seconds <= MAX_PAGE_SECONDS
    with place, errors_shown():
        if idle and not (here or stuck):
            running += _start(project, own[0] if own else None)
        if running:
            _follow(session, running, Event())
        if waiting.unscored:
            total = len(session.live.posts)
            st.info(
                f"These figures are from {total - waiting.unscored:,} of the {total:,} posts"
                + (", and fill in as the rest is scored." if running else "."),
                icon=":material/hourglass_top:",
            )
    yield
    if here and not st.session_state[DIALOG_OPEN]:
        with place, errors_shown(), progress_bar() as report:
            backlog.finish(project, session.model, report)
            session.live.refresh(project, session.model)
            if session.live.backlog != waiting:
                st.rerun()


def _start(project: Project, last: Job | None) -> list[Job]:
    """Start the project's job, unless the last one stopped short on the same posts. Then offer to go on."""
    posts = [each.posts_file for each in project.additions]
    arguments = {"project": project.id, "posts": posts, "work": backlog.work_key(project)}
    deciding = "work" if last and last.status == "done" else "posts"
    if last is None or last.arguments[deciding] != arguments[deciding]:
        return [jobs.submit(backlog.TASK, arguments, f"Reading {project.name}", queue=project.id)]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        reason = Message.of(last.error).without_flag if last.status == "failed" else ""
        st.warning(f"Reading the posts has stopped, so some have no theme or emotions. {literal(reason)}")
        if st.button("Go on", f"go-on-{last.id}", icon=":material/replay:"):
            for job in project_jobs(project):
                if not job.active:
                    jobs.remove(job.id)
            st.rerun()
    return []


@st.fragment(run_every=POLL_SECONDS)
def _follow(session: Session, started: list[Job], drawn: Event) -> None:
    """Show the jobs' progress, and redraw the page when they have news, unless a dialog is open.

    The first call is part of the page's own run, and a redraw then would lose the click that caused it.
    """
    running = [job for job in reversed(project_jobs(session.project)) if job.active]
    news = len(running) < len(started) or session.live.has_news(session.project)
    if drawn.is_set() and news and not st.session_state[DIALOG_OPEN]:
        st.rerun()
    drawn.set()
    for job in running:
        doing = job.message if job.status == "running" else "Starting"
        if changes_model(job):
            doing = job.title if job.status == "running" else f"{job.title}, once the posts are read"
        left = f" · about {duration(job.seconds_left)} left" if job.seconds_left is not None else ""
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            st.progress(job.fraction, f"{literal(doing)}{left}")
            if st.button("Stop", f"stop-{job.id}", type="tertiary"):
                jobs.cancel(job.id)
                st.rerun()
