"""Training and validation loss as a job reports them."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from msa_core.charts.style import SERIES_COLOURS, chart_text, styled

CURVES = {"loss": ("Training loss", "solid"), "dev_loss": ("Validation loss", "dot")}


def learning_curves(metrics: Sequence[Mapping[str, Any]]) -> go.Figure:
    """Draw each loss against the share of the run. Steps redone after a resume are drawn once."""
    figure = go.Figure()
    for (name, (title, dash)), colour in zip(CURVES.items(), SERIES_COLOURS[::2], strict=False):
        by_place = {row["fraction"]: row for row in metrics if name in row}
        rows = [by_place[place] for place in sorted(by_place)]
        if rows:
            figure.add_scatter(
                x=[row["fraction"] for row in rows],
                y=[row[name] for row in rows],
                text=[chart_text(row["message"]) for row in rows],
                name=title,
                mode="lines+markers" if len(rows) < 40 else "lines",
                line={"color": colour, "dash": dash},
                hovertemplate="%{text}: %{y:.3f}",
                showlegend=True,
            )
    figure.update_xaxes(title="Share of the longest possible run", tickformat=".0%", range=[0, 1.02])
    return styled(figure.update_yaxes(title="Loss (lower is better)"), height=280)
