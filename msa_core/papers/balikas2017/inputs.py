"""Finding the tweets, vectors and lexicons that the experiment starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from msa_core.embeddings.reading import read_vectors
from msa_core.embeddings.store import load_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.evaluation.splits import stratified_folds
from msa_core.labels import RATING_NAMES
from msa_core.papers.balikas2017.models.inputs import is_glove_twitter
from msa_core.papers.balikas2017.models.lexicon_sources import SOURCES
from msa_core.storage import SUFFIX
from msa_core.training.rows import prepared
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts

FIVE_POINT, THREE_CLASS = "labelled/en_semeval2016_5pt.csv", "labelled/en_semeval2016_3class.csv"
GLOVE = "vectors/glove.twitter.27B.50d.txt"
SHIPPED = "starter-en"
_MIN_GLOVE_WORDS = 10_000  # Fewer are a sample of the file.


@dataclass(frozen=True, eq=False)
class Tweets:
    """The paper's splits. A training tweet has a rating, a label or both; ``repeats`` were left out."""

    train: pd.DataFrame
    devtest: pd.DataFrame
    test: pd.DataFrame
    repeats: int


def read_tweets(data: Path, rows: int, seed: int) -> Tweets:
    """Read the paper's splits. A tweet that is in two, rated for two topics, stays only in the later."""
    five, three = _read(data, FIVE_POINT, "rating"), _read(data, THREE_CLASS, "label")
    test = five[five["split"] == "test"]
    devtest, train = (_both_tasks(five, three, splits) for splits in (["devtest"], ["train", "dev"]))
    devtest = devtest[~devtest["key"].isin(test["key"])]
    repeats = train["key"].isin(pd.concat([devtest["key"], test["key"]]))
    train = train[~repeats]
    if 0 < rows < len(train):
        order = stratified_folds(train["rating"], 100, seed).argsort(kind="stable")
        train = train.iloc[sorted(order[:rows])]
    for name, part in {"train and dev": train, "devtest": devtest, "test": test}.items():
        if missing := [word for step, word in RATING_NAMES.items() if not part["rating"].isin([step]).any()]:
            raise MsaError(
                f"{data / FIVE_POINT} has no {missing[0]} tweet in {name}. It needs all five ratings in each "
                "of the splits train, devtest and test.",
                "Fetch SemEval-2016 again.",
            )
    if train["label"].isna().all():
        raise MsaError(f"{data / THREE_CLASS} has no tweet in the split train.", "Fetch SemEval-2016 again.")
    return Tweets(train, devtest, test, int(repeats.sum()))


def english_vectors(data: Path, named: Mapping[str, str]) -> tuple[Vectors, str]:
    """Load the named vectors, else GloVe's tweet vectors from the folder or the workspace, else ours."""
    if others := sorted(set(named) - {"en"}):
        raise MsaError("Balikas et al. used English alone.", f"Leave out the vectors for '{others[0]}'.")
    name = named.get("en") or (str(data / GLOVE) if (data / GLOVE).is_file() else _stored_glove() or SHIPPED)
    path = Workspace().find("vectors", name)
    found = load_vectors(name) if path.suffix == SUFFIX else read_vectors(path, "en")
    if found.lang != "en":
        raise MsaError(f"The vectors '{name}' are not English.", f"Name English ones, such as {SHIPPED}.")
    return found.as_tokens(), path.name.removesuffix(SUFFIX)


def lexicon_names(data: Path) -> list[str]:
    """List the folder's English lexicons, and the installed ones that it has no copy of."""
    files = sorted((data / "lexicons").glob("en_*.tsv"))
    packaged = [
        name
        for name, source in SOURCES.items()
        if source.standard and source.folder() and not any(name in file.stem for file in files)
    ]
    return [*packaged, *(f"en={file}" for file in files)]


def _read(data: Path, name: str, answer: str) -> pd.DataFrame:
    if not (data / name).is_file():
        raise MsaError(f"{data / name} is missing.", f"Name the folder that holds {name}.", flag="--data")
    posts = prepared(load_posts(data / name).posts.assign(lang="en"))
    return posts.loc[posts[answer].notna(), ["text", "lang", "split", "key", answer]]


def _both_tasks(five: pd.DataFrame, three: pd.DataFrame, splits: list[str]) -> pd.DataFrame:
    """Merge the five-point and three-class sets, which are nearly the same tweets, into one row per tweet."""
    rated, labelled = (posts[posts["split"].isin(splits)] for posts in (five, three))
    labels = labelled.drop_duplicates("key").set_index("key")["label"]
    only_labelled = labelled[~labelled["key"].isin(rated["key"])]
    return pd.concat([rated.assign(label=rated["key"].map(labels)), only_labelled], ignore_index=True)


def _stored_glove() -> str | None:
    for entry in Workspace().entries("vectors"):
        likely = entry.meta.get("lang") == "en" and entry.meta.get("words", 0) >= _MIN_GLOVE_WORDS
        if likely and not entry.shipped and is_glove_twitter(load_vectors(entry.name)):
            return entry.name
    return None
