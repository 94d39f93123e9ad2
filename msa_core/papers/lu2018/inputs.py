"""Finding the posts, vectors and dictionaries that the experiment starts from."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from msa_core.alignment.dictionaries import default_dictionary, read_dictionary
from msa_core.data import ReadOptions
from msa_core.embeddings.store import load_vectors
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.evaluation.splits import stratified_folds
from msa_core.labels import SENTIMENTS
from msa_core.languages import language_name
from msa_core.papers.lu2018.baselines.translation.base import ENGLISH
from msa_core.papers.lu2018.baselines.translation.gloss import Pairs
from msa_core.papers.lu2018.paper import Plan
from msa_core.preprocessing.triage import MAX_CHARACTERS
from msa_core.training.rows import prepared
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts

CORPUS = "labelled/multi_trio.csv"


def corpus_path(data: Path, corpus: Path | None) -> Path:
    """Return the named corpus, else the data folder's stand-in for MDSU."""
    if corpus is None and not (data / CORPUS).is_file():
        raise MsaError(
            f"{data / CORPUS} is missing.",
            f"Name the folder that holds {CORPUS}, or your own posts.",
            flag="--data or --corpus",
        )
    return corpus or data / CORPUS


def read_corpus(path: Path, reading: ReadOptions | None, plan: Plan, seed: int) -> pd.DataFrame:
    """Read the labelled posts, each text once, so that no fold tests what it trained on.

    The file's other columns come along, since one of them may hold translations.
    """
    table = load_posts(path, reading)
    others = [name for name in table.original.columns if name not in table.posts.columns]
    posts = pd.concat([table.posts, table.original[others]], axis=1)
    if path.as_posix().endswith(CORPUS) and "lang" in table.columns and not (reading and reading.lang):
        posts["lang"] = table.original[table.columns["lang"]]  # The published folds rest on these very tags.
    posts = prepared(posts)
    posts = posts[posts["usable"] & posts["label"].notna()].drop_duplicates("key")
    _check(posts, path.name, plan.folds)
    if 0 < plan.rows < len(posts):
        order = stratified_folds(posts["lang"] + posts["label"], 100, seed)
        posts = posts.iloc[sorted(order.argsort(kind="stable")[: plan.rows])]
    return posts.assign(text=posts["text"].str[:MAX_CHARACTERS]).reset_index(drop=True)


def vectors_for(lang: str, named: Mapping[str, str]) -> Vectors:
    """Return the vectors named for this language, else the shipped ones."""
    if lang not in named and not Workspace().has("vectors", f"starter-{lang}"):
        raise MsaError(
            f"The corpus has {language_name(lang)} posts, and no vectors are shipped for that language.",
            "Take those posts out, or name some vectors.",
            flag=f"--vectors {lang}=NAME",
        )
    found = load_vectors(named.get(lang, f"starter-{lang}"))
    return Vectors(lang, found.words, found.matrix, found.meta).as_tokens()


def dictionary_for(lang: str, data: Path) -> tuple[Pairs, str]:
    """Return the data folder's Wiktionary pairs, else the packaged dictionary; and which of them it is."""
    path = data / "dictionaries" / f"en-{lang}.wiktionary.tsv"
    if path.is_file():
        return read_dictionary(path, lang), "Wiktionary"
    return default_dictionary(lang), "the packaged dictionary"


def _check(posts: pd.DataFrame, name: str, folds: int) -> None:
    langs = sorted(set(posts["lang"]))
    if ENGLISH not in langs or len(langs) < 2:
        raise MsaError(
            f"{name} needs labelled posts in English and at least one more language.",
            "Check its label and language columns.",
            flag="--label-column, --lang-column",
        )
    counts = posts.groupby(["lang", "label"]).size()
    for lang in langs:
        for label in SENTIMENTS:
            if (count := counts.get((lang, label), 0)) < 2 * folds:
                raise MsaError(
                    f"{name} has {count} {label} {language_name(lang)} posts, and {folds} folds need "
                    f"{2 * folds} of each class in each language.",
                    "Add posts, or take that language out.",
                )
