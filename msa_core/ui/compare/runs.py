"""Models side by side: the shipped ones on the public tests, and the user's own runs."""

from functools import partial

import streamlit as st

from msa_core.charts.style import MAX_RUNS, SENTIMENT_COLOURS
from msa_core.data.writing import MIME_TYPES, table_bytes
from msa_core.evaluation.results import read_results, shipped_path
from msa_core.evaluation.runs import EvaluationRun, load_run
from msa_core.evaluation.side_by_side import SideBySide, disagreements, on_common_posts
from msa_core.labels import SENTIMENTS
from msa_core.languages import language_name
from msa_core.recipes.scores import FIVE_POINTS
from msa_core.ui.common.messages import errors_shown
from msa_core.ui.compare.metrics import show_side_by_side
from msa_core.ui.compare.scoring import scoring_form, scoring_progress
from msa_core.workspace import Workspace

_CHOSEN = "compare-runs"
_SHOWN_POSTS = 1000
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


def runs_section() -> None:
    """Show the scoring form, the choice of runs, and their comparison."""
    entries = {entry.name: entry for entry in Workspace().entries("runs") if entry.problem is None}
    with st.expander("Score models on labelled posts", expanded=not entries), errors_shown():
        scoring_form()
    finished = scoring_progress()
    if not entries:
        st.caption("A run is one model's answers on labelled posts. Yours will appear here, side by side.")
        return
    if finished or _CHOSEN not in st.session_state:
        # The runs on the newest posts, from the oldest, so that the first is the one to beat.
        data = next(iter(entries.values())).meta.get("data")
        st.session_state[_CHOSEN] = [name for name in entries if entries[name].meta.get("data") == data][::-1]
    st.session_state[_CHOSEN] = [name for name in st.session_state[_CHOSEN] if name in entries][-MAX_RUNS:]
    why = "The others are tested against the first."
    names = st.multiselect("Runs", list(entries), key=_CHOSEN, max_selections=MAX_RUNS, help=why)
    if not names:
        return
    compared, common, largest = _compared(tuple((name, entries[name].digest) for name in names))
    shared = len(next(iter(common.values())).answers) if common else 0
    if not common:
        st.warning(
            "These runs have no post in common. Each is shown on its own, so a gap may be the posts' doing."
        )
    elif shared < largest:
        st.info(
            f"These runs were scored on different posts. They are compared on the {shared:,} that they share."
        )
    lang = show_side_by_side(compared, "runs")
    if len(common) > 1:
        _disagreements(common, lang)


@st.cache_resource(max_entries=4, show_spinner="Comparing the runs")
def _compared(versions: tuple[tuple[str, str], ...]) -> tuple[SideBySide, dict[str, EvaluationRun], int]:
    runs = {name: load_run(name) for name, _ in versions}
    common = on_common_posts(runs)
    return (
        SideBySide.of_runs(common or runs, bool(common)),
        common,
        max(len(run.answers) for run in runs.values()),
    )


def _disagreements(runs: dict[str, EvaluationRun], lang: str | None) -> None:
    st.subheader("Where they disagree", anchor=False)
    table = disagreements(runs, lang)
    if table.empty:
        st.caption("They give every post the same sentiment.")
        return
    answers = ["Label", *(f"Answer: {name}" for name in runs)]
    table = table.assign(lang=table["lang"].map(language_name)).set_axis(
        ["Post", "Language", *answers], axis=1
    )
    cut = f" The first {_SHOWN_POSTS:,} are shown; the download has all." if len(table) > _SHOWN_POSTS else ""
    st.caption(f"{len(table):,} post{'s' * (len(table) != 1)}, starting with the most confident.{cut}")
    colours = [SENTIMENT_COLOURS[name] for name in SENTIMENTS]
    config = {name: st.column_config.MultiselectColumn(options=SENTIMENTS, color=colours) for name in answers}
    shown = table.head(_SHOWN_POSTS).assign(
        **{name: table[name].head(_SHOWN_POSTS).map(lambda x: [x]) for name in answers}
    )
    st.dataframe(
        shown, hide_index=True, column_config=config | {"Post": st.column_config.TextColumn(width="large")}
    )
    st.download_button(
        "Download as CSV",
        partial(table_bytes, table, "csv"),
        "disagreements.csv",
        MIME_TYPES["csv"],
        icon=":material/download:",
    )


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
