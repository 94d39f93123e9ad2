"""The Classify page's batch: kept in one browser session, and scored once for each model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from html import escape

import pandas as pd
import streamlit as st

from msa_core.data.writing import table_bytes, with_results
from msa_core.inference.pasted import score_posts, totals
from msa_core.labels import SENTIMENTS
from msa_core.languages import LANGUAGES, language_name
from msa_core.models.attribution import Highlight
from msa_core.models.base import Model
from msa_core.models.cascade import LOW_CONFIDENCE
from msa_core.ui.common.post_html import highlighted, verdict

POSTS_A_PAGE = 20
SHOW = ("All", "Negative", "Neutral", "Positive", "Low confidence", "Not scored")
_KEY = "language-menus"
_LISTENER = """
export default ({ setTriggerValue }) => {
    const tell = ({ target }) => {
        if (!target.matches("select.msa-language")) return;
        setTriggerValue("choice", [target.dataset.post, target.value]);
    };
    document.addEventListener("change", tell);
    return () => document.removeEventListener("change", tell);
};
"""


@dataclass
class Batch:
    """Posts, the languages that the user set, and what the models have said of them."""

    posts: list[str]
    lang: str | None = None
    serial: int = 0
    overrides: dict[int, str] = field(default_factory=dict)
    _results: dict[str, tuple[Model, pd.DataFrame]] = field(default_factory=dict)
    _highlights: dict[tuple[str, int, str], list[Highlight]] = field(default_factory=dict)

    def results(self, model: Model) -> pd.DataFrame:
        """Return the model's result for every post."""
        if model.identity not in self._results:
            with st.spinner("Reading the posts…"):
                self._results[model.identity] = (
                    model,
                    score_posts(model, self.posts, self.overrides, self.lang),
                )
        return self._results[model.identity][1]

    def highlights(self, model: Model, row: int) -> list[Highlight]:
        """Return the deciding words of one post, computed when it is first shown."""
        key = (model.identity, row, self.results(model)["lang"][row])
        if key not in self._highlights:
            self._highlights[key] = model.explain(self.posts[row], key[2])
        return self._highlights[key]

    def set_language(self, post: str, lang: str) -> None:
        """Score a post again in this language. A menu left from an earlier batch changes nothing."""
        row = {f"{self.serial}-{row}": row for row in range(len(self.posts))}.get(post)
        if row is None:
            return
        self.overrides[row] = lang
        for model, results in self._results.values():
            results.loc[[row]] = model.predict([self.posts[row]], self.overrides[row]).set_axis([row])


def show_totals(results: pd.DataFrame) -> None:
    """Show the counts, and the net sentiment of the scored posts."""
    counts = totals(results)
    scored = len(results) - counts["unscored"]
    *columns, unscored, net = st.columns(5)
    for column, name in zip(columns, SENTIMENTS, strict=True):
        share = f" · {counts[name] / scored:.0%}" if scored else ""
        column.metric(name.capitalize(), f"{counts[name]:,}{share}", border=True)
    why = "Empty posts, and languages that the model lacks. They are left out of the shares."
    unscored.metric("Not scored", f"{counts['unscored']:,}", border=True, help=why)
    balance = f"{100 * (counts['positive'] - counts['negative']) / scored:+.0f}" if scored else "–"
    net.metric(
        "Net sentiment", balance, border=True, help="The positive share less the negative, from −100 to +100."
    )


def show_posts(batch: Batch, models: list[Model]) -> None:
    """Show a filter, downloads, and one page of posts, with a column for each model."""
    results = batch.results(models[0])
    with st.container(horizontal=True, vertical_alignment="center"):
        show = st.segmented_control(
            "Show",
            SHOW,
            default="All",
            required=True,
            label_visibility="collapsed",
            key=f"show-{batch.serial}",
        )
        st.space("stretch")
        listen(batch.set_language)
        table = with_results(pd.DataFrame({"text": batch.posts}), results)
        for label, kind in (("CSV", "csv"), ("Excel", "xlsx")):
            data = partial(table_bytes, table, kind)
            st.download_button(
                f"Download {label}", data, f"sentiment.{kind}", icon=":material/download:", on_click="ignore"
            )
    rows = _chosen_rows(results, show)
    pages = -(-len(rows) // POSTS_A_PAGE)
    page = (
        st.number_input(f"Page, of {pages}", 1, pages, key=f"page-{batch.serial}-{show}-{pages}", width=160)
        if pages > 1
        else 1
    )
    if not rows:
        st.caption("No post of this kind.")
    shown = rows[(page - 1) * POSTS_A_PAGE : page * POSTS_A_PAGE]
    if shown:
        st.html("".join(_card(batch, models, row) for row in shown))


def _chosen_rows(results: pd.DataFrame, show: str) -> list[int]:
    masks = {
        "Low confidence": results["confidence"] < LOW_CONFIDENCE,
        "Not scored": results["sentiment"].isna(),
    }
    return list(
        results.index
        if show == "All"
        else results.index[masks.get(show, results["sentiment"] == show.lower())]
    )


def _card(batch: Batch, models: list[Model], row: int) -> str:
    columns = []
    for model in models:
        result = batch.results(model).loc[row]
        post = highlighted(batch.posts[row], batch.highlights(model, row), result["lang"])
        columns.append(f"<div>{post}{verdict(result, model.name if len(models) > 1 else '')}</div>")
    lang, choices = batch.results(models[0])["lang"][row], [*models[0].languages, *LANGUAGES]
    menu = language_menu(f"{batch.serial}-{row}", f"Language of post {row + 1}", choices, lang)
    return f'<div class="msa-card">{"".join(columns)}{menu}</div>'


def language_menu(post: str, label: str, languages: Iterable[str], chosen: str) -> str:
    """Return the HTML menu of the post named ``post``. Show it with ``st.html``, after :func:`listen`."""
    options = "".join(
        f'<option value="{escape(code)}"{" selected" * (code == chosen)}>'
        f"{escape(language_name(code))}</option>"
        for code in dict.fromkeys([*languages, chosen])
    )
    names = f'data-post="{escape(post)}" aria-label="{escape(label)}"'
    return f'<select class="msa-language" {names}>{options}</select>'


def listen(on_choice: Callable[[str, str], None]) -> None:
    """Call ``on_choice(post, language)`` when the user picks from a menu, before the page is redrawn."""

    def chosen() -> None:
        if choice := st.session_state[_KEY].get("choice"):
            on_choice(*map(str, choice))

    st.components.v2.component("msa_language_menus", js=_LISTENER)(key=_KEY, on_choice_change=chosen)
