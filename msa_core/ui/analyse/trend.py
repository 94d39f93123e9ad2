"""When sentiment changed, and each group's worst and best times."""

from __future__ import annotations

from functools import partial

import streamlit as st

from msa_core.analysis import tables, wording
from msa_core.analysis.selection import Selection
from msa_core.analysis.timeline import Timeline
from msa_core.analysis.trend import usable_steps
from msa_core.analysis.view import View
from msa_core.charts.sentiment_trend import SHIFT, sentiment_trend
from msa_core.ui.analyse.controls import kept
from msa_core.ui.analyse.drilldown import drilldown_chart, drilldown_sentence, drilldown_table
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import literal

NO_TIMES = "These posts have no times. If your file has them, choose its time column under the upload."
_SPLITS = {"All posts": None, "By topic": "topic", "By language": "lang"}
_MAX_SHIFTS = 12
_STANDOUTS = 10


def trend(session: Session, view: View) -> None:
    """Show the trend by hour, day or week, its shifts, and the worst and best periods."""
    timeline = Timeline.of(view)
    if timeline is None:
        st.info(NO_TIMES)
        return
    step, has_topics = timeline.step, not view.by_topic.empty
    with st.container(horizontal=True):
        key = session.key(f"step-{step}")
        st.session_state[key] = step
        st.segmented_control(
            "Step", usable_steps(view.posts), required=True, format_func=str.capitalize, key=key,
            on_change=lambda: st.session_state.update({session.key("chosen-step"): st.session_state[key]}),
        )  # fmt: skip
        splits = [name for name, kind in _SPLITS.items() if kind != "topic" or has_topics]
        split = st.segmented_control(
            "Lines", splits, default=splits[0], required=True, **kept(session, "split")
        )
    trend_chart(timeline, _SPLITS[split])
    st.subheader("Shifts beyond chance")
    strongest = timeline.strongest_shifts(_MAX_SHIFTS)
    with st.container(gap=None):
        for place, shift in enumerate(strongest):
            icon = f":material/trending_{'down' if shift.change < 0 else 'up'}:"
            sentence = f"{wording.shift_sentence(shift, step)}."
            drilldown_sentence(sentence, f"shift-{place}", partial(timeline.shift_posts, shift), icon)
    if not strongest:
        st.caption(f"None by {step}. Filter to one topic or language to look for a shift in it alone.")
    _standouts(session, timeline, _SPLITS[split] or ("topic" if has_topics else "lang"))


def trend_chart(timeline: Timeline, split: str | None = None) -> None:
    """Draw the trend chart, whose points, bars and shifts open their posts."""
    table, shifts = timeline.table(split), [] if split else timeline.shifts

    def opened(place: int, what: int) -> Selection:
        if what == SHIFT:
            return timeline.shift_posts(shifts[place])
        return timeline.period_posts(table.iloc[place], split)

    drilldown_chart(sentiment_trend(table, timeline.step, shifts, split), "trend", opened)
    undated = int(timeline.view.posts["when"].isna().sum())
    left_out = f" Left out for having no time: {wording.counted(undated)}." if undated else ""
    st.caption(
        literal(
            f"By {timeline.step}. {wording.clock_name(timeline.view)}.{left_out} Click a point for its posts."
        )
    )


def _standouts(session: Session, timeline: Timeline, kind: str) -> None:
    st.subheader(f"Worst and best {timeline.step}s")
    end = st.segmented_control(
        "Rank", ["Worst", "Best"], default="Worst", required=True, label_visibility="collapsed",
        **kept(session, "standouts"),
    )  # fmt: skip
    table = timeline.standouts(kind, best=end == "Best").head(_STANDOUTS)
    side = "negative" if end == "Worst" else "positive"
    shown = tables.standout_table(table, kind, timeline.step)
    drilldown_table(shown, "standouts", lambda row, _: timeline.period_posts(table.iloc[row], kind, side))
    st.caption("Ranked by the cautious end of the interval, so a few posts cannot lead. Click a row for why.")
