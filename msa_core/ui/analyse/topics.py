"""Topic × language: how each market took each topic, and whether the gaps are real."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from msa_core.analysis import tables, wording
from msa_core.analysis.comparison import group_differences
from msa_core.analysis.estimates import summarise
from msa_core.analysis.findings import gap_posts
from msa_core.analysis.matching import MAX_TOPICS
from msa_core.analysis.model_error import MIN_LABELLED, corrected_shares
from msa_core.analysis.selection import Selection
from msa_core.analysis.view import View
from msa_core.charts.net_intervals import net_intervals
from msa_core.ui.analyse.drilldown import drilldown_chart, drilldown_sentence, drilldown_table
from msa_core.ui.analyse.keywords import keyword_editor
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import literal

_MAX_DIFFERENCES = 8


def topics(session: Session, view: View) -> None:
    """Show topics by language, their significant differences, and shares corrected for the model's error."""
    keyword_editor(session, view)
    kinds = ["topic", "lang"] if view.by_topic["score"].notna().any() else ["lang"]
    cells = summarise(view.grouped_by(kinds[0]), kinds).reset_index()
    cells = cells[cells["scored"] > 0]

    def opened(place: int, column: str = "") -> Selection:
        row = cells.iloc[place]
        posts = view.group(kinds[0], row[kinds[0]])
        title = " in ".join(wording.group_name(kind, row[kind]) for kind in kinds)
        return Selection(title, posts[posts["lang"] == row["lang"]]).narrowed(column)

    drilldown_chart(net_intervals(cells, kinds[0], by_lang=len(kinds) == 2), "topics", opened)
    note = "Each line is a 95% interval. Click a dot for its posts."
    if not view.settings.keywords and view.posts["topic"].nunique() > MAX_TOPICS:
        note += f" These are the {MAX_TOPICS} largest topics; the Topic filter reaches the others."
    st.caption(note)
    _differences(view)
    if cells["lang"].nunique() > 1:
        st.warning(wording.LANGUAGE_WARNING, icon=":material/translate:")
    st.subheader("Shares and intensity")
    drilldown_table(tables.group_table(cells, kinds), "topic-cells", opened)
    _corrected(view)


def _differences(view: View) -> None:
    tested = group_differences(view.by_topic, view.posts)
    if tested.empty:
        return
    st.subheader("Differences beyond chance")
    found = tested[tested["differs"]]
    with st.container(gap=None):
        for place, gap in found.head(_MAX_DIFFERENCES).iterrows():
            icon = ":material/translate:" if gap["kind"] == "lang" else ":material/sell:"
            sentence = wording.difference_sentence(gap)
            drilldown_sentence(sentence, f"gap-{place}", partial(gap_posts, view, gap), icon)
    if found.empty:
        st.markdown("No two groups differ beyond chance.")
    if weaker := found.iloc[_MAX_DIFFERENCES:].to_dict("records"):
        lines = (f"- {literal(wording.difference_sentence(gap))}" for gap in weaker)
        st.expander(f"{len(weaker)} weaker").markdown("\n".join(lines))
    st.caption(f"Allowing for {wording.counted(len(tested), 'comparison')}.")


def _corrected(view: View) -> None:
    found = {kind: corrected_shares(view.grouped_by(kind), kind) for kind in ("lang", "topic")}
    if all(table.empty for table in found.values()):
        st.caption(
            f"With a label column filled in for {MIN_LABELLED} or more random posts of a language or "
            "topic, its shares are corrected here for the model's error."
        )
        return
    st.subheader("Corrected for the model's error")
    for kind, table in found.items():
        if len(table):
            _corrected_table(view, table, kind)
    st.caption(
        "From the posts that carry a label in the file. It holds if those are a fair sample that the model "
        "did not train on."
    )


def _corrected_table(view: View, table: pd.DataFrame, kind: str) -> None:
    def opened(place: int, _: str) -> Selection:
        name = table.index[place]
        posts = view.group(kind, name)
        return Selection(f"{wording.group_name(kind, name)}: labelled posts", posts[posts["label"].notna()])

    drilldown_table(tables.corrected_table(table, kind), f"corrected-{kind}", opened)
