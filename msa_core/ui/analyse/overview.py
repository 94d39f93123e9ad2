"""The headline numbers, and who is talking in which language about what."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from msa_core.analysis import tables, wording
from msa_core.analysis.findings import Finding, key_findings
from msa_core.analysis.selection import Selection
from msa_core.analysis.timeline import Timeline
from msa_core.analysis.view import View
from msa_core.charts.sentiment_shares import sentiment_shares
from msa_core.labels import SENTIMENTS
from msa_core.ui.analyse.drilldown import (
    drilldown_button,
    drilldown_chart,
    drilldown_sentence,
    drilldown_table,
)
from msa_core.ui.analyse.session import Session
from msa_core.ui.analyse.trend import trend_chart
from msa_core.ui.common.messages import literal

_MANY_REPEATS = 0.05
_CHEVRON = ":material/chevron_right:"
_ICONS = {
    "fall": "trending_down",
    "rise": "trending_up",
    "worst": "event_busy",
    "topic": "sell",
    "lang": "translate",
}
_NET_HELP = "The positive share less the negative share, from −100 to +100, with its 95% interval."
_INTENSITY_HELP = "The mean strength, from −2 (very negative) to +2 (very positive), with its 95% interval."


def headline(view: View) -> None:
    """Show six headline numbers with their intervals, each opening its posts, and what they leave out."""
    overall, posts = view.overall, view.posts
    everything = Selection("All posts", posts)
    tiles = [
        ("Posts", f"{overall['posts']:,.0f}", f"{overall['scored']:,.0f} scored", None),
        ("Net sentiment", wording.points(overall["net"]), wording.interval(overall, "net"), _NET_HELP),
        *(
            (name.capitalize(), _percent(overall[name]), wording.interval(overall, name), None)
            for name in SENTIMENTS
        ),
        (
            "Intensity",
            wording.signed(overall["intensity"], 2),
            wording.interval(overall, "intensity"),
            _INTENSITY_HELP,
        ),
    ]
    for column, (name, value, detail, hint) in zip(st.columns(len(tiles)), tiles, strict=True):
        with column.container(border=True, gap=None):
            st.metric(name, value, help=hint)
            opened = partial(everything.narrowed, name)
            drilldown_button(_link(detail), f"tile-{name}", opened, icon=_CHEVRON, icon_position="right")
    notes = literal(" ".join(_notes(view)))
    if unscored := int(overall["posts"] - overall["scored"]):
        left, right = st.columns([5, 1], vertical_alignment="center")
        left.caption(notes)
        with right:
            opened = partial(_unscored, posts)
            drilldown_button(
                _link(f"{unscored:,} not scored"),
                "tile-unscored",
                opened,
                icon=_CHEVRON,
                icon_position="right",
            )
    else:
        st.caption(notes)


def overview(session: Session, view: View) -> None:
    """Show the key findings, the trend, the shares by language and topic, and the top authors."""
    timeline = Timeline.of(view)
    _findings(key_findings(view, timeline))
    if timeline:
        trend_chart(timeline)
    kinds = {
        kind: table for kind in ("lang", "topic") if len(table := tables.ranked(view.grouped_by(kind), kind))
    }
    for column, (kind, table) in zip(st.columns(len(kinds)), kinds.items(), strict=True):
        with column:
            st.subheader(f"By {tables.HEADINGS[kind].lower()}")
            drilldown_chart(
                sentiment_shares(table, kind), f"shares-{kind}", partial(_share, view, table, kind)
            )
    if view.posts["author"].notna().any():
        st.subheader("Top authors")
        authors = tables.top_authors(view.posts)
        names = authors["author"].tolist()
        drilldown_table(
            tables.author_table(authors),
            "authors",
            lambda row, _: Selection(names[row], view.group("author", names[row])),
        )


def _findings(found: list[Finding]) -> None:
    if not found:
        return
    with st.container(border=True, gap=None):
        st.markdown("**What stands out beyond chance**")
        for each in found:
            aside = wording.LANGUAGE_HINT if each.about == "lang" else ""
            drilldown_sentence(
                each.sentence,
                each.about,
                each.select,
                f":material/{_ICONS.get(each.about, 'insights')}:",
                aside,
            )


def _share(view: View, table: pd.DataFrame, kind: str, row: int, sentiment: int) -> Selection:
    name = table[kind].iloc[row]
    return Selection(wording.group_name(kind, name), view.group(kind, name)).narrowed(SENTIMENTS[sentiment])


def _unscored(posts: pd.DataFrame) -> Selection:
    return Selection("Not scored", posts[posts["score"].isna()])


def _link(words: str) -> str:
    return f":primary[{literal(words)}]"


def _percent(share: float) -> str:
    return wording.NONE if pd.isna(share) else f"{share:.0%}"


def _notes(view: View) -> list[str]:
    settings, posts = view.settings, view.posts
    notes = [f"Scored by {view.analysis.model}. Ranges are 95% intervals.", wording.unscored_sentence(posts)]
    if settings.sentiments:
        notes.append(f"Only {' and '.join(settings.sentiments)} posts are shown.")
    if settings.fold:
        notes.append(f"Folded away: {wording.counted(view.repeats, 'repeat')}.")
    elif view.repeats > _MANY_REPEATS * len(posts):
        notes.append(
            f"{view.repeats:,} are retweets or copies, which narrow the intervals: fold them under More."
        )
    if settings.weight:
        size = view.overall["effective"]
        notes.append(f"Weighted by {settings.weight}, these tell as much as {size:,.0f} equal posts.")
    if checked := int(posts["checked"].sum()):
        notes.append(f"Counting your answers from Review for {wording.counted(checked)}.")
    return notes
