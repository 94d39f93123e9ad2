"""Choosing the posts and the model, and scoring them once."""

from __future__ import annotations

from dataclasses import dataclass

import streamlit as st

from msa_core.analysis.scored import SAMPLE_TITLE, Analysis, Scoring, sample_table
from msa_core.analysis.view import Settings
from msa_core.data import PostTable
from msa_core.models.base import Model
from msa_core.models.loading import HUB_PREFIX
from msa_core.projects.saving import open_analysis
from msa_core.ui.analyse.session import Session, current_session, make_current
from msa_core.ui.common.messages import literal
from msa_core.ui.common.pickers import cached_model, item_names, model_picker, prefer_model
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace import Workspace

SAMPLE, UPLOAD, SAVED = "Sample", "Your file", "Saved"
_MODEL, _AGAIN = "analyse-model", "analyse-score-again"
_KEPT_SCORINGS = 3


@dataclass
class _Scored:
    """One model's scores for a source, and the session made from them for ``table``."""

    scoring: Scoring
    table: PostTable
    session: Session | None = None


def choose_analysis() -> Session | None:
    """Draw the choice of posts and model, and return the open analysis; None while there is none."""
    choices, chooser = st.columns([3, 2], vertical_alignment="bottom")
    source = choices.segmented_control(
        "Posts", [SAMPLE, UPLOAD, SAVED], default=SAMPLE, required=True, key="analyse-source",
        persist_state="session",
    )  # fmt: skip
    if source == SAVED:
        return _saved(chooser)
    table = _sample() if source == SAMPLE else posts_uploader("analyse-upload")
    with chooser:
        model = model_picker(_MODEL)
    if table is None:
        return None
    return make_current(_scored(source, SAMPLE_TITLE if source == SAMPLE else table.name, table, model))


def analysis_to_review() -> Session:
    """Return what Analyse last showed, or else the sample."""
    session = current_session()
    return make_current(session or _scored(SAMPLE, SAMPLE_TITLE, _sample(), cached_model("starter")))


def use_model(name: str) -> None:
    """Have Analyse score the open posts with this model."""
    prefer_model(name)
    st.session_state[_MODEL] = name
    st.session_state[_AGAIN] = True


def _sample() -> PostTable:
    if "analyse-sample" not in st.session_state:
        st.session_state["analyse-sample"] = sample_table()
    table: PostTable = st.session_state["analyse-sample"]
    return table


def _scored(source: str, title: str, table: PostTable, model: Model, like: Session | None = None) -> Session:
    """Score the posts, reusing the results (even unfinished) of a few models while the texts are the same."""
    kept: list[_Scored] = st.session_state.setdefault(f"analyse-scored-{source}", [])
    kept[:] = [
        each for each in kept if each.table is table or each.scoring.fits(table.posts, each.scoring.model)
    ]
    found = next((each for each in kept if each.scoring.model.identity == model.identity), None)
    if found is None:
        found = _Scored(Scoring(table.posts, model), table)
        kept[:] = [*kept[1 - _KEPT_SCORINGS :], found]
    if found.session is None or not _same(found.table, table):
        with st.empty():
            results = found.scoring.run(_show_progress)
            _show_progress(1.0, "Drawing the charts")
            session = Session(Analysis(title, table.posts, results, table.original), model)
            # Another model for the same posts keeps the filters.
            like = like or next((e.session for e in kept if e.session and _same(e.table, table)), None)
            if like:
                session.token, session.opening, session.saved_as = like.token, like.opening, like.saved_as
            found.session, found.table = session, table
            st.empty()
    found.table = table
    return found.session


def _same(one: PostTable, other: PostTable) -> bool:
    return one is other or (one.name == other.name and one.posts.equals(other.posts))


def _show_progress(fraction: float, message: str = "", **metrics: float) -> None:
    st.progress(fraction, literal(message))


def _saved(chooser: st.delta_generator.DeltaGenerator) -> Session | None:
    names = item_names("analyses")
    if not names:
        st.info("Nothing is saved yet. Open some posts, then save them under **Share**.")
        return None
    name = chooser.selectbox("Saved analysis", names, key="analyse-saved", persist_state="session")
    version = name, Workspace().find("analyses", name).stat().st_mtime_ns
    if st.session_state.get("analyse-opened", (None,))[0] != version:
        with st.spinner("Opening the analysis"):
            analysis, settings = open_analysis(name)
        table = PostTable(analysis.source, analysis.original, {}, analysis.title)
        st.session_state["analyse-opened"] = version, _reopened(name, analysis, settings), table
    session: Session
    _, session, table = st.session_state["analyse-opened"]
    if st.toggle("Score it again with another model", key=_AGAIN, persist_state="session"):
        model = model_picker(_MODEL)
        if model.identity != session.analysis.model:
            session = _scored(SAVED, session.analysis.title, table, model, like=session)
    return make_current(session)


def _reopened(name: str, analysis: Analysis, settings: Settings) -> Session:
    """Open a saved analysis, with its model only if that is unchanged and needs no download."""
    wanted, model = analysis.model_name, None
    if not wanted.startswith(HUB_PREFIX) and wanted in item_names("models"):
        model = cached_model(wanted)
    usable = model is not None and model.identity == analysis.model and _on_this_machine(model)
    return Session(analysis, model if usable else None, settings, name)


def _on_this_machine(model: Model) -> bool:
    repo = getattr(model, "repo", "")
    return not repo or repo in st.session_state.get("downloaded-repos", ())
