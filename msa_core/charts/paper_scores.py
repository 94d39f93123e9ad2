"""A reproduction's systems, each beside the paper's own score."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from msa_core.charts.style import chart_text, run_marker, styled


def paper_scores(rows: Sequence[Mapping[str, Any]], title: str) -> go.Figure:
    """Draw rows of one metric. An error bar is the row's interval, else one standard deviation."""
    figure, marker = go.Figure(), run_marker(0, 10)
    figure.add_scatter(
        x=[row["mean"] for row in rows],
        y=[chart_text(row["system"]) for row in rows],
        error_x={
            "array": [row["high"] - row["mean"] if "high" in row else row["sd"] for row in rows],
            "arrayminus": [row["mean"] - row["low"] if "low" in row else row["sd"] for row in rows],
            "color": marker["color"],
            "width": 0,
        },
        name="MSA",
        marker=marker,
    )
    if printed := [row for row in rows if row["paper"] is not None]:
        figure.add_scatter(
            x=[row["paper"] for row in printed],
            y=[chart_text(row["system"]) for row in printed],
            name="The paper",
            marker=run_marker(1, 10),
        )
    figure.update_traces(mode="markers", hovertemplate="%{y}: %{x:.3f}", showlegend=True)
    figure.update_xaxes(title=chart_text(title), fixedrange=True, showgrid=True)
    figure.update_yaxes(autorange="reversed", fixedrange=True, dtick=1)
    return styled(figure, 110 + 26 * len(rows))
