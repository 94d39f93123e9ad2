"""Recognising a post that a project already holds. The hashes are stored, so they never change."""

from __future__ import annotations

from hashlib import blake2b

import numpy as np
import pandas as pd

from msa_core.storage import Array

KEY_COLUMNS = ["key", "content_key", "id_key", "topic_key"]
_ROUNDED_ID = r"\d(?:[.,]\d+)?[eE]\+\d\d"


def text_keys(posts: pd.DataFrame) -> Array:
    """Return a hash of all that a model is told about each post: its text and its stated language."""
    given = posts.reindex(columns=["text", "lang"]).astype("str")
    return _combined(_hashes(given["text"]), _hashes(given["lang"]))


def post_keys(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the ``KEY_COLUMNS`` of one export's posts.

    ``key`` hashes the id, text and topic or, with no id, the author, time, text and topic.
    ``content_key`` hashes the author, time and text. With no author and no time of day, two people
    may well have written the same words, so each occurrence in the export is a post of its own.
    """
    given = posts.reindex(columns=["id", "text", "topic", "author"]).astype("str")
    ids = _hashes(given["id"].mask(given["id"].str.fullmatch(_ROUNDED_ID)))
    text = _hashes(given["text"].str.replace(r"\s+", " ", regex=True).str.strip())
    topic = _hashes(given["topic"].str.lower())
    author = _hashes(given["author"].str.lower().str.lstrip("@"))
    seconds = _seconds(posts)
    content = _combined(author, seconds, text)
    occurrence = pd.Series(content).groupby(_combined(content, topic)).cumcount().to_numpy()
    content = _combined(content, np.where((author == 0) & (seconds % 86_400 == 0), occurrence, 0))
    key = np.where(ids != 0, _combined(ids, text, topic), _combined(content, topic))
    return pd.DataFrame(dict(zip(KEY_COLUMNS, (key, content, ids, topic), strict=True)))


def distinct_keys(keys: Array) -> Array:
    """Return the keys with each repeat changed, for a table that must keep all its rows."""
    occurrence = pd.Series(keys).groupby(keys).cumcount().to_numpy()
    return np.where(occurrence == 0, keys, _combined(keys, occurrence))


def known_posts(posts: pd.DataFrame, earlier: pd.DataFrame) -> Array:
    """Return which of an export's posts repeat one of its own, or one of the ``earlier`` ones.

    Both have the ``KEY_COLUMNS``. Layouts differ in what they give, so the same author, time and text
    also count, unless the two posts have different topics or different ids. Row numbers change from
    export to export, so they never tell dated posts apart.
    """
    known = posts["key"].isin(earlier["key"]) | posts["key"].duplicated()
    numbered = (_seconds(posts) != 0) & _are_row_numbers(posts)
    waiting = posts[KEY_COLUMNS].assign(id_key=posts["id_key"].where(~numbered, 0))[~known]
    pairs = waiting.reset_index(names="row").merge(
        earlier.drop_duplicates(KEY_COLUMNS[1:]), on="content_key", suffixes=("", "_earlier")
    )
    for name in ("id_key", "topic_key"):
        own, other = pairs[name], pairs[f"{name}_earlier"]
        pairs = pairs[(own == other) | (own == 0) | (other == 0)]
    return np.asarray(known | posts.index.isin(pairs["row"]))


def _are_row_numbers(posts: pd.DataFrame) -> bool:
    if "id" not in posts or len(posts) < 2 or posts["id"].iloc[0] not in ("0", "1"):
        return False
    return bool((np.diff(pd.to_numeric(posts["id"], errors="coerce").astype(float)) == 1).all())


def _seconds(posts: pd.DataFrame) -> Array:
    """Return each post's time in whole seconds, in UTC or as written; 0 where it has none."""
    times = pd.to_datetime(posts.reindex(columns=["time"])["time"], utc=True).dt.tz_localize(None)
    return np.where(times.isna(), 0, times.to_numpy("datetime64[s]").view(np.int64))


def _hashes(cells: pd.Series) -> Array:
    """Return 64 bits of each cell's BLAKE2 hash; 0 for a gap."""
    codes, distinct = cells.factorize()
    digests = [blake2b(cell.encode(), digest_size=8).digest() for cell in distinct.tolist()]
    return np.frombuffer(b"".join([*digests, bytes(8)]), "<u8")[codes]


def _combined(*columns: Array) -> Array:
    """Mix columns of integers into one hash for each row, with SplitMix64's finaliser."""
    state = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        state = (state ^ column.astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
        state ^= state >> 31
    return state
