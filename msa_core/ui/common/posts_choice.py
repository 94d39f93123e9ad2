"""Choosing posts to train or score on: an upload, or stored data sets."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

import pandas as pd
import streamlit as st

from msa_core.labels import TOWARD
from msa_core.training.rows import training_posts
from msa_core.ui.common.pickers import gone, item_names
from msa_core.ui.common.state import Part
from msa_core.ui.common.upload import upload_posts
from msa_core.ui.common.upload_state import Upload
from msa_core.workspace.datasets import load_posts

_SOURCES = {"upload": "Upload a file", "stored": "Stored data sets"}
_TARGET_HELP = (
    "If each label is about something that the post names, such as a brand: the column that names it."
)


@dataclass
class PostsChoice(Part):
    """Where the posts come from. Only the chosen ``source`` counts."""

    source: Literal["upload", "stored"] = "upload"
    upload: Upload | None = None
    stored: list[str] = field(default_factory=list)
    target_column: str | None = None

    @property
    def title(self) -> str:
        """Return the name of the file or of the data sets."""
        if self.source == "stored":
            return ", ".join(self.stored)
        return PurePath(self.upload.file.name).stem if self.upload else ""


def choose_posts(choice: PostsChoice, need_labels: bool) -> pd.DataFrame | None:
    """Return an upload, or stored data sets joined with a ``source`` column; None until there are posts."""
    st.radio(
        "Posts from",
        _SOURCES,
        format_func=_SOURCES.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
        **choice.bind("source"),
    )
    if choice.source == "upload":
        table = upload_posts(choice, "upload", need_labels)
        return None if table is None else training_posts(table)
    names = item_names("datasets")
    if not (names or choice.stored):
        st.info("No data set is stored yet. Get a public one on Train, or import your own in the Library.")
        return None
    left, right = st.columns([3, 1])
    left.multiselect("Data sets", dict.fromkeys([*names, *choice.stored]), wrap=True, **choice.bind("stored"))
    for name in set(choice.stored) - set(names):
        raise gone("datasets", name)
    tables = {name: load_posts(name) for name in choice.stored}
    if not tables:
        return None
    others = set.intersection(*(set(each.original) - set(each.posts) for each in tables.values()))
    if need_labels and others:
        bound = choice.bind("target_column", [None, *others])
        right.selectbox("Target", sorted(others), None, placeholder="None", help=_TARGET_HELP, **bound)
    target = choice.target_column if need_labels and choice.target_column in others else None
    parts = [
        each.posts.assign(source=name, **({TOWARD: each.original[target]} if target else {}))
        for name, each in tables.items()
    ]
    posts = pd.concat(parts, ignore_index=True)
    return posts if need_labels else posts.drop(columns=TOWARD, errors="ignore")
