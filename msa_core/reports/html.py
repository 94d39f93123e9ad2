"""The dashboard as one HTML page that needs no network."""

from __future__ import annotations

import itertools
from datetime import date
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from msa_core import __version__
from msa_core.analysis import findings, quoting, tables, wording
from msa_core.analysis.comparison import group_differences, period_differences
from msa_core.analysis.drivers import Driver, main_languages
from msa_core.analysis.estimates import summarise
from msa_core.analysis.glossary import gloss
from msa_core.analysis.model_error import corrected_shares
from msa_core.analysis.periods import TwoPeriods
from msa_core.analysis.selection import Selection
from msa_core.analysis.timeline import Timeline
from msa_core.analysis.view import View
from msa_core.charts.driver_bars import driver_bars
from msa_core.charts.net_intervals import net_intervals
from msa_core.charts.sentiment_shares import sentiment_shares
from msa_core.charts.sentiment_trend import sentiment_trend
from msa_core.models.base import Model
from msa_core.paths import ASSETS
from msa_core.preprocessing.symbols import UNPRINTABLE

MAX_SHIFTS = 6
MAX_DIFFERENCES = 10
MAX_LANGUAGES = 6
POST_CHARACTERS = 600


def html_report(view: View, model: Model | None = None) -> str:
    """Render the report of a view. Given the ``model`` that scored it, quoted posts have words marked."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(_Report(view, model).content())
    return UNPRINTABLE.sub("\ufffd", page).replace("/*plotly*/", get_plotlyjs(), 1)


class _Report:
    def __init__(self, view: View, model: Model | None) -> None:
        self.view, self.model = view, model
        self._numbers = itertools.count()

    def content(self) -> dict[str, Any]:
        view, posts = self.view, self.view.posts
        scored = bool(view.overall["scored"])
        return {
            "wording": wording,
            "style": Markup((ASSETS / "style.css").read_text("utf-8")),
            "version": __version__,
            "today": wording.period_name(pd.Timestamp(date.today()), "day"),
            "title": view.analysis.title,
            "model": view.analysis.model,
            "settings": wording.settings_sentences(view.settings),
            "overall": view.overall,
            "weighted": view.settings.weight is not None,
            "unscored": wording.unscored_sentence(posts),
            "checked": int(posts["checked"].sum()),
            "scored": scored,
            **(self._sections() if scored else {}),
        }

    def _sections(self) -> dict[str, Any]:
        view, posts = self.view, self.view.posts
        timeline = Timeline.of(view)
        return {
            "findings": [
                (finding, self._phrases(finding.select())[:4])
                for finding in findings.key_findings(view, timeline)
            ],
            "shares": [
                self._chart(sentiment_shares(table, kind))
                for kind in ("lang", "topic")
                if len(table := tables.ranked(view.grouped_by(kind), kind))
            ],
            "trend": self._trend(timeline) if timeline else None,
            "periods": self._periods(view.two_periods) if view.two_periods else None,
            "groups": self._groups(),
            "drivers": [self._drivers(lang) for lang in main_languages(posts)[:MAX_LANGUAGES]],
            "authors": tables.author_table(tables.top_authors(posts))
            if posts["author"].notna().any()
            else None,
            "examples": {
                side: self._quotes(posts[posts["sentiment"] == side], 5) for side in ("negative", "positive")
            },
        }

    def _trend(self, timeline: Timeline) -> dict[str, Any]:
        strongest = timeline.strongest_shifts(MAX_SHIFTS)
        kind = "topic" if self.view.by_topic["score"].notna().any() else "lang"
        lowest = timeline.standouts(kind).head(5)
        worst = timeline.period_posts(lowest.iloc[0], kind, "negative") if len(lowest) else None
        return {
            "step": timeline.step,
            "clock": wording.clock_name(self.view),
            "undated": int(self.view.posts["when"].isna().sum()),
            "chart": self._chart(sentiment_trend(timeline.table(), timeline.step, timeline.shifts)),
            "shifts": [self._story(timeline.shift_posts(shift)) for shift in strongest],
            "more": len(timeline.shifts) - len(strongest),
            "lowest": tables.standout_table(lowest, kind, timeline.step),
            "worst": self._story(worst) if worst else None,
        }

    def _story(self, chosen: Selection) -> dict[str, Any]:
        phrases = self._phrases(chosen)
        telling = chosen.posts[chosen.posts["sentiment"] == chosen.side]
        holding = telling[telling.index.isin([row for phrase, _ in phrases[:3] for row in phrase.rows])]
        return {
            "title": chosen.title,
            "against": chosen.against,
            "phrases": phrases,
            "posts": self._quotes(holding if len(holding) >= 3 else telling, 3),
        }

    def _phrases(self, chosen: Selection) -> list[tuple[Driver, str]]:
        return [(phrase, gloss(phrase)) for phrase in chosen.phrases(self.view)]

    def _periods(self, two: TwoPeriods) -> dict[str, Any]:
        table = period_differences(two.sides(self.view.posts), two.sides(self.view.by_topic))
        return {
            "names": [wording.days_name(*days) for days in (two.first, two.second)],
            "table": tables.period_table(table),
        }

    def _groups(self) -> dict[str, Any]:
        view = self.view
        cells = summarise(view.by_topic, ["topic", "lang"]).reset_index()
        cells = cells[cells["scored"] > 0]
        languages = tables.ranked(view.posts, "lang")
        differences = group_differences(view.by_topic, view.posts)
        found = differences[differences["differs"]].to_dict("records")
        return {
            "chart": self._chart(
                net_intervals(cells, "topic", True) if len(cells) else net_intervals(languages, "lang")
            ),
            "table": tables.group_table(
                *((cells, ["topic", "lang"]) if len(cells) else (languages, ["lang"]))
            ),
            "tested": len(differences),
            "differences": [wording.difference_sentence(row) for row in found[:MAX_DIFFERENCES]],
            "more": max(len(found) - MAX_DIFFERENCES, 0),
            "several_languages": len(languages) > 1,
            "corrected": [
                tables.corrected_table(table, kind)
                for kind in ("lang", "topic")
                if len(table := corrected_shares(view.grouped_by(kind), kind))
            ],
        }

    def _drivers(self, lang: str) -> dict[str, Any]:
        found = findings.sentiment_drivers(self.view, lang)
        sides: list[tuple[list[Driver], str, str]] = [
            (found.first, "negative", "positive"),
            (found.second, "positive", "negative"),
        ]
        charts = [
            self._chart(driver_bars(drivers, [gloss(each) for each in drivers], side, other))
            for drivers, side, other in sides
            if drivers
        ]
        return {"language": wording.group_name("lang", lang), "charts": charts, "contrast": found}

    def _quotes(self, posts: pd.DataFrame, limit: int) -> list[dict[str, Any]]:
        distinct = posts.drop_duplicates("repeat")
        return [
            {
                "pieces": self._pieces(post["text"], post["lang"]),
                "lang": post["lang"],
                "sentiment": post["sentiment"],
                "byline": quoting.byline(post),
                "link": quoting.post_link(post["url"]),
            }
            for _, post in distinct.loc[quoting.ordered(distinct)[:limit]].iterrows()
        ]

    def _pieces(self, text: str, lang: str) -> list[tuple[str, str]]:
        """Split the text into spans, each with the sentiment that it pushes towards, if any."""
        pieces, done = [], 0
        for start, end, weight in self.model.explain(text, lang) if self.model else []:
            if end <= POST_CHARACTERS:
                pieces += [
                    (text[done:start], ""),
                    (text[start:end], "positive" if weight > 0 else "negative"),
                ]
                done = end
        return [*pieces, (text[done:POST_CHARACTERS] + "…" * (len(text) > POST_CHARACTERS), "")]

    def _chart(self, figure: go.Figure) -> Markup:
        """Render a chart as HTML. Plotly's JSON escapes ``<``, so a label cannot end its script."""
        return Markup(
            figure.to_html(
                full_html=False,
                include_plotlyjs=False,
                div_id=f"chart-{next(self._numbers)}",
                default_height=f"{figure.layout.height}px",
                config={"displayModeBar": False, "responsive": True},
            )
        )
