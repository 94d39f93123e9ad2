"""Posts to check, each answered with one click or key."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from msa_core.analysis import wording
from msa_core.labels import SENTIMENTS
from msa_core.languages import language_name
from msa_core.projects.corrections import checked_posts, correct, least_confident, suspect_labels
from msa_core.ui.analyse.controls import kept
from msa_core.ui.analyse.posts import post_html
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.messages import errors_shown

LOW_CONFIDENCE, SUSPECT, CHECKED = "Least confident", "Likely label errors", "Checked"
_SHOWN = 6
_KEYS = "Keys 1, 2 and 3 answer the first post, S skips it, and Z undoes."
_HINTS = {
    LOW_CONFIDENCE: f"The model has the lowest confidence in these. {_KEYS}",
    SUSPECT: f"The model is confident that the file's label is wrong. {_KEYS}",
    CHECKED: "Your answers, the latest first. Change one, or take it back.",
}


def review_queue(session: Session) -> None:
    """Show the first posts of the chosen queue. An answered post leaves it, and the next moves up."""
    posts = session.analysis.posts
    lists = [LOW_CONFIDENCE, *[SUSPECT] * session.analysis.has("label"), CHECKED]
    choosing, by_lang = st.columns([3, 2], vertical_alignment="bottom")
    chosen = choosing.segmented_control(
        "Posts", lists, default=LOW_CONFIDENCE, required=True, **kept(session, "queue")
    )
    known = posts.loc[posts["predicted"].notna(), "lang"].value_counts().index
    langs = by_lang.multiselect(
        "Languages you read",
        list(known),
        format_func=language_name,
        placeholder="All",
        **kept(session, "queue-langs"),
    )
    skipped: set[int] = st.session_state.setdefault(session.key("skipped"), set())
    if chosen == CHECKED:
        queue = checked_posts(session.analysis)
    else:
        queue = (least_confident if chosen == LOW_CONFIDENCE else suspect_labels)(posts).drop(
            list(skipped), errors="ignore"
        )
    queue = queue[queue["lang"].isin(langs)] if langs else queue
    answered: list[tuple[int, str | None]] = st.session_state.setdefault(session.key("answered"), [])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{wording.counted(len(queue))}. {_HINTS[chosen]}", width="stretch")
        st.button(
            "Undo", on_click=_undo, args=(session,), disabled=not answered, type="tertiary", shortcut="Z"
        )
    if queue.empty:
        st.info("You have checked no post yet." if chosen == CHECKED else "Nothing is left to check here.")
    pages = -(-len(queue) // _SHOWN) if chosen == CHECKED else 1
    page = st.pagination(pages, key=session.key(f"checked-page-{pages}")) if pages > 1 else 1
    for place, (_, post) in enumerate(queue.iloc[(page - 1) * _SHOWN : page * _SHOWN].iterrows()):
        _card(session, post, skipped, keys=place == 0 and chosen != CHECKED)
    if skipped and chosen != CHECKED:
        st.button(f"Bring back {len(skipped)} skipped", on_click=skipped.clear, type="tertiary")


def _card(session: Session, post: pd.Series, skipped: set[int], keys: bool) -> None:
    row = int(str(post.name))
    # The buttons with shortcuts outlive their post: new ones would miss a key pressed while they load.
    place = "first" if keys else row
    with st.container(border=True, gap="small"):
        st.html(post_html(session, post))
        with st.container(horizontal=True, vertical_alignment="center"):
            for number, sentiment in enumerate(SENTIMENTS, 1):
                st.button(
                    sentiment.capitalize(),
                    f"answer-{place}-{sentiment}",
                    on_click=_answer,
                    args=(session, row, sentiment),
                    type="primary" if post["checked"] and post["sentiment"] == sentiment else "secondary",
                    shortcut=str(number) if keys else None,
                )
            if post["checked"]:
                st.button(
                    "Take back", f"undo-{row}", on_click=_answer, args=(session, row, None), type="tertiary"
                )
            else:
                shortcut = "S" if keys else None
                st.button(
                    "Skip",
                    f"skip-{place}",
                    on_click=skipped.add,
                    args=(row,),
                    type="tertiary",
                    shortcut=shortcut,
                )
                if isinstance(post["label"], str):
                    st.caption(f"The file says **{post['label']}**.")


def _answer(session: Session, row: int, sentiment: str | None) -> None:
    post = session.analysis.posts.loc[row]
    with errors_shown():
        correct(session.analysis, {row: sentiment})
        st.session_state[session.key("answered")].append(
            (row, post["sentiment"] if post["checked"] else None)
        )


def _undo(session: Session) -> None:
    if answered := st.session_state[session.key("answered")]:
        with errors_shown():
            correct(session.analysis, dict([answered.pop()]))
