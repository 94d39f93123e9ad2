"""Marker words that distinguish the languages of the Latin script."""

import json
from collections import Counter
from collections.abc import Collection
from functools import cache

from msa_core.languages.english import MARKER_WORDS
from msa_core.paths import ASSETS

TABLE_FILE = "telling-words.json"


@cache
def english() -> frozenset[str]:
    """Return the marker words of English."""
    return frozenset(word for word, lang in _table().items() if lang == "en")


@cache
def not_english() -> frozenset[str]:
    """Return the marker words of the other shipped languages."""
    return frozenset(_table()) - english()


def elected(words: Collection[str]) -> str | None:
    """Return the language with two or more marker words here, and twice as many as any other; else None.

    Every language borrows English words, so English must have all the votes and half of the words.
    """
    votes = Counter(filter(None, map(_table().get, words)))
    (best, first), (_, second) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
    if best == "en" and (second or 2 * first < len(words)):
        return None
    return best if first >= 2 * max(second, 1) else None


@cache
def _table() -> dict[str, str]:
    by_lang = json.loads((ASSETS / TABLE_FILE).read_text("utf-8"))
    table = {word: lang for lang, words in by_lang.items() for word in words.split()}
    return table | dict.fromkeys(MARKER_WORDS, "en")
