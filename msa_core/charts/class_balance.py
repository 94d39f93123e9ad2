"""How many labelled posts each language has of each sentiment."""

import pandas as pd
import plotly.graph_objects as go

from msa_core.charts.style import SENTIMENT_COLOURS, chart_text, styled
from msa_core.languages import language_name

MAX_LANGUAGES = 9


def class_balance(counts: pd.DataFrame) -> go.Figure:
    """Draw stacked bars from counts by language (rows, the largest first) and sentiment (columns)."""
    shown = counts.iloc[:MAX_LANGUAGES].rename(index=language_name)
    if len(counts) > MAX_LANGUAGES:
        shown.loc["Other languages"] = counts.iloc[MAX_LANGUAGES:].sum()
    figure = go.Figure()
    for sentiment, colour in SENTIMENT_COLOURS.items():
        figure.add_bar(
            x=shown[sentiment],
            y=[chart_text(name) for name in shown.index],
            name=sentiment.capitalize(),
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:,}",
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hovertemplate="%{y}: %{x:,} posts",
        )
    figure.update_yaxes(autorange="reversed").update_xaxes(title="Labelled posts")
    styled(figure, height=110 + 36 * len(shown))
    return figure.update_layout(
        barmode="stack", legend_traceorder="normal", uniformtext={"minsize": 10, "mode": "hide"}
    )
