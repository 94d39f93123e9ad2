"""Topics from keywords, each offered its equivalents in the posts' other languages."""

from __future__ import annotations

import streamlit as st

from msa_core.analysis.drivers import main_languages
from msa_core.analysis.glossary import equivalents
from msa_core.analysis.view import View
from msa_core.analysis.wording import counted
from msa_core.languages import language_name
from msa_core.ui.analyse.controls import keyword_lines
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import errors_shown, literal

_HELP = (
    "A post is in a topic if it has any of the line's words. `delay*` takes any ending. "
    "While there are keywords, they replace the file's topic column everywhere."
)


def keyword_editor(session: Session, view: View) -> None:
    """Draw the box of keyword topics. They take effect through the controls, which read the same lines."""
    with st.expander(
        "Topics from keywords", not session.analysis.has("topic") or bool(session.opening.keywords)
    ):
        key = session.key("keyword-box")
        st.session_state[key] = keyword_lines(session)
        st.text_area(
            "One topic a line, its words separated by commas",
            key=key,
            help=_HELP,
            placeholder="battery, charg*\nprice",
            on_change=lambda: st.session_state.update({session.key("keywords"): st.session_state[key]}),
        )
        with errors_shown():
            for name in view.settings.keywords:
                _offer(session, view.settings.keywords, name)


def _offer(session: Session, keywords: dict[str, list[str]], name: str) -> None:
    def add(word: str) -> None:
        grown = {**keywords, name: [*keywords[name], word]}
        st.session_state[session.key("keywords")] = "\n".join(", ".join(words) for words in grown.values())

    known = st.session_state.setdefault(session.key("equivalents"), {})
    if name not in known:
        known[name] = equivalents(session.analysis, name)
    if not known[name] and len(main_languages(session.analysis.posts)) > 1:
        st.caption(f"No equivalents of {literal(name)} are known. Add its translations to its line.")
    for lang, words in known[name].items():
        if fresh := [word for word in words if word not in keywords[name]]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{literal(name)}** in {language_name(lang)}", width=220)
                for word in fresh:
                    key = session.key(f"add-{name}-{lang}-{word}")
                    label = f"{literal(word)} :gray[{counted(words[word])}]"
                    st.button(label, key, on_click=add, args=(word,), icon=":material/add:")
