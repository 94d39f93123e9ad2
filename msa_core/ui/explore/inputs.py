"""What the Explore page draws: a space, and its words or some posts."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from msa_core.alignment.neighbours import find_word, neighbours
from msa_core.alignment.space import Space
from msa_core.alignment.store import load_space
from msa_core.errors import MsaError
from msa_core.exploration.points import (
    BEST_SPACE,
    MAX_POINTS,
    Points,
    languages_with,
    post_points,
    table_points,
    with_words,
    word_points,
)
from msa_core.inference.pasted import split_posts
from msa_core.languages import language_name
from msa_core.paths import ASSETS
from msa_core.preprocessing import display_token
from msa_core.storage import read_header
from msa_core.ui.common.messages import literal
from msa_core.ui.common.pickers import item_names
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts

_HINTS = {
    "encoder": "encoder (translates best)",
    "parallel": "parallel (fastText, sentences)",
    "starter": "starter (fastText, rotated)",
}
_SAMPLE, _UPLOAD, _NOTHING = "Sample posts…", "A file of mine…", "Only the pasted posts…"
_MARKED_NEIGHBOURS = 2


@dataclass(frozen=True)
class OpenSpace:
    """A space with its name and content hash."""

    name: str
    digest: str
    space: Space


@dataclass(frozen=True)
class Scene:
    """The points to draw.

    UMAP is fitted on ``base``; ``points`` adds typed ones, and ``marked`` are ringed.
    """

    base: Points
    points: Points
    marked: list[int]


def chosen_space() -> OpenSpace:
    """Ask for a space, starting on the best, and open it."""
    names = sorted(item_names("spaces"), key=lambda name: name != BEST_SPACE)
    if not names:
        raise MsaError("There is no space yet.", "Fit one on the Align page, or import one in the Library.")
    name = st.selectbox(
        "Space", names, format_func=lambda each: _HINTS.get(each, each), key="explore-space", width=250
    )
    path = Workspace().find("spaces", name)
    digest = read_header(path).digest
    return OpenSpace(name, digest, _space(str(path), digest))


def word_search(opened: OpenSpace) -> tuple[str, str] | None:
    """Ask for a word, and return it as (language, word) if the space has it."""
    space, example = opened.space, "delicious"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start = example if languages_with(space, example) else ""
        typed = st.text_input("Find a word, in any language", start, key="explore-word", width=300).strip()
        langs = languages_with(space, typed) if typed else []
        lang = langs[0] if langs else None
        if len(langs) > 1:
            lang = st.segmented_control(
                "As a word of", langs, default=lang, required=True, format_func=language_name
            )
    if lang is None:
        if typed:
            st.info(
                literal(f"This space has no word '{typed[:60]}'. Try one common word, or paste it as a post.")
            )
        return None
    return lang, space.vectors[lang].words[find_word(space.vectors[lang], typed) or 0]


def word_scene(opened: OpenSpace, count: int, sought: tuple[str, str] | None, retrieval: str) -> Scene:
    """Return the frequent words, with the sought one and its neighbours in each other language."""
    base = _words(opened.digest, count, opened.space)
    if sought is None:
        return Scene(base, base, [])
    found = neighbours(opened.space, sought[1], sought[0], _MARKED_NEIGHBOURS, retrieval)
    near = [(lang, word) for lang, words in found.items() if lang != sought[0] for word, _ in words]
    return Scene(base, *with_words(opened.space, base, [sought, *near]))


def show_neighbours(space: Space, sought: tuple[str, str], retrieval: str) -> None:
    """Show a word's nearest neighbours in every language."""
    st.subheader(f"Nearest to {literal(display_token(sought[1]))}", anchor=False)
    found = neighbours(space, sought[1], sought[0], 10, retrieval)
    bar = st.column_config.ProgressColumn("Cosine", format="%.2f", min_value=0, max_value=1, color="gray")
    for column, (lang, words) in zip(st.columns(len(found)), found.items(), strict=True):
        table = pd.DataFrame(
            [(display_token(word), score) for word, score in words], columns=["word", "cosine"]
        )
        column.dataframe(table, hide_index=True, column_config={"word": language_name(lang), "cosine": bar})


def post_scene(opened: OpenSpace) -> Scene:
    """Ask for posts, and return their points with the pasted ones marked."""
    left, right = st.columns([1, 2])
    sample = [_SAMPLE] if (ASSETS / "sample.csv").is_file() else []
    choices = [*sample, *item_names("datasets"), _UPLOAD, _NOTHING]
    choice = left.selectbox("Posts to draw", choices, format_func=lambda each: each.removesuffix("…"))
    texts = split_posts(
        right.text_area("Paste posts to find them on the map", height=68, key="explore-pasted")
    )
    posts = None
    if choice == _UPLOAD:
        table = posts_uploader("explore-upload")
        posts = table.posts if table else None
    elif choice != _NOTHING:
        path = ASSETS / "sample.csv" if choice == _SAMPLE else Workspace().find("datasets", choice)
        posts = _stored_posts(str(path), path.stat().st_mtime_ns)

    pasted = post_points(opened.space, texts)
    if len(pasted) < len(texts):
        st.caption(
            f"{len(texts) - len(pasted):,} of the pasted posts have no word in this space's languages."
        )
    if posts is None:
        return Scene(pasted, pasted, list(range(len(pasted))))
    posts = posts[["text", "lang"]]
    base = _posts(opened.digest, int(pd.util.hash_pandas_object(posts).sum()), opened.space, posts)
    if len(base) < len(posts):
        st.caption(
            f"{len(base):,} of {len(posts):,} posts are drawn: at most {MAX_POINTS:,}, "
            "and only those with a word in this space's languages."
        )
    return Scene(base, base + pasted, list(range(len(base), len(base) + len(pasted))))


@st.cache_resource(max_entries=3, show_spinner="Opening the space")
def _space(path: str, digest: str) -> Space:
    return load_space(path)


@st.cache_resource(max_entries=6, show_spinner=False)
def _words(digest: str, count: int, _space: Space) -> Points:
    return word_points(_space, count)


@st.cache_resource(max_entries=1, show_spinner="Opening the posts")
def _stored_posts(path: str, version: int) -> pd.DataFrame:
    return load_posts(path).posts


@st.cache_resource(max_entries=2, show_spinner="Reading the posts", scope="session")
def _posts(digest: str, content: int, _space: Space, _table: pd.DataFrame) -> Points:
    return table_points(_space, _table)
