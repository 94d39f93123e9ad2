"""The metrics' names and formatting, for pages and the terminal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Measure:
    """A metric's title, and what it tells an analyst."""

    title: str
    meaning: str


MEASURES = {
    "macro_f1": Measure("Macro-F1", "From 0 to 1, counting each sentiment equally. Higher is better."),
    "mean_macro_f1": Measure("Mean of languages", "Macro-F1, counting each language equally."),
    "accuracy": Measure("Accuracy", "The share of posts given the right sentiment."),
    "macro_recall": Measure("Macro recall", "The share of each sentiment's posts that were found, averaged."),
    "macro_mae": Measure(
        "MAEᴹ",
        "Steps off on the five-point scale, counting each step equally. Always answering 0 scores 1.2.",
    ),
    "ece": Measure(
        "ECE", "Calibration error: the mean gap between confidence and accuracy. Lower is better."
    ),
}


def measures_in(metrics: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return the names of the metrics that any of these results has."""
    present = {name for own in metrics for name, value in own.items() if value is not None}
    return [name for name in MEASURES if name in present]


def written(metrics: Mapping[str, Any], measure: str) -> str:
    """Format a metric with its interval, if it has one."""
    if metrics.get(measure) is None:
        return "-"
    interval = metrics["intervals"].get(measure)
    return f"{metrics[measure]:.3f}" + (f" ({interval[0]:.3f}–{interval[1]:.3f})" if interval else "")
