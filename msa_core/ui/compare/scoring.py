"""Choosing labelled posts and models, and the job that scores them."""

from functools import partial
from pathlib import PurePath

import pandas as pd
import streamlit as st

from msa_core import jobs
from msa_core.charts.style import MAX_RUNS
from msa_core.evaluation.runs import SCORING_TASK, hand_over
from msa_core.evaluation.splits import in_split, splits_of
from msa_core.ui.common.job_view import job_panel
from msa_core.ui.common.pickers import FROM_HUB, cached_model, downloaded, hub_classifier, item_names
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace.datasets import load_posts

_UPLOAD, _STORED = "Upload a file", "A stored data set"
_WATCHED = "compare-watched"


def scoring_form() -> None:
    """Ask for posts, a split and models, with a button that queues the scoring job."""
    chosen = _posts()
    if chosen is None:
        return
    data, posts = chosen
    left, right = st.columns([3, 1])
    splits = splits_of(posts)
    split = (
        right.selectbox("Split", [*splits, None], format_func=lambda name: name or "All") if splits else None
    )
    names = item_names("models")
    models = left.multiselect(
        "Models", [*names, FROM_HUB], names[:1], key="compare-models", max_selections=MAX_RUNS
    )
    models = [hub_classifier("compare-hub") if name == FROM_HUB else name for name in models]
    ready = bool(models) and all(name and _at_hand(name) for name in models)
    st.caption(
        "Use posts that the models did not train on. A run keeps its posts in the workspace until you "
        "delete it in the Library."
    )
    if st.button("Score", type="primary", disabled=not ready):
        arguments = {"models": models, "data": data, "split": split}
        job = jobs.submit(
            SCORING_TASK, arguments, f"Scoring {data}", partial(hand_over, in_split(posts, split))
        )
        st.session_state.setdefault(_WATCHED, set()).add(job.id)
        st.rerun()


def scoring_progress() -> list[str]:
    """Show the active jobs and the newest failed one, and return the runs that have just finished."""
    watched, finished = st.session_state.setdefault(_WATCHED, set()), []
    for number, job in enumerate(jobs.list_jobs(SCORING_TASK)):
        if job.status == "done" and job.id in watched:
            watched.discard(job.id)
            finished += job.result["runs"]
        elif job.status != "done" and (job.active or number == 0 or job.id in watched):
            watched.add(job.id)
            now = job_panel(job.id, curves=False)
            if now is not None and now.status == "done":
                st.rerun()
    return finished


def _posts() -> tuple[str, pd.DataFrame] | None:
    stored = item_names("datasets")
    if (
        stored
        and st.radio("Posts from", [_UPLOAD, _STORED], horizontal=True, key="compare-source") == _STORED
    ):
        name = st.selectbox("Data set", stored, key="compare-stored")
        return name, load_posts(name).posts
    table = posts_uploader("compare", need_labels=True)
    return None if table is None else (PurePath(table.name).stem, table.posts)


def _at_hand(name: str) -> bool:
    repo = getattr(cached_model(name), "repo", "")
    return not repo or downloaded(repo, f"compare-{name}")
