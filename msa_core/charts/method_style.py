"""One colour for each map, in every chart."""

from msa_core.alignment.maps import METHODS
from msa_core.charts.style import SERIES_COLOURS

BEFORE_COLOUR = "#b8bfc7"
_SHIPPED_LANGUAGES = 3  # Their colours come last, so that a map is not mistaken for a language.


def method_colour(method: str) -> str:
    """Return the colour of a map."""
    return SERIES_COLOURS[(list(METHODS).index(method) + _SHIPPED_LANGUAGES) % len(SERIES_COLOURS)]
