"""Drill-down from any number to its posts: clickable charts, tables and buttons, and their dialog."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from msa_core.analysis import wording
from msa_core.analysis.drivers import Driver
from msa_core.analysis.estimates import summarise
from msa_core.analysis.glossary import gloss
from msa_core.analysis.selection import Selection, holding
from msa_core.analysis.view import View
from msa_core.labels import SENTIMENTS
from msa_core.ui.analyse.posts import post_list
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import errors_shown, literal

_WAITING, _OPENED = "drilldown", "drilldowns-opened"


def drilldown_button(label: str, key: str, select: Callable[[], Selection], **looks: Any) -> None:
    """Draw a button that opens the posts from ``select``. ``label`` is Markdown."""
    st.button(label, key, on_click=lambda: _open(select()), **{"type": "tertiary", **looks})


def drilldown_sentence(
    sentence: str, key: str, select: Callable[[], Selection], icon: str, aside: str = ""
) -> None:
    """Draw a finding that opens the posts and phrases behind it."""
    aside = f" :gray[{literal(aside)}]" if aside else ""
    drilldown_button(
        f"{literal(sentence)}{aside} :primary[**See\u00a0why**]", f"sentence-{key}", select, icon=icon
    )


def drilldown_chart(figure: go.Figure, key: str, select: Callable[..., Selection]) -> None:
    """Draw a chart whose points open posts. ``select`` is given the point's ``customdata``."""
    key = _fresh(key)

    def clicked() -> None:
        points = [
            point["customdata"] for point in st.session_state[key].selection.points if "customdata" in point
        ]
        if points:
            data = points[-1]
            _open(select(*map(int, data.values() if isinstance(data, dict) else data)))

    st.plotly_chart(
        figure, key=key, on_select=clicked, selection_mode="points", config={"displayModeBar": False}
    )


def drilldown_table(table: pd.DataFrame, key: str, select: Callable[[int, str], Selection]) -> None:
    """Draw a table whose cells open posts. ``select`` is given the row's index and the column's name."""
    key = _fresh(key)

    def clicked() -> None:
        if cells := st.session_state[key].selection.cells:
            _open(select(*cells[0]))

    numbers = {
        name: st.column_config.NumberColumn(format="localized") for name in table.select_dtypes("number")
    }
    st.dataframe(
        table,
        key=key,
        hide_index=True,
        column_config=numbers,
        on_select=clicked,
        selection_mode="single-cell",
    )


def show_drilldown(session: Session, view: View) -> None:
    """Open what was clicked, if anything was. Call it once, at the end of the page."""
    if (selection := st.session_state.pop(_WAITING, None)) is not None:
        st.dialog(literal(selection.title), width="large")(_dialog)(session, view, selection, {})


def _dialog(session: Session, view: View, selection: Selection, memory: dict[str, list[Driver]]) -> None:
    posts, key = selection.posts, _fresh("drilldown")
    mixed = posts["sentiment"].nunique() > 1
    net = f" · net sentiment {wording.net_with_interval(summarise(posts).iloc[0])}" if mixed else ""
    st.markdown(f"**{wording.counted(len(posts))}**{net}")
    if selection.others is not None:
        if "phrases" not in memory:
            with st.spinner("Finding the phrases"):
                memory["phrases"] = selection.phrases(view)
        with errors_shown():
            if phrase := _chosen_phrase(memory["phrases"], selection.against, key):
                posts = holding(view, posts, phrase)
    if mixed:
        counts = {"all": len(posts), **{name: (posts["sentiment"] == name).sum() for name in SENTIMENTS}}
        side = st.segmented_control(
            "Show", list(counts), default=selection.side or "all", required=True,
            format_func=lambda name: f"{name.capitalize()} {counts[name]:,}",
            key=f"{key}-side-{len(posts)}", label_visibility="collapsed",
        )  # fmt: skip
        posts = posts if side == "all" else posts[posts["sentiment"] == side]
    post_list(session, posts, key)


def _chosen_phrase(phrases: Sequence[Driver], against: str, key: str) -> Driver | None:
    if not phrases:
        st.caption(f"No phrase is said more than {literal(against)}.")
        return None
    labels = [_phrase_label(phrase) for phrase in phrases]
    chosen = st.pills(
        f"Said more than {literal(against)}. Click one for its posts.",
        range(len(phrases)),
        format_func=labels.__getitem__,
        key=f"{key}-phrase",
        help="Each has its share of these posts in its language. A hint could be chance.",
    )
    return None if chosen is None else phrases[chosen]


def _phrase_label(driver: Driver) -> str:
    english = f" *{literal(words)}*" if (words := gloss(driver)) else ""
    return f"**{literal(driver.text)}**{english} {driver.share:.0%}{'' if driver.significant else ', a hint'}"


def _open(selection: Selection) -> None:
    st.session_state[_WAITING] = selection
    st.session_state[_OPENED] = st.session_state.get(_OPENED, 0) + 1


def _fresh(key: str) -> str:
    """Return a key that changes after each click, so that the same point can be clicked again."""
    return f"{key}-{st.session_state.get(_OPENED, 0)}"
