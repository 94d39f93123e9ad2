"""One colour and marker for each run that is compared, in every chart."""

from typing import Any

MOST_RUNS = 6
# Told apart by marker too, since the other palettes stand for sentiments and languages.
_COLOURS = ("#1d2733", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#8c6d31")
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
GUIDE_COLOUR = "#9aa3ad"


def run_marker(number: int, size: Any = 9) -> dict[str, Any]:
    """Return the marker of the run at this place."""
    return {"color": _COLOURS[number % MOST_RUNS], "symbol": _SYMBOLS[number % MOST_RUNS], "size": size}
