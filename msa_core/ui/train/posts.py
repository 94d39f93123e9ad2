"""Choosing the posts to train on, and the check that is shown before training starts."""

import pandas as pd
import streamlit as st

from msa_core.charts.class_balance import class_balance
from msa_core.training.data_check import DataCheck, check_posts
from msa_core.training.rows import training_posts
from msa_core.ui.common.messages import literal
from msa_core.ui.common.pickers import item_names
from msa_core.ui.common.upload import posts_uploader
from msa_core.workspace.datasets import load_posts

_UPLOAD, _STORED = "Upload a file", "Stored data sets"
_EXAMPLE = pd.DataFrame(
    {
        "text": ["The new app is a joy to use", "配送がまた遅れた。最悪。", "门店明天十点开门"],
        "label": ["positive", "ネガティブ", "中性"],
        "rating (optional)": [2, -2, 0],
        "split (optional)": ["train", "train", "test"],
    }
)


def choose_posts(key: str, need_labels: bool) -> pd.DataFrame | None:
    """Return an upload, or stored data sets joined with a ``source`` column; None until there are posts."""
    source = st.radio(
        "Posts from", [_UPLOAD, _STORED], key=f"{key}-source", horizontal=True, label_visibility="collapsed"
    )
    if source == _UPLOAD:
        table = posts_uploader(f"{key}-upload", need_labels=need_labels)
        return None if table is None else training_posts(table)
    stored = item_names("datasets")
    if not stored:
        st.info("No data set is stored yet. Get one under Public data, or import your own in the Library.")
        return None
    names = st.multiselect("Data sets", stored, key=f"{key}-stored")
    parts = [load_posts(name).posts.assign(source=name) for name in names]
    return pd.concat(parts, ignore_index=True) if parts else None


def show_example() -> None:
    """Show an example of a training file."""
    st.caption(
        "One post a row, with its sentiment as you write it: words in any language, stars or numbers. "
        "A few hundred posts are enough to adapt the starter to your topic."
    )
    st.dataframe(_EXAMPLE, hide_index=True)


def show_check(posts: pd.DataFrame) -> DataCheck:
    """Show class balance, duplicates and leaks.

    The check is kept in the session, as the posts are private.
    """
    read = posts.reindex(columns=["text", "lang", "label", "rating", "split", "source"])
    version = int(pd.util.hash_pandas_object(read).sum())
    if st.session_state.get("train-check", (None,))[0] != version:
        with st.spinner("Checking the posts"):
            st.session_state["train-check"] = (version, check_posts(posts))
    check: DataCheck = st.session_state["train-check"][1]
    if not check.usable:
        st.error("No post has both text and a label or rating. Choose the column that holds the labels.")
        return check
    tiles = {
        "Labelled posts": (check.usable, f"Of {check.posts:,} rows. The rest have no label or no text."),
        "With a rating": (check.rated, "Posts on the five-point scale, which teach strength."),
        "Repeats": (check.repeats, "Further copies of a text. They train, and weigh that text more."),
        "Conflicts": (check.conflicts, "Texts that are labelled in two ways."),
        "Train/test leaks": (check.leaks, "Training posts whose text is also in the dev or test split."),
    }
    for column, (title, (count, meaning)) in zip(st.columns(len(tiles)), tiles.items(), strict=True):
        column.metric(title, f"{count:,}", help=meaning)
    st.plotly_chart(class_balance(check.balance), key="train-balance", config={"displayModeBar": False})
    if check.splits:
        st.caption(
            literal("Splits: " + ", ".join(f"{name} {n:,}" for name, n in list(check.splits.items())[:8]))
        )
    if check.scarce:
        st.warning(
            f"Few or no posts are {' or '.join(check.scarce)}. Training works, but learns little of that."
        )
    if check.leaks:
        st.warning(
            "Posts that are also in dev or test are left out of training, so that the scores stay honest."
        )
    if len(check.suspects):
        with st.expander("See the repeats, conflicts and leaks"):
            st.dataframe(check.suspects.rename(columns=str.capitalize), hide_index=True)
    return check
