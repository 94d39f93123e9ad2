"""The data folder's sentiment lexicons, which the starter learns from."""

from pathlib import Path

import pandas as pd

from msa_core.preprocessing import Tokenizer
from msa_core.recipes.corpus import data_file

LEXICONS = {
    "en": ("en_vader_lexicon", "en_afinn_165", "en_bing_liu"),
    "ja": ("ja_tohoku_noun", "ja_tohoku_wago"),
    "zh": ("zh_cvaw", "zh_ntusd_traditional"),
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
