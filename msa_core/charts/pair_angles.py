"""Two maps against each other, pair by pair."""

import plotly.graph_objects as go

from msa_core.alignment.aligner import Result
from msa_core.alignment.maps import METHODS
from msa_core.charts.style import BEFORE_COLOUR, chart_text, method_colour, styled


def pair_angles(across: Result, up: Result) -> go.Figure:
    """Draw a point for each held-out pair, coloured by the map that ranks its translation higher."""
    first, second = METHODS[across.method].title, METHODS[up.method].title
    groups = (
        (f"{first} ranks it higher", across.ranks < up.ranks, method_colour(across.method)),
        (f"{second} ranks it higher", across.ranks > up.ranks, method_colour(up.method)),
        ("Same rank", across.ranks == up.ranks, BEFORE_COLOUR),
    )
    figure = go.Figure()
    for name, chosen, colour in groups:
        rows = chosen.nonzero()[0]
        hover = [
            f"<b>{chart_text(across.words[row][1])} → {chart_text(across.words[row][0])}</b><br>"
            f"{first}: {across.after[row]:.1f}°, rank {across.ranks[row]:,}<br>"
            f"{second}: {up.after[row]:.1f}°, rank {up.ranks[row]:,}"
            for row in rows
        ]
        figure.add_scatter(
            x=across.after[rows],
            y=up.after[rows],
            mode="markers",
            name=f"{name} ({len(rows)})",
            marker={"color": colour, "size": 6, "opacity": 0.75},
            hovertext=hover,
            hoverinfo="text",
        )
    low, high = min(across.after.min(), up.after.min()), max(across.after.max(), up.after.max())
    figure.add_shape(type="line", x0=low, y0=low, x1=high, y1=high, line={"color": "#888", "dash": "dot"})
    figure.update_xaxes(title=f"Angle under {first}", ticksuffix="°")
    return styled(figure.update_yaxes(title=f"Angle under {second}", ticksuffix="°"), 380)
