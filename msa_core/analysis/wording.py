"""Numbers and findings in an analyst's words. Net sentiment is given in points, from −100 to +100."""

from collections.abc import Mapping
from datetime import date
from typing import Any, TypeAlias

import pandas as pd

from msa_core.analysis.trend import STEPS, Shift
from msa_core.analysis.view import Settings, View
from msa_core.languages import language_name

Row: TypeAlias = Mapping[Any, Any] | pd.Series
NONE = "–"
LANGUAGE_HINT = "The gap may be partly the model's error."
LANGUAGE_WARNING = (
    "The model errs differently in each language, so a gap between languages may be partly the "
    "model's. Read some of the posts before you report one."
)


def signed(value: float, digits: int = 0) -> str:
    """Format a number with its sign: ``+12``, ``−3`` or ``0``."""
    if pd.isna(value):
        return NONE
    return f"{value:+.{digits}f}".replace("-", "−") if round(value, digits) else f"{0:.{digits}f}"


def points(net: float) -> str:
    """Format net sentiment, or a change in it, in points."""
    return signed(100 * net)


def interval(row: Row, measure: str) -> str:
    """Format the 95% interval of ``net``, ``intensity`` or a share."""
    low, high = row[f"{measure}_low"], row[f"{measure}_high"]
    if pd.isna(low):
        return NONE
    if measure == "intensity":
        return f"{signed(low, 2)} to {signed(high, 2)}"
    return f"{points(low)} to {points(high)}" if measure == "net" else f"{100 * low:.0f}–{high:.0%}"


def net_with_interval(row: Row) -> str:
    """Format net sentiment with its interval: ``−12 (−20 to −4)``."""
    return NONE if pd.isna(row["net"]) else f"{points(row['net'])} ({interval(row, 'net')})"


def share_with_interval(row: Row, sentiment: str) -> str:
    """Format a share with its interval: ``41% (35–47%)``."""
    return NONE if pd.isna(row[sentiment]) else f"{row[sentiment]:.0%} ({interval(row, sentiment)})"


def counted(count: float, noun: str = "post") -> str:
    """Format a count with its noun: ``1 post``, ``1,200 posts``."""
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def group_name(kind: str | None, name: str) -> str:
    """Return a language's name, or any other group's name as it is written."""
    return language_name(name) if kind == "lang" else name


def period_name(start: pd.Timestamp, step: str) -> str:
    """Format a period as ``Tue 10 Nov 2026``, with the hour or as a week if that is the step."""
    day = f"{start.day} {start:%b %Y}"
    if step == "week":
        return f"Week of {day}"
    return f"{start:%a} {day}" + (f", {start:%H}:00" if step == "hour" else "")


def days_name(first: date, last: date) -> str:
    """Format a date range as ``2 Nov 2026 to 9 Nov 2026``, or as its one day."""
    return " to ".join(dict.fromkeys(f"{day.day} {day:%b %Y}" for day in (first, last)))


def shift_sentence(shift: Shift, step: str) -> str:
    """Describe when net sentiment moved, and from what to what."""
    verb = "fell" if shift.change < 0 else "rose"
    move = f"{verb} from {points(shift.before)} to {points(shift.after)}"
    after, before = (
        (late - early) // STEPS[step] for early, late in ((shift.at, shift.end), (shift.start, shift.at))
    )
    windows = f"{counted(after, step)} against the {f'{before:,} ' if before > 1 else 'one '}before"
    return f"{period_name(shift.at, step)}: net sentiment {move} ({windows})"


def worst_sentence(row: Row, step: str) -> str:
    """Describe the first row of ``standout_periods`` by topic."""
    return (
        f"{row['topic']} had the worst {step}: {period_name(row['period'], step)}, "
        f"at {points(row['net'])} against {points(row['usual'])} at other times."
    )


def difference_sentence(row: Row) -> str:
    """Describe one row of ``group_differences``, the more negative group first."""
    sides = sorted([(row["before"], row["first"]), (row["after"], row["second"])])
    lower, higher = (f"{group_name(row['kind'], name)} ({points(net)})" for net, name in sides)
    if row["kind"] == "topic":
        return f"Posts about {lower} are more negative than posts about {higher}."
    opening = "Overall" if pd.isna(row["within"]) else f"About {row['within']}"
    return f"{opening}, posts in {lower} are more negative than posts in {higher}."


def unscored_sentence(posts: pd.DataFrame) -> str:
    """Say how many posts are unscored and why, or return "" if none is."""
    reasons = {"empty": "with no text to read", "unsupported": "in a language that the model lacks"}
    counts = posts["status"].value_counts()
    found = [f"{counted(counts[status])} {why}" for status, why in reasons.items() if counts.get(status)]
    return f"Not scored, and left out of every share: {' and '.join(found)}." if found else ""


def clock_name(view: View) -> str:
    """Say which time zone the days and hours are in."""
    zone = view.settings.zone or ("UTC" if view.analysis.zoned else None)
    return f"Times are in {zone}" if zone else "Times are as written in the file"


def settings_sentences(settings: Settings) -> list[str]:
    """Describe which posts were counted, and how."""
    stated = {
        "Search": settings.search.strip(),
        "Languages": ", ".join(map(language_name, settings.langs)),
        "Topics": ", ".join(settings.topics),
        "Sentiment": ", ".join(settings.sentiments),
        "From": settings.first_day,
        "To": settings.last_day,
        "Weighted by": settings.weight,
        "Retweets and copies": "counted once" if settings.fold else "",
        **{f"Topic “{name}”": ", ".join(words) for name, words in settings.keywords.items()},
    }
    return [f"{name}: {value}" for name, value in stated.items() if value]
