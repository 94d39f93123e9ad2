"""The Explore page's map, its lasso and its downloads."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from msa_core.charts.word_map import word_map
from msa_core.data.writing import table_bytes
from msa_core.embeddings.projection import MIN_UMAP_POINTS, LayoutSettings
from msa_core.exploration.layouts import (
    LAYOUT_TASK,
    Layout,
    drawn,
    hand_over,
    layout_key,
    points_table,
    stored_layout,
)
from msa_core.exploration.points import Points
from msa_core.languages import language_name
from msa_core.models.base import Model
from msa_core.storage import Array, content_digest
from msa_core.ui.common.job_view import offer_job
from msa_core.ui.explore.inputs import OpenSpace, Scene


def fitted_layout(opened: OpenSpace, base: Points, settings: LayoutSettings) -> Layout | None:
    """Return the UMAP layout if it is ready. If not, say that PCA is shown, and offer or follow the fit."""
    if len(base) < MIN_UMAP_POINTS:
        st.info(
            f"UMAP needs at least {MIN_UMAP_POINTS} points, so this is PCA. Add more posts or words for UMAP."
        )
        return None
    key = layout_key(opened.digest, base, settings)
    layout = stored_layout(key)
    if layout is None:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(
                "This is PCA until UMAP has been fitted for these points and settings.", width="content"
            )
            arguments = {"key": key, "settings": asdict(settings)}
            title = f"UMAP of {len(base):,} points"
            offer_job("Fit UMAP in the background", LAYOUT_TASK, arguments, title, partial(hand_over, base))
    return layout


def show_map(scene: Scene, fitted: Layout | None, dimensions: int, links: int, model: Model | None) -> None:
    """Draw the points, list what is lassoed, and offer both for download."""
    points = scene.points
    content = content_digest({"texts": points.texts, "langs": points.langs}, {})
    sentiment = _sentiment(model.identity, content, points, model) if model else None
    layout = drawn(points, fitted, dimensions)
    figure = word_map(points, layout, links, scene.marked, sentiment)
    event = st.plotly_chart(
        figure,
        key=f"map-{content[:12]}-{dimensions}",  # A selection is of rows, so it must not outlive them.
        on_select="rerun",
        selection_mode=("lasso", "box"),
        config={"displaylogo": False, "displayModeBar": True},
    )
    table = points_table(points, layout, sentiment)
    hints = [
        f"{'PCA' if fitted is None else 'UMAP'} of {len(points):,} points.",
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
