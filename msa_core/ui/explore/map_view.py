"""The Explore page's map, its lasso and its downloads."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from msa_core.charts.word_map import word_map
from msa_core.data.writing import table_bytes
from msa_core.embeddings.projection import MIN_UMAP_POINTS
from msa_core.exploration.layouts import (
    LAYOUT_TASK,
    Layout,
    drawn,
    fitted_layouts,
    hand_over,
    layout_key,
    points_table,
    stored_layout,
)
from msa_core.exploration.points import Points, side_titles
from msa_core.languages import language_name
from msa_core.models.base import Model
from msa_core.storage import Array, content_digest
from msa_core.ui.common.browser_tab import current_tab
from msa_core.ui.common.job_view import offer_job
from msa_core.ui.common.messages import literal
from msa_core.ui.explore.inputs import OpenSpace, Scene, posts_label
from msa_core.ui.explore.state import PASTED, UPLOAD, ExploreState


def _umap(state: ExploreState, opened: OpenSpace, base: Points) -> tuple[Layout | None, str]:
    """Return the UMAP layout with its key. If it is not ready, say so, and offer or follow the fit."""
    if len(base) < MIN_UMAP_POINTS:
        st.info(
            f"UMAP needs at least {MIN_UMAP_POINTS} points, so this is PCA. Add more posts or words for UMAP."
        )
        return None, ""
    key, name = layout_key(opened.digest, base, state.settings), _layout_name(state, opened)
    layout = stored_layout(key)
    if layout is None:
        with st.container(border=True):
            st.markdown("This is PCA until UMAP has been fitted for these points and settings.")
            # Another tab lacks a user's own posts, so their layouts are not listed.
            private = state.show == "Posts" and state.posts in (UPLOAD, PASTED)
            view = None if private else {"name": name, **state.layout_choices()}
            arguments = {"key": key, "settings": asdict(state.settings), "view": view}
            title = f"UMAP of {name}"
            offer_job("Fit UMAP in the background", LAYOUT_TASK, arguments, title, partial(hand_over, base))
    return layout, key


def _layout_name(state: ExploreState, opened: OpenSpace) -> str:
    points = f"{state.words:,} words" if state.show == "Words" else posts_label(state.posts)
    settings = f"{state.neighbours} neighbours, distance {state.min_distance:g}, seed {state.seed}"
    return f"{opened.name}, {points}, {state.view}, {settings}"


def _choose_layout(state: ExploreState, shown: str) -> None:
    """List the layouts that were fitted here by name, with the one on show chosen."""
    if views := fitted_layouts():
        state.layout = shown if shown in views else None
        st.selectbox(
            "Layouts fitted here",
            views,
            None,
            lambda key: str(views[key].get("name", key)),
            placeholder="Choose one to go back to it",
            **state.bind("layout", then=lambda: state.open_layout(views.get(state.layout or "", {}))),
        )


def show_map(state: ExploreState, opened: OpenSpace, scene: Scene, model: Model | None) -> None:
    """Draw the points, list what is lassoed, and offer both for download."""
    points, dimensions, links = scene.points, state.settings.dimensions, state.links
    fitted, key = _umap(state, opened, scene.base) if state.projection == "UMAP" else (None, "")
    _choose_layout(state, key)
    content = content_digest({"texts": points.texts, "langs": points.langs, "key": key}, {})
    sentiment = _sentiment(model.identity, content, points, model) if model else None
    layout = drawn(points, fitted, dimensions)
    figure = word_map(
        points, layout, links, scene.marked, sentiment, side_titles(opened.space), current_tab().narrow
    )
    event = st.plotly_chart(
        figure,
        key=f"map-{content[:12]}-{dimensions}",  # A selection is of rows, so it must not outlive them.
        on_select="rerun",
        selection_mode=("lasso", "box"),
        config={"displaylogo": False, "displayModeBar": True},
    )
    table = points_table(points, layout, sentiment)
    hints = [
        f"PCA of {len(points):,} points."
        if fitted is None
        else f"UMAP of {len(points):,} points: {literal(_layout_name(state, opened))}.",
        "Lines join translations that the map never saw: shorter is better."
        if links and points.links
        else "",
        "Draw round a region to list it." if dimensions == 2 else "Drag to turn; the lasso is in 2D.",
    ]
    st.caption(" ".join(hints))
    with st.container(horizontal=True):
        download = partial(st.download_button, icon=":material/download:", on_click="ignore")
        download("Points (CSV)", partial(table_bytes, table, "csv"), "points.csv")
        download("Figure (HTML)", lambda: figure.to_html().encode("utf-8", "replace"), "map.html")

    rows = sorted({_row(point["customdata"]) for point in event.selection.points if "customdata" in point})
    if rows:
        st.subheader(f"{len(rows):,} in the region", anchor=False)
        chosen = table.iloc[rows].filter(["text", "lang", "sentiment"])
        columns: dict[str, Any] = {
            "text": st.column_config.TextColumn("Text", width="large"),
            "lang": "Language",
            "sentiment": st.column_config.NumberColumn("Sentiment, −1 to +1", format="%+.2f"),
        }
        st.dataframe(
            chosen.assign(lang=chosen["lang"].map(language_name)), hide_index=True, column_config=columns
        )


def _row(customdata: int | list[int]) -> int:
    return int(customdata[0] if isinstance(customdata, list) else customdata)


@st.cache_resource(max_entries=4, show_spinner="Scoring the points", scope="session")
def _sentiment(model: str, content: str, _points: Points, _model: Model) -> Array:
    return _points.sentiment(_model)
