"""One period set against another."""

from __future__ import annotations

from contextlib import suppress

import pandas as pd
import streamlit as st

from msa_core.analysis import tables, wording
from msa_core.analysis.comparison import ALL, period_differences
from msa_core.analysis.estimates import summarise
from msa_core.analysis.periods import TwoPeriods
from msa_core.analysis.selection import Selection
from msa_core.analysis.view import View
from msa_core.charts.sentiment_shares import sentiment_shares
from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.ui.analyse.drilldown import drilldown_chart, drilldown_table
from msa_core.ui.analyse.session import Session
from msa_core.ui.analyse.trend import NO_TIMES
from msa_core.ui.common.messages import literal

_NAMES = ("First period", "Second period")


def periods(session: Session, view: View) -> None:
    """Ask for two date ranges, at first the two halves of the posts, and show how each group changed."""
    two = view.two_periods
    if two is None:
        one_day = "These posts are all from one day. The trend by hour shows how it went."
        st.info(one_day if view.posts["when"].notna().any() else NO_TIMES)
        return
    keys = [session.key(f"{name}-{'-'.join(two.days())}") for name in _NAMES]

    def typed() -> TwoPeriods:
        first, second = (st.session_state[key] for key in keys)
        if len(first) < 2 or len(second) < 2:
            raise MsaError("Give each period a first and a last day.")
        return TwoPeriods(first, second)

    def remember() -> None:
        with suppress(MsaError):  # It is shown below.
            st.session_state[session.key("chosen-periods")] = typed().days()

    for column, name, days, key in zip(st.columns(2), _NAMES, (two.first, two.second), keys, strict=True):
        column.date_input(name, days, format="YYYY-MM-DD", key=key, on_change=remember)
    try:
        _compare(view, typed())
    except MsaError as error:
        st.info(literal(error))


def _compare(view: View, two: TwoPeriods) -> None:
    both = two.sides(view.posts)
    shares = pd.concat([summarise(side) for side in both]).assign(period=_NAMES)
    drilldown_chart(
        sentiment_shares(shares, "period"),
        "period-shares",
        lambda row, sentiment: Selection(_NAMES[row], both[row]).narrowed(SENTIMENTS[sentiment]),
    )
    table = period_differences(both, two.sides(view.by_topic))

    def opened(place: int, column: str) -> Selection:
        kind, group = table["kind"].iloc[place], table["group"].iloc[place]
        posts = both if kind == ALL else two.sides(view.group(kind, group))
        own = 0 if column.endswith("first") else 1
        title = _NAMES[own] + ("" if kind == ALL else f": {wording.group_name(kind, group)}")
        return Selection(title, posts[own], posts[1 - own], f"in the {_NAMES[1 - own].lower()}")

    drilldown_table(tables.period_table(table), "periods", opened)
    st.caption("Click a number for its posts, and for the phrases that set its period apart.")
