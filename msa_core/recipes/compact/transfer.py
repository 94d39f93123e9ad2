"""Posts without labels, on which the student imitates its teachers.

``original`` is the text whose outputs a row should have: its English sentence, if it is a translation.
"""

from pathlib import Path

import pandas as pd

from msa_core.preprocessing.corpus_filter import filter_corpus
from msa_core.recipes.compact.rows import without
from msa_core.recipes.corpus import data_file, raw_posts
from msa_core.recipes.vectors import parallel_sentences

_MAX_CHARACTERS = {"en": 200, "ja": 100, "zh": 100}


def raw_rows(data: Path, held_out: set[str]) -> pd.DataFrame:
    """Return the raw posts of each language, shuffled, as the sources ``raw/LANG``."""
    parts = []
    for lang, longest in _MAX_CHARACTERS.items():
        texts = pd.Series(list(filter_corpus(raw_posts(data, lang)))).drop_duplicates()
        texts = texts[texts.str.len().between(6, longest)].sample(frac=1, random_state=0)
        parts.append(pd.DataFrame({"text": texts, "lang": lang, "source": f"raw/{lang}"}))
    return without(pd.concat(parts, ignore_index=True), held_out)


def translated_rows(data: Path, held_out: set[str]) -> pd.DataFrame:
    """Return sentences and words with their English, shuffled, as ``parallel/LANG`` and ``words/LANG``."""
    parts = []
    for lang in ("ja", "zh"):
        lines = data_file(data, f"dictionaries/en-{lang}.wiktionary.tsv").read_text("utf-8").splitlines()
        words = [tuple(line.split("\t")[:2]) for line in lines]
        for name, pairs in (("parallel", parallel_sentences(data, lang)), ("words", words)):
            table = pd.DataFrame(pairs, columns=["original", "text"]).sample(frac=1, random_state=0)
            parts.append(table.drop_duplicates("text").assign(lang=lang, source=f"{name}/{lang}"))
    rows = without(pd.concat(parts, ignore_index=True), held_out)
    return rows.loc[without(rows.assign(text=rows["original"]), held_out).index]


def with_originals(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the posts, then the English of those that are translations, as rows of their own."""
    translated = posts.dropna(subset="original")
    english = translated.assign(text=translated["original"], lang="en").drop_duplicates("text")
    return pd.concat([posts, english], ignore_index=True)
