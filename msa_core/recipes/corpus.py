"""The labelled rows and lexicons that the shipped models train on, are chosen on, and are scored on."""

import gzip
import hashlib
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from msa_core.errors import MsaError
from msa_core.preprocessing import Tokenizer

UMSAB_LANGUAGES = ("ar", "de", "es", "fr", "it", "pt")
SOURCES = (
    "en_semeval2016_3class", "en_semeval2013_2015", "en_airline",
    "ja_wrime", "ja_wrime_v1_rule_labelled", "ja_knb_blog", "ja_jrte", "ja_chabsa",
    "zh_smp2020_usual", "zh_smp2020_virus", "zh_nlpcc2014", "zh_emobank", "zh_douban_stars",
    "zh_ocemotion_hashtags", "multi_umsab",
)  # fmt: skip
DEV_SOURCES = ("en_semeval2016_3class", "en_semeval2013_2015", "ja_wrime", "zh_smp2020_usual", "multi_umsab")
# Calibration takes the sentiments as equally common. Chinese keeps half of its dev rows' lean, which
# gains more on the dev rows of SMP2020 than it loses on those of NLPCC.
BALANCE = {"zh": 0.5}
LEXICONS = {
    "en": ("en_vader_lexicon", "en_afinn_165", "en_bing_liu"),
    "ja": ("ja_tohoku_noun", "ja_tohoku_wago"),
    "zh": ("zh_cvaw", "zh_ntusd_traditional"),
}


def data_file(data: Path, name: str) -> Path:
    """Return the path of a file in the data folder, or raise if it is missing."""
    if not (data / name).is_file():
        raise MsaError(f"{data / name} is missing.", f"Name the folder that holds {name}.", flag="--data")
    return data / name


def raw_posts(data: Path, lang: str) -> list[str]:
    """Return the unlabelled posts of one language."""
    with gzip.open(data_file(data, f"unlabelled/{lang}.txt.gz"), "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]


def read_source(data: Path, name: str) -> pd.DataFrame:
    """Read one file of ``labelled/``, and add a ``source`` column."""
    posts = pd.read_csv(data_file(data, f"labelled/{name}.csv"), dtype=str, keep_default_na=False)
    posts["rating"] = pd.to_numeric(posts["rating"]).astype("Int64")
    return posts[["text", "lang", "label", "rating", "split"]].assign(source=name)


def labelled_rows(data: Path) -> pd.DataFrame:
    """Read every source, with ``split`` saying how the shipped models may use each row.

    English is scored on SemEval-2017 only, so the 2016 test rows train, as they did for the 2017
    entrants. A training row whose text is also a dev or test row anywhere is dropped.
    """
    parts = {name: read_source(data, name) for name in SOURCES}
    tone = parts["en_semeval2016_3class"]
    ratings = read_source(data, "en_semeval2016_5pt").drop_duplicates("text").set_index("text")["rating"]
    tone["rating"] = tone["text"].map(ratings)
    tone["split"] = tone["split"].replace({"test": "train", "dev": "train", "devtest": "dev"})
    umsab = parts["multi_umsab"]
    parts["multi_umsab"] = umsab[umsab["lang"].isin(UMSAB_LANGUAGES)]
    posts = pd.concat([*parts.values(), read_source(data, "en_semeval2017_test")], ignore_index=True)
    trains = posts["split"] == "train"
    leaks = trains & (posts["text"].isin(posts["text"][~trains]) | posts.duplicated(["text", "split"]))
    return posts[~leaks].reset_index(drop=True)


def mixture(posts: pd.DataFrame, rows: Mapping[str, int], seed: int = 0) -> pd.DataFrame:
    """Sample ``rows[source]`` training rows of each source, repeating rows where it has fewer."""
    parts = []
    for source, wanted in rows.items():
        own = posts[(posts["source"] == source) & (posts["split"] == "train")]
        rounds, rest = divmod(wanted, len(own))
        parts += [own] * rounds + [own.sample(rest, random_state=seed)]
    return pd.concat(parts, ignore_index=True)


def dev_rows(posts: pd.DataFrame) -> pd.DataFrame:
    """Return the rows for early stopping and calibration: dev rows of the sources most like social posts."""
    return posts[(posts["split"] == "dev") & posts["source"].isin(DEV_SOURCES)]


def model_card(train: pd.DataFrame, seed: int) -> dict[str, object]:
    """Return a shipped model's stored card; ``assets/MODEL_CARD.md`` has the rest."""
    return {
        "data_hash": hashlib.sha256("\n".join(train["text"]).encode()).hexdigest(),
        "rows": len(train),
        "sources": train["source"].value_counts().to_dict(),
        "seed": seed,
        "terms": "Trained on public sets, several of them for non-commercial use or with no stated terms.",
    }


def lexicon_scores(data: Path, lang: str) -> dict[str, float]:
    """Return each one-token entry's mean score over the language's lexicons, from -1 to 1."""
    tokenizer, parts = Tokenizer(), []
    for name in LEXICONS[lang]:
        path = data_file(data, f"lexicons/{name}.tsv")
        table = pd.read_csv(path, sep="\t", names=["word", "score"], quoting=3, keep_default_na=False)
        low, high = table["score"].min(), table["score"].max()
        tokens = [tokenizer.tokens(word, lang) for word in table["word"]]
        table = table.assign(word=[each[0] if len(each) == 1 else None for each in tokens])
        parts.append(table.assign(score=2 * (table["score"] - low) / (high - low) - 1))
    return dict(pd.concat(parts).groupby("word")["score"].mean())
