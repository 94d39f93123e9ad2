"""The filters and counting choices that act on everything below them."""

from __future__ import annotations

from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from msa_core.analysis.matching import keyword_topics
from msa_core.analysis.periods import local_times
from msa_core.analysis.scored import WEIGHTS
from msa_core.analysis.view import Settings
from msa_core.labels import SENTIMENTS
from msa_core.languages import language_name
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import errors_shown

_MAX_TOPIC_CHOICES = 1000
_AS_WRITTEN = "As written in the file"
_SEARCH_HELP = 'All words must occur. Also: `"a phrase"`, `-without`, `this OR that`.'


def kept(session: Session, name: str) -> dict[str, Any]:
    """Return the arguments that make a control keep its value across sections and pages."""
    return {"key": session.key(name), "persist_state": "session"}


def keyword_lines(session: Session) -> str:
    """Return the keyword topics as they were typed, a line each."""
    opening = "\n".join(", ".join(words) for words in session.opening.keywords.values())
    return str(st.session_state.setdefault(session.key("keywords"), opening))


def draw_controls(session: Session) -> Settings:
    """Draw the row of filters, and return them with what the sections have chosen."""
    opening, posts = session.opening, session.analysis.posts
    keywords: dict[str, list[str]] = {}
    with errors_shown():
        keywords = keyword_topics(keyword_lines(session).splitlines())
    searching, by_lang, by_topic, by_day, more = st.columns(
        [2.5, 2.4, 2.4, 3.3, 1.4], vertical_alignment="bottom"
    )
    search = searching.text_input(
        "Search", opening.search, help=_SEARCH_HELP, icon=":material/search:", **kept(session, "search")
    )
    langs = by_lang.multiselect(
        "Language",
        list(dict.fromkeys([*posts["lang"].value_counts().index, *opening.langs])),
        opening.langs,
        format_func=language_name,
        placeholder="All",
        **kept(session, "langs"),
    )
    names = list(keywords or posts["topic"].value_counts().index[:_MAX_TOPIC_CHOICES])
    topics = by_topic.multiselect(
        "Topic",
        names,
        [name for name in opening.topics if name in names],
        placeholder="All" if names else "None in the file",
        disabled=not names,
        **kept(session, "topics"),
    )
    with more.popover("More", icon=":material/tune:", width="stretch"):
        counting = _counting(session)
    with by_day:
        days = _days(session, counting["zone"], counting["written_in"])
    step = st.session_state.get(session.key("chosen-step"), opening.step)
    periods = st.session_state.get(session.key("chosen-periods"), opening.periods)
    return Settings(search, langs, topics, **days, **counting, step=step, keywords=keywords, periods=periods)


def _counting(session: Session) -> dict[str, Any]:
    opening, analysis = session.opening, session.analysis
    sentiments = st.pills(
        "Only these sentiments", SENTIMENTS, selection_mode="multi", default=opening.sentiments,
        format_func=str.capitalize, **kept(session, "sentiments"),
    )  # fmt: skip
    fold = st.toggle("Count retweets and copies once", opening.fold, **kept(session, "fold"))
    weights = ["equally", *(name for name in WEIGHTS if analysis.has(name))]
    weight = st.radio(
        "Weight posts",
        weights,
        weights.index(opening.weight) if opening.weight in weights else 0,
        format_func=lambda name: f"By {name}" if name in WEIGHTS else "Equally",
        help="A few big accounts can decide a weighted result, and its interval widens to show it.",
        disabled=len(weights) == 1,
        **kept(session, "weight"),
    )
    zone, written_in = None, opening.written_in
    if analysis.has("time"):
        zones = _zones() if analysis.zoned else [_AS_WRITTEN, *_zones()]
        chosen = st.selectbox("Time zone", zones, _place(zones, opening.zone), **kept(session, "zone"))
        zone = None if chosen == zones[0] else chosen
        if zone and not analysis.zoned:
            written_in = st.selectbox(
                "The file's times are in",
                _zones(),
                _place(_zones(), written_in),
                **kept(session, "written-in"),
            )
    weighted = weight if weight in WEIGHTS else None
    return {
        "sentiments": list(sentiments),
        "fold": fold,
        "weight": weighted,
        "zone": zone,
        "written_in": written_in,
    }


def _days(session: Session, zone: str | None, written_in: str) -> dict[str, Any]:
    if not session.analysis.has("time"):
        st.text_input("Dates", placeholder="None in the file", disabled=True)
        return {}
    when = local_times(session.analysis.posts["time"].agg(["min", "max"]), zone, written_in)
    opening = [
        date.fromisoformat(day) for day in (session.opening.first_day, session.opening.last_day) if day
    ]
    limits = [*opening, *(time.date() for time in when), *st.session_state.get(session.key("days"), ())]
    chosen = st.date_input(
        "Dates", [*opening], min(limits), max(limits), format="YYYY-MM-DD", **kept(session, "days")
    )
    return dict(zip(("first_day", "last_day"), (day.isoformat() for day in chosen), strict=False))


def _place(choices: list[str], wanted: str | None) -> int:
    return choices.index(wanted) if wanted in choices else 0


@cache
def _zones() -> list[str]:
    return [
        "UTC",
        *sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc")),
    ]
