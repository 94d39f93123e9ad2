"""The shipped models on the public tests."""

import streamlit as st

from msa_core.evaluation.results import read_results, shipped_path
from msa_core.evaluation.side_by_side import SideBySide
from msa_core.recipes.scores import FIVE_POINTS
from msa_core.ui.compare.metrics import show_side_by_side

_TESTS = {
    "headline": (
        "English, Japanese and Chinese",
        "The test posts of SemEval-2017 (English tweets), WRIME (Japanese social posts) and SMP2020 (Weibo).",
    ),
    "umsab": ("Six more languages", "The test tweets of UMSAB, equally many of each sentiment and language."),
    FIVE_POINTS: (
        "Five-point strength",
        "The test posts of SemEval-2017 (English) and WRIME (Japanese), and the dev rows of Chinese EmoBank.",
    ),
}


def shipped_section() -> None:
    """Show the shipped models' stored scores, without loading a model."""
    results = read_results(shipped_path("shipped"))
    if results is None:
        st.info("The shipped models have not been scored. In a checkout, run `msa build-pack --only scores`.")
        return
    test = st.radio("Test", list(_TESTS), format_func=lambda name: _TESTS[name][0], horizontal=True)
    st.caption(
        f"{_TESTS[test][1]} The models were not told the language. The sets differ in difficulty, so compare "
        "models within a language, and score your own posts under Your runs."
    )
    show_side_by_side(SideBySide.of_shipped(results["models"], test), "shipped")
