"""What is known of a public set, and the one layout that all of them are brought to."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from msa_core.errors import MsaError
from msa_core.labels import RATINGS, SENTIMENTS

COLUMNS = ["text", "lang", "label", "rating", "split", "topic", "created_at"]

Files = Mapping[str, Path]
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class RemoteFile:
    """A file on GitHub. ``name`` is the end of its path: enough to tell it from the set's others."""

    repo: str
    revision: str
    folder: str
    name: str


@dataclass(frozen=True)
class Layout:
    """The files of one edition of a set, by name, and how they become its tables."""

    names: tuple[str, ...]
    read: Callable[[Files], Tables]


@dataclass(frozen=True)
class PublicSet:
    """``read`` takes ``files``. ``other_layouts`` are editions that can be imported but not downloaded."""

    title: str
    about: str
    credit: str
    terms: str
    tables: tuple[str, ...]
    files: tuple[RemoteFile, ...]
    read: Callable[[Files], Tables]
    other_layouts: tuple[Layout, ...] = ()

    @property
    def repos(self) -> list[str]:
        """Return the repositories that a download contacts."""
        return list(dict.fromkeys(file.repo for file in self.files))


@contextmanager
def expecting(path: Path, layout: str) -> Iterator[None]:
    """Turn a failure to parse ``path`` into a message that says what it should have held."""
    try:
        yield
    except (OSError, ValueError, KeyError, IndexError, TypeError, AttributeError) as error:
        raise MsaError(
            f"{path.name} does not hold {layout} in UTF-8.", "Fetch the file again, and leave it unchanged."
        ) from error


def lines_of(path: Path) -> list[str]:
    """Return a file's lines. Only a line feed ends one: posts hold other characters that can."""
    return [line.rstrip("\r") for line in path.read_bytes().decode("utf-8-sig").rstrip("\r\n").split("\n")]


def table(posts: pd.DataFrame) -> pd.DataFrame:
    """Return posts in the common columns, without blank ones. A rating with no label gives its sign."""
    posts = posts.reindex(columns=COLUMNS)
    rating = pd.to_numeric(posts["rating"]).astype("Int64")
    signs = rating.astype(object).map({step: SENTIMENTS[(step > 0) - (step < 0) + 1] for step in RATINGS})
    label = posts["label"].astype(object).where(posts["label"].notna(), signs)
    if posts.empty or not label.isin(SENTIMENTS).all() or not rating.dropna().isin(RATINGS).all():
        raise ValueError("no posts, or a label that is not on the scale")
    posts = posts.assign(text=posts["text"].fillna("").str.strip(), label=label, rating=rating)
    posts = posts.astype({name: "str" for name in COLUMNS if name != "rating"})
    return posts[posts["text"] != ""].reset_index(drop=True)


def without_leaks(posts: pd.DataFrame) -> pd.DataFrame:
    """Keep each text once: in ``test`` if it is there, else in ``dev``, else in ``train``."""
    order = posts["split"].map({"test": 0, "dev": 1}).fillna(2).sort_values(kind="stable").index
    return posts.loc[order].drop_duplicates("text").sort_index().reset_index(drop=True)
