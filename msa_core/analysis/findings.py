"""What stands out in a view: the few sentences that the page and the report open with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from msa_core.analysis import wording
from msa_core.analysis.comparison import group_differences
from msa_core.analysis.drivers import Contrast, contrast
from msa_core.analysis.estimates import ALPHA
from msa_core.analysis.selection import Selection
from msa_core.analysis.timeline import Timeline
from msa_core.analysis.view import View

DRIVERS_A_SIDE = 12


@dataclass(frozen=True)
class Finding:
    """A finding.

    ``about`` is ``fall``, ``rise``, ``worst``, ``topic`` or ``lang``; ``select`` gets its posts.
    """

    about: str
    sentence: str
    select: Callable[[], Selection]


def key_findings(view: View, timeline: Timeline | None) -> list[Finding]:
    """Return the strongest shift, a topic's worst period and the strongest gaps, if they are significant."""
    found = []
    if timeline:
        for shift in timeline.strongest_shifts(1):
            sentence = f"{wording.shift_sentence(shift, timeline.step)}."
            about = "fall" if shift.change < 0 else "rise"
            found.append(Finding(about, sentence, partial(timeline.shift_posts, shift)))
        found += _worst_time(timeline)
    gaps = group_differences(view.by_topic, view.posts)
    for _, gap in gaps[gaps["differs"]].drop_duplicates("kind").iterrows():
        found.append(Finding(gap["kind"], wording.difference_sentence(gap), partial(gap_posts, view, gap)))
    return found


def gap_posts(view: View, gap: pd.Series) -> Selection:
    """Select the posts of the more negative side of a row of ``group_differences``.

    Topics are set against each other. Languages share no phrases, so there it is the complaints that are
    set against the language's other posts.
    """
    lower, higher = gap[["first", "second"] if gap["change"] > 0 else ["second", "first"]]
    if gap["kind"] == "topic":
        sides = view.group("topic", lower), view.group("topic", higher)
        return Selection(lower, *sides, f"about {higher}", "negative")
    title, posts = wording.group_name("lang", lower), view.posts
    if pd.notna(gap["within"]):
        title, posts = f"{gap['within']} in {title}", view.group("topic", gap["within"])
    posts = posts[posts["lang"] == lower]
    return Selection(
        f"{title}: negative", posts[posts["score"] < 0], posts[posts["score"] >= 0], "in its other posts"
    )


def sentiment_drivers(view: View, lang: str) -> Contrast:
    """Find the phrases that distinguish a language's negative posts (``first``) from its positive ones."""
    posts = view.posts[["text", "lang", "score", "repeat", "draw"]]
    negative, positive = posts[posts["score"] < 0], posts[posts["score"] > 0]
    return contrast(view.analysis.phrases, negative, positive, lang, DRIVERS_A_SIDE)


def _worst_time(timeline: Timeline) -> list[Finding]:
    if timeline.view.by_topic["topic"].nunique() < 2:
        return []
    return [
        Finding(
            "worst",
            wording.worst_sentence(row, timeline.step),
            partial(timeline.period_posts, row, "topic", "negative"),
        )
        for _, row in timeline.standouts("topic").head(1).iterrows()
        if row["p"] < ALPHA
    ]
