"""Choosing a project, and bringing it into memory with its first scores."""

from __future__ import annotations

import streamlit as st

from msa_core.errors import MsaError
from msa_core.models.base import Model
from msa_core.models.loading import HUB_PREFIX, shipped_compact
from msa_core.paths import ASSETS
from msa_core.projects.backlog import score_first
from msa_core.projects.catalogue import (
    SAMPLE_NAME,
    find_project,
    project_names,
    project_with_id,
    sample_project,
)
from msa_core.projects.meaning import compact_identity
from msa_core.projects.opening import DEFAULT_MODEL
from msa_core.projects.store import Project
from msa_core.ui.analyse.progress import project_jobs
from msa_core.ui.analyse.session import Session, live_project
from msa_core.ui.analyse.state import AnalyseState
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import cached_model

NEW = "/new"  # No project can have this name.
_FIRST_SECONDS = 0.7
_STYLE = f"<style>{(ASSETS / 'analyse.css').read_text('utf-8')}</style>"


def page_style() -> None:
    """Add the styles that Analyse and Review share."""
    st.html(_STYLE)


def choose_project(state: AnalyseState, offer_new: bool = True) -> Project | None:
    """Ask for a project and return it; None for a new one, or, having said why, for one that is gone."""
    names = [name for name in project_names() if name != SAMPLE_NAME]
    if not state.project or (state.project == NEW and not offer_new):
        # On a shared server the latest project may be anyone's.
        state.project = names[0] if names and not is_exposed() else SAMPLE_NAME
    elif state.project not in (*names, SAMPLE_NAME, NEW):
        _follow_rename(state)
    options = dict.fromkeys([*sorted({*names, state.project} - {SAMPLE_NAME, NEW}), SAMPLE_NAME])
    st.selectbox(
        "Project",
        [*options, *[NEW] * offer_new],
        format_func=lambda name: "New project…" if name == NEW else name,
        **state.bind("project", then=state.leave),
    )
    if state.project == NEW:
        return None
    with errors_shown():
        if state.project == SAMPLE_NAME:
            return sample_project(cached_model(DEFAULT_MODEL))
        if project := find_project(state.project):
            return project
        raise MsaError(
            f"There is no project '{state.project[:80]}'. It may have been deleted.", "Choose another."
        )
    return None


def open_session(state: AnalyseState, project: Project) -> Session:
    """Load a project that has posts. If some are unscored, a random part is scored for the first charts."""
    state.open(project)
    live, model = live_project(str(project.folder)), scoring_model(project)
    jobs = project_jobs(project)
    with st.spinner("Opening the project"):
        posts = live.load_posts(project)
        if model:
            stamp = [each.posts_file for each in project.additions], project.model
            live.kept("first scores", stamp, lambda: score_first(project, model, posts, _FIRST_SECONDS))
        live.refresh(project, model, patient=any(job.active for job in jobs))
    if model is None:
        st.warning(
            f"The model {literal(project.model_name)} that scored these posts is gone, has changed or is not "
            "downloaded. Its answers are kept, but new posts wait until you choose a model under **Set-up**.",
            icon=":material/info:",
        )
    return Session(state, project, live, model, jobs)


def scoring_model(project: Project) -> Model | None:
    """Return the project's own model, if it is here unchanged and needs no download."""
    from msa_core.models.encoder import download

    source = project.model_source
    try:
        if project.model == compact_identity():
            return shipped_compact()
        if source.startswith(HUB_PREFIX) and not download.local_folder(source.removeprefix(HUB_PREFIX)):
            return None
        model = cached_model(source)
    except MsaError:
        return None
    repo = getattr(model, "repo", "")
    return model if model.identity == project.model and (not repo or download.local_folder(repo)) else None


def _follow_rename(state: AnalyseState) -> None:
    try:
        state.project = project_with_id(state.opened).name
    except MsaError:
        return
