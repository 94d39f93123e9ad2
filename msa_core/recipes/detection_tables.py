"""The recipe of the tables that language detection reads."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import opencc

from msa_core.preprocessing import han, telling_words
from msa_core.preprocessing.detection import language_probabilities
from msa_core.recipes.corpus import UMSAB_LANGUAGES, data_file, labelled_rows, raw_posts

CHINESE_POSTS = 60_000
ENGLISH_WORDS = 8_000
TIMES_AS_FREQUENT = 15

_WORD = re.compile(r"(?<![\w#@/.'’])[^\W\d_]{2,}(?![\w'’/]|:/)")


def build_han_table(data: Path, out: Path) -> None:
    """Fit on raw and training posts; half of the Chinese is turned into Traditional script."""
    rows = labelled_rows(data).query("split == 'train' and lang == 'ja'")
    japanese = raw_posts(data, "ja")[::2] + list(rows["text"]) * 3
    everything = raw_posts(data, "zh")
    chinese = everything[:: max(len(everything) // CHINESE_POSTS, 1)]
    chinese[::2] = map(opencc.OpenCC("s2tw").convert, chinese[::2])
    table = json.dumps(han.fit_odds(japanese, chinese), ensure_ascii=False, separators=(",", ":"))
    (out / han.TABLE_FILE).write_text(table, "utf-8")


def build_telling_words(data: Path, out: Path) -> None:
    """Write the table of words that are far more frequent in one language's posts than in any other's.

    An English word must also look English to the identifier, which knows the languages that we have no
    posts in. Another language's must be in its dictionary, which keeps out the names in one set's posts.
    """
    train = labelled_rows(data).query("split == 'train'")
    rates = {lang: _rates(train["text"][train["lang"] == lang]) for lang in UMSAB_LANGUAGES if lang != "ar"}
    rates["en"] = _rates([*raw_posts(data, "en"), *train["text"][train["lang"] == "en"]])
    table = {}
    for lang, own in rates.items():
        others = [rates[other] for other in rates if other != lang]
        words = [
            word for word in own if all(own[word] > TIMES_AS_FREQUENT * each.get(word, 0) for each in others)
        ]
        if lang == "en":
            words = [
                word for word in words[:ENGLISH_WORDS] if language_probabilities([word]).get("en", 0) > 0.4
            ]
        else:
            listed = data_file(data, f"dictionaries/muse/{lang}-en.0-5000.txt").read_text("utf-8").split()
            words = list(set(words) & set(listed[::2]) - set(listed[1::2]))
        table[lang] = " ".join(sorted(words))
    (out / telling_words.TABLE_FILE).write_text(json.dumps(table, ensure_ascii=False, indent=0), "utf-8")


def _rates(texts: Iterable[str]) -> dict[str, float]:
    """Return the share of posts that hold each word seen twice, from the most frequent down."""
    posts = [dict.fromkeys(_WORD.findall(text.lower())) for text in texts]
    counts = Counter(word for post in posts for word in post)
    return {word: count / len(posts) for word, count in counts.most_common() if count > 1}
