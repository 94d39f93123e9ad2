"""Posts on screen, with the words that decided them."""

from __future__ import annotations

from html import escape

import pandas as pd
import streamlit as st

from msa_core.analysis import quoting
from msa_core.ui.analyse.session import Session
from msa_core.ui.common.post_html import highlighted, sentiment_badge, verdict

PAGE_POSTS = 10


def post_html(session: Session, post: pd.Series) -> str:
    """Render a post with its prediction, its byline and a link to the original."""
    answer = verdict(post.to_dict()) if not post["checked"] else _checked(post)
    facts = escape(" · ".join(quoting.byline(post)))
    if link := quoting.post_link(post["url"]):
        facts += f' <a href="{escape(link)}" target="_blank" rel="noopener noreferrer">Original</a>'
    text = highlighted(post["text"], session.highlights(int(str(post.name))), post["lang"])
    return f'{text}<div class="msa-verdict" style="margin-top: .4rem">{answer}<span>{facts}</span></div>'


def post_list(session: Session, posts: pd.DataFrame, key: str) -> None:
    """Show the posts a page at a time. Only those on screen are explained."""
    if posts.empty:
        st.info("No post matches.")
        return
    pages = -(-len(posts) // PAGE_POSTS)
    with st.container(horizontal=True, vertical_alignment="center"):
        order = st.selectbox(
            "Order", quoting.orders(posts), key=f"{key}-order", label_visibility="collapsed", width=200
        )
        page = st.pagination(pages, key=f"{key}-page-{len(posts)}-{order}") if pages > 1 else 1
    rows = quoting.ordered(posts, order)[(page - 1) * PAGE_POSTS : page * PAGE_POSTS]
    for _, post in posts.loc[rows].iterrows():
        st.container(border=True).html(post_html(session, post))
    if session.model is None:
        st.caption("No words are marked, because the model that scored these posts is not open here.")


def _checked(post: pd.Series) -> str:
    said = "" if post["sentiment"] == post["predicted"] else f"; the model said {post['predicted']}"
    return f"{sentiment_badge(post['sentiment'])} <span>Checked in Review{said}</span>"
