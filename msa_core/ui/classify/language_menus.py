"""A language menu for each post, as plain HTML: a widget for each would double the page's drawing time."""

from collections.abc import Callable, Iterable
from html import escape

import streamlit as st

from msa_core.languages import language_name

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
