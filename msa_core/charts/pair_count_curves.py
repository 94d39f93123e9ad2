"""Angle and precision against the number of training pairs."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from msa_core.alignment.aligner import PRECISION_AT
from msa_core.alignment.maps import METHODS
from msa_core.charts.style import method_colour, styled

_PANELS = {"angle_after": "Mean angle", **{f"precision_at_{k}": f"Precision@{k}" for k in PRECISION_AT}}


def pair_count_curves(curves: pd.DataFrame) -> go.Figure:
    """Draw one language's ``curve_table``, with the paper's angles dotted."""
    figure = make_subplots(cols=len(_PANELS), subplot_titles=list(_PANELS.values()), horizontal_spacing=0.06)
    for method, own in curves.groupby("method", sort=False):
        title, colour = METHODS[str(method)].title, method_colour(str(method))
        lines = [(title, column, place, "solid") for place, column in enumerate(_PANELS, 1)]
        if own["paper"].notna().any():
            lines.append((f"{title} in the paper", "paper", 1, "dot"))
        for name, column, place, dash in lines:
            value = "%{y:.1f}°" if place == 1 else "%{y:.1%}"
            figure.add_scatter(
                x=own["train_pairs"],
                y=own[column],
                name=name,
                legendgroup=name,
                showlegend=place == 1,
                mode="lines+markers",
                line={"color": colour, "dash": dash},
                marker_symbol="circle" if dash == "solid" else "circle-open",
                hovertemplate=f"{name}, K=%{{x}}: {value}<extra></extra>",
                row=1,
                col=place,
            )
    figure.update_xaxes(title="Training pairs (K)")
    figure.update_yaxes(tickformat=".1~%", rangemode="tozero")
    figure.update_yaxes(tickformat="", ticksuffix="°", rangemode="normal", col=1)
    figure.update_annotations(font_size=14)
    return styled(figure, 340).update_layout(legend_y=1.14, margin_t=70)
