"""The colours and layout that all charts share. Both palettes are safe for colour-blind readers."""

import html

import plotly.graph_objects as go

SENTIMENT_COLOURS = {"negative": "#d55e00", "neutral": "#9aa3ad", "positive": "#0072b2"}
RATING_COLOURS = {-2: "#9c3d00", -1: "#e8904f", 0: "#9aa3ad", 1: "#5aa9d6", 2: "#00507d"}
# Paul Tol's muted scheme.
LANGUAGE_COLOURS = {
    "en": "#332288", "ja": "#cc6677", "zh": "#44aa99", "es": "#999933", "fr": "#88ccee",
    "de": "#882255", "it": "#117733", "pt": "#ddcc77", "ar": "#aa4499",
}  # fmt: skip
OTHER_COLOUR = "#777777"
SERIES_COLOURS = tuple(LANGUAGE_COLOURS.values())


def language_colour(code: str) -> str:
    """Return the colour of a language on every page."""
    return LANGUAGE_COLOURS.get(code, OTHER_COLOUR)


def chart_text(text: object) -> str:
    """Escape a user's text for a label or hover, where Plotly would read tags, templates and TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def styled(figure: go.Figure, height: int = 340) -> go.Figure:
    """Apply the common layout to a figure."""
    return figure.update_layout(
        template="plotly_white",
        height=height,
        margin={"l": 10, "r": 10, "t": 36, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "title": None},
    )
