"""The scores and notes on the card of a model that a user trained."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from msa_core.evaluation.overlap import overlap_warning
from msa_core.ui.common.messages import literal

_MEASURES = {
    "accuracy": ("Accuracy", "{:.1%}", "The share of posts given the right sentiment."),
    "macro_f1": ("Macro-F1", "{:.3f}", "From 0 to 1, counting each sentiment equally."),
    "macro_mae": ("Strength error", "{:.2f}", "Steps off on the five-point scale (MAEᴹ). Lower is better."),
}


def show_scores(card: Mapping[str, Any]) -> None:
    """Show the metrics taken after training, beside those of the model that it started from."""
    scores = card.get("scores")
    if not isinstance(scores, dict) or scores.get("split") not in ("dev", "test"):
        return
    before = scores.get("before", {})
    row = st.container(horizontal=True)
    for name, (title, form, meaning) in _MEASURES.items():
        if name in scores:
            change = form.replace(":", ":+").format(scores[name] - before[name]) if name in before else None
            colour: Any = "inverse" if name == "macro_mae" else "normal"
            row.metric(title, form.format(scores[name]), change, colour, help=meaning)
    low, high = scores["intervals"]["accuracy"]
    which = "test posts" if scores["split"] == "test" else "held-back posts, which also chose when to stop"
    origin = f" Changes are against {str(card['from']).rpartition('@')[0]}." if before else ""
    st.caption(
        literal(f"On {scores['rows']:,} {which}. Accuracy is {low:.0%} to {high:.0%} (95% interval).{origin}")
    )
    if warning := overlap_warning(before):
        st.warning(literal(f"The changes understate the gain: {warning}"))


def show_notes(card: Mapping[str, Any]) -> None:
    """Show the card's notes on what was left out and what the model could not learn."""
    if card.get("notes"):
        st.info("\n\n".join(map(literal, card["notes"])), icon=":material/info:")
