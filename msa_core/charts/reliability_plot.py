"""A reliability diagram: confidence against accuracy."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from msa_core.charts.style import GUIDE_COLOUR, chart_text, run_marker, styled


def reliability_plot(runs: Mapping[str, Mapping[str, Any]]) -> go.Figure:
    """Draw the accuracy in each of the runs' ``reliability`` bins. A larger marker stands for more posts."""
    figure = go.Figure()
    figure.add_shape(type="line", x0=0.3, y0=0.3, x1=1, y1=1, line={"color": GUIDE_COLOUR, "dash": "dot"})
    for number, (name, metrics) in enumerate(runs.items()):
        bins = metrics["reliability"]
        marker = run_marker(number, [5 + 16 * (each["rows"] / metrics["rows"]) ** 0.5 for each in bins])
        figure.add_scatter(
            x=[each["confidence"] for each in bins],
            y=[each["accuracy"] for each in bins],
            customdata=[each["rows"] for each in bins],
            name=chart_text(name),
            showlegend=True,
            mode="lines+markers",
            marker=marker | {"opacity": 1},
            line={"color": marker["color"], "width": 1.5},
            hovertemplate="%{customdata:,} posts, %{x:.0%} confident, %{y:.0%} right",
        )
    figure.update_xaxes(title="Confidence", tickformat=".0%", fixedrange=True)
    figure.update_yaxes(title="Accuracy", tickformat=".0%", fixedrange=True)
    return styled(figure)
