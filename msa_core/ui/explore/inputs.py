"""What the Explore page draws: a space, and its words or some posts."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from msa_core.alignment.neighbours import find_word, neighbours
from msa_core.alignment.space import Space
from msa_core.alignment.store import load_space
from msa_core.exploration.paper_maps import PAIRS, ComparedMaps, paper_maps, paper_maps_digest
from msa_core.exploration.points import (
    MAX_POINTS,
    Points,
    languages_with,
    post_points,
    table_points,
    with_words,
    word_points,
)
from msa_core.languages import language_name
from msa_core.paths import ASSETS
from msa_core.preprocessing import display_token
from msa_core.storage import read_header
from msa_core.ui.common.messages import literal
from msa_core.ui.common.paste import pasted_posts
from msa_core.ui.common.pickers import gone, item_names
from msa_core.ui.common.upload import upload_posts
from msa_core.ui.explore.state import PAPER_MAPS, PASTED, SAMPLE, UPLOAD, ExploreState
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts

_HINTS = {
    PAPER_MAPS: "The paper's maps: TM and OT",
    "encoder": "encoder (translates best)",
    "parallel": "parallel (fastText, sentences)",
    "starter": "starter (fastText, rotated)",
}
_POSTS = {SAMPLE: "Sample posts", UPLOAD: "A file of mine", PASTED: "Only the pasted posts"}
_MARKED_NEIGHBOURS = 2
_TABLE_PIXELS = 290


@dataclass(frozen=True)
class OpenSpace:
    """A space with its name and content hash."""

    name: str
    digest: str
    space: Space

    @property
    def about(self) -> str:
        """Return a sentence on how the panels differ."""
        if isinstance(self.space, ComparedMaps):
            return (
                "The same fastText vectors three times: as each language trained them, and mapped into "
                f"English by Lu et al.'s two maps, fitted on {PAIRS:,} word pairs."
            )
        if not self.space.unmapped:
            return "This space has no unmapped vectors to set beside it."
        if self.space.meta.get("method") == "encoder":
            return (
                "These are two different sets of vectors, and no map leads from one to the other: "
                "fastText's, trained on each language apart, and the multilingual encoder's own."
            )
        return "The same vectors twice: as each language trained them, and mapped into one space."


@dataclass(frozen=True)
class Scene:
    """The points to draw.

    UMAP is fitted on ``base``; ``points`` adds typed ones, and ``marked`` are ringed.
    """

    base: Points
    points: Points
    marked: list[int]


def choose_space(state: ExploreState) -> None:
    """Ask for a space, or for the paper's comparison of two maps."""
    names = dict.fromkeys([PAPER_MAPS, *item_names("spaces"), state.space])
    st.selectbox("Space", names, format_func=space_label, width=250, **state.bind("space"))


def space_label(name: str) -> str:
    """Return a space's name, with a hint if it is shipped."""
    return _HINTS.get(name, name)


def open_space(name: str) -> OpenSpace:
    """Open a stored space, or the paper's comparison."""
    if name == PAPER_MAPS:
        return OpenSpace("TM and OT", paper_maps_digest(), _paper_maps())
    if name not in item_names("spaces"):
        raise gone("spaces", name)
    path = Workspace().find("spaces", name)
    digest = read_header(path).digest
    return OpenSpace(name, digest, _space(str(path), digest))


def word_search(state: ExploreState, opened: OpenSpace) -> tuple[str, str] | None:
    """Ask for a word, and return it as (language, word) if the space has it."""
    space = opened.space
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = state.bind("word", then=partial(state.reset, "word_lang"))
        typed = st.text_input("Find a word, in any language", width=300, **bound).strip()
        langs = languages_with(space, typed) if typed else []
        lang = langs[0] if langs else None
        if len(langs) > 1:
            bound = state.bind("word_lang", langs)
            lang = st.segmented_control(
                "As a word of", langs, required=True, format_func=language_name, **bound
            )
    if lang is None:
        if typed not in ("", ExploreState().word):
            st.info(
                literal(f"This space has no word '{typed[:60]}'. Try one common word, or paste it as a post.")
            )
        return None
    return lang, space.vectors[lang].words[find_word(space.vectors[lang], typed) or 0]


def word_scene(state: ExploreState, opened: OpenSpace, sought: tuple[str, str] | None) -> Scene:
    """Return the frequent words, with the sought one and its neighbours in each other language."""
    base = _words(opened.digest, state.words, opened.space)
    if sought is None:
        return Scene(base, base, [])
    found = neighbours(opened.space, sought[1], sought[0], _MARKED_NEIGHBOURS, state.retrieval)
    near = [(lang, word) for lang, words in found.items() if lang != sought[0] for word, _ in words]
    return Scene(base, *with_words(opened.space, base, [sought, *near]))


def show_neighbours(space: Space, sought: tuple[str, str], retrieval: str) -> None:
    """Show a word's nearest neighbours in every language."""
    under = " under OT" if isinstance(space, ComparedMaps) else ""
    st.subheader(f"Nearest to {literal(display_token(sought[1]))}{under}", anchor=False)
    found = neighbours(space, sought[1], sought[0], 10, retrieval)
    bar = st.column_config.ProgressColumn("Cosine", format="%.2f", min_value=0, max_value=1, color="gray")
    row = st.container(horizontal=True)
    for lang, words in found.items():
        table = pd.DataFrame(
            [(display_token(word), score) for word, score in words], columns=["word", "cosine"]
        )
        columns: dict[str, Any] = {"word": language_name(lang), "cosine": bar}
        row.dataframe(table, width=_TABLE_PIXELS, hide_index=True, column_config=columns)


def posts_label(name: str) -> str:
    """Return what a choice of posts is called."""
    return _POSTS.get(name, name)


def post_scene(state: ExploreState, opened: OpenSpace) -> Scene:
    """Ask for posts, and return their points with the pasted ones marked."""
    left, right = st.columns([1, 2])
    stored = item_names("datasets")
    choices = dict.fromkeys([SAMPLE, *stored, UPLOAD, PASTED, state.posts])
    left.selectbox("Posts to draw", choices, format_func=posts_label, **state.bind("posts"))
    with right:
        bound = state.bind("pasted", then=partial(state.reset, "separator"))
        st.text_area("Paste posts to find them on the map", height=68, **bound)
        texts = pasted_posts(state.pasted, state, "separator")
    posts = None
    if state.posts == UPLOAD:
        table = upload_posts(state, "upload")
        posts = table.posts if table else None
    elif state.posts not in (SAMPLE, PASTED, *stored):
        raise gone("datasets", state.posts)
    elif state.posts != PASTED:
        path = ASSETS / "sample.csv" if state.posts == SAMPLE else Workspace().find("datasets", state.posts)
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


@st.cache_resource(show_spinner="Fitting TM and OT")
def _paper_maps() -> Space:
    return paper_maps()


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
