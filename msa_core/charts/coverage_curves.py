"""How accuracy rises as low-confidence posts are set aside."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from msa_core.charts.style import chart_text, run_marker, styled


def coverage_curves(runs: Mapping[str, Mapping[str, Any]]) -> go.Figure:
    """Draw accuracy against the share of posts kept, from each run's ``coverage``."""
    figure = go.Figure()
    for number, (name, metrics) in enumerate(runs.items()):
        points, marker = metrics["coverage"], run_marker(number, 6)
        figure.add_scatter(
            x=[each["coverage"] for each in points],
            y=[each["accuracy"] for each in points],
            customdata=[each["confidence"] for each in points],
            name=chart_text(name),
            showlegend=True,
            mode="lines+markers",
            marker=marker,
            line={"color": marker["color"], "width": 1.5},
            hovertemplate="Cut at %{customdata:.0%} confidence: %{x:.0%} of posts kept, %{y:.1%} right",
        )
    figure.update_xaxes(title="Posts kept, the most confident first", tickformat=".0%", fixedrange=True)
    figure.update_yaxes(title="Accuracy", tickformat=".0%", fixedrange=True)
    return styled(figure)
