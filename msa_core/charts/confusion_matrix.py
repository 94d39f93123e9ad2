"""A confusion matrix as a heat map."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from msa_core.charts.style import styled


def confusion_matrix(counts: Sequence[Sequence[int]], classes: Sequence[str]) -> go.Figure:
    """Draw each cell as a share of its row. ``counts`` has a last column for unscored posts."""
    table, answers = np.array(counts), [*classes, "unscored"]
    if not table[:, -1].any():
        table, answers = table[:, :-1], answers[:-1]
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    cells = [
        [
            f"<b>{share:.0%}</b><br>{count:,}" if row.any() else ""
            for share, count in zip(own, row, strict=True)
        ]
        for own, row in zip(shares, table, strict=True)
    ]
    heatmap = go.Heatmap(
        z=shares,
        x=[name.replace(" ", "<br>") for name in answers],
        y=list(classes),
        text=cells,
        texttemplate="%{text}",
        textfont_size=12,
        hovertemplate="Labelled %{y}, answered %{x}:<br>%{text} posts<extra></extra>",
        colorscale=[[0, "#f5f7f9"], [1, "#1d2733"]],
        zmin=0,
        zmax=1,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    figure = go.Figure(heatmap)
    figure.update_xaxes(title="The model's answer", fixedrange=True, autotickangles=[0, 90])
    figure.update_yaxes(title="The label", autorange="reversed", fixedrange=True)
    return styled(figure, 100 + 54 * len(classes)).update_layout(margin_t=4)
