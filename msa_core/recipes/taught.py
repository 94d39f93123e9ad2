"""The starter's rows that the encoder labels."""

import shutil
from pathlib import Path

import pandas as pd

from msa_core.models.base import Model
from msa_core.models.registry import read_model
from msa_core.paths import ASSETS
from msa_core.preprocessing.corpus_filter import filter_corpus
from msa_core.progress import Reporter, silent
from msa_core.recipes.corpus import raw_posts
from msa_core.recipes.vectors import parallel_sentences
from msa_core.storage import SUFFIX, atomic_path
from msa_core.training.distillation import soft_labels

RAW_POSTS = {"en": 6_000, "ja": 4_000, "zh": 1_000}
LOW_CONFIDENCE_POSTS = {"en": 25_000, "ja": 19_000, "zh": 12_500}
SCREENED_POSTS = 100_000
SENTENCE_PAIRS = {"ja": 4_000, "zh": 1_000}


def distilled_posts(data: Path, teacher: Model, work: Path, report: Reporter = silent) -> pd.DataFrame:
    """Return raw posts with the teacher's probabilities: some random, more of low confidence under the
    starter.

    The teacher's time limits their number, and a post that is already answered confidently teaches little.
    """
    pupil, parts = _pupil(work), []
    for lang, count in RAW_POSTS.items():
        texts = pd.Series(list(filter_corpus(raw_posts(data, lang)))).drop_duplicates()
        texts = texts[texts.str.len().between(8, 140 if lang == "en" else 60)].sample(frac=1, random_state=0)
        screened = texts[count : count + SCREENED_POSTS]
        confidence = pupil.predict(screened, lang)["confidence"]
        least_confident = screened[confidence <= confidence.median()][: LOW_CONFIDENCE_POSTS[lang]]
        parts.append(pd.DataFrame({"text": pd.concat([texts[:count], least_confident]), "lang": lang}))
    posts = pd.concat(parts, ignore_index=True)
    return soft_labels(posts, teacher, work / "labels", report).assign(source="distilled")


def carried_sentences(data: Path, teacher: Model, work: Path, report: Reporter = silent) -> pd.DataFrame:
    """Return English sentences with the teacher's probabilities, and their translations with the same."""
    parts = []
    for lang, count in SENTENCE_PAIRS.items():
        pairs = pd.DataFrame(parallel_sentences(data, lang), columns=["text", "other"])
        parts.append(pairs.drop_duplicates("text").sample(count, random_state=0).assign(other_lang=lang))
    pairs = pd.concat(parts, ignore_index=True).assign(lang="en")
    english = soft_labels(pairs, teacher, work / "labels", report)
    carried = english.assign(text=pairs["other"], lang=pairs["other_lang"])
    return pd.concat([english, carried]).assign(source="distilled")


def _pupil(work: Path) -> Model:
    """Return a cached copy of the starter, so that the same posts are chosen after it has been replaced."""
    kept = work / f"pupil{SUFFIX}"
    if not kept.exists():
        with atomic_path(kept) as temporary:
            shutil.copyfile(ASSETS / "models" / f"starter{SUFFIX}", temporary)
    return read_model(kept)
