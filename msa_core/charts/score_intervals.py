"""One metric with its interval: one row per language, and one dot per run."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from msa_core.charts.style import chart_text, run_marker, styled
from msa_core.evaluation.metrics import MEASURES, written
from msa_core.languages import language_name


def score_intervals(runs: Mapping[str, Mapping[str, Any]], measure: str) -> go.Figure:
    """Draw one metric from each run's ``by_lang``."""
    langs = list(dict.fromkeys(lang for metrics in runs.values() for lang in metrics["by_lang"]))
    figure = go.Figure()
    for number, (name, metrics) in enumerate(runs.items()):
        scored = {lang: own for lang, own in metrics["by_lang"].items() if own.get(measure) is not None}
        values = [own[measure] for own in scored.values()]
        bounds = [own["intervals"].get(measure, [own[measure]] * 2) for own in scored.values()]
        marker = run_marker(number, 11)
        figure.add_scatter(
            x=values,
            y=[langs.index(lang) + 0.7 * ((number + 0.5) / len(runs) - 0.5) for lang in scored],
            error_x={
                "array": [high - value for value, (_, high) in zip(values, bounds, strict=True)],
                "arrayminus": [value - low for value, (low, _) in zip(values, bounds, strict=True)],
                "color": marker["color"],
                "width": 0,
            },
            mode="markers",
            marker=marker,
            name=chart_text(name),
            showlegend=True,
            hovertext=[
                f"{chart_text(name)}<br>{written(own, measure)}<br>{own['rows']:,} posts"
                for own in scored.values()
            ],
            hoverinfo="text",
        )
    for row in range(1, len(langs)):
        figure.add_shape(
            type="line", xref="paper", x0=0, x1=1, y0=row - 0.5, y1=row - 0.5, line_color="#e6e9ed"
        )
    figure.update_xaxes(title=MEASURES[measure].title, fixedrange=True, showgrid=True)
    figure.update_yaxes(
        tickvals=list(range(len(langs))),
        ticktext=[chart_text(language_name(lang)) for lang in langs],
        range=[len(langs) - 0.5, -0.5],
        fixedrange=True,
        showgrid=False,
        zeroline=False,
    )
    return styled(figure, 110 + len(langs) * max(40, 18 * len(runs)))
