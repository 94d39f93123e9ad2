"""Japanese against Chinese for text in Han characters: naive Bayes on characters and their pairs."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from msa_core.languages.base import HAN, KANA
from msa_core.paths import ASSETS

TABLE_FILE = "han-odds.json"
KANA_ODDS = 4.0
SCRIPT_ODDS = 8.0

_RUN = re.compile(f"[{HAN}]+")
_KANA = re.compile(f"[{KANA}]")


def japanese_odds(text: str) -> float:
    """Return the log odds that Han text is Japanese: above zero for Japanese, below for Chinese."""
    table = _table()
    kana = _KANA.findall(text)
    # Chinese posts borrow の as an ornament, so it counts for little.
    odds = KANA_ODDS * (len(kana) - 0.5 * kana.count("の"))
    runs = _RUN.findall(text)
    if len(kana) > 2 and 3 * len(kana) > sum(map(len, runs)):
        return odds
    return odds + sum(table.get(gram) or _script_odds(gram) for gram in _grams(runs)) - 0.1


def character_odds(character: str) -> float:
    """Return one Han character's log odds of Japanese; minus infinity if only Simplified Chinese has it."""
    if character.encode("gb2312", "ignore") and not character.encode("cp932", "ignore"):
        return -math.inf
    return _table().get(character) or _script_odds(character)


def fit_odds(japanese: Iterable[str], chinese: Iterable[str], size: int = 12000) -> dict[str, float]:
    """Fit the log odds of the ``size`` most frequent characters and pairs in two corpora."""
    ja, zh = (
        Counter(g for text in texts for g in _grams(_RUN.findall(text))) for texts in (japanese, chinese)
    )
    ja_total, zh_total = ja.total(), zh.total()
    frequent = sorted(ja | zh, key=lambda g: (-ja[g] / ja_total - zh[g] / zh_total, g))[:size]
    floor = 1e-7
    return {g: round(math.log((ja[g] / ja_total + floor) / (zh[g] / zh_total + floor)), 1) for g in frequent}


def _grams(runs: list[str]) -> Iterable[str]:
    for run in runs:
        yield from run
        yield from map(str.__add__, run, run[1:])


def _script_odds(gram: str) -> float:
    """Return a rare character's log odds, from which national character sets hold it."""
    if len(gram) > 1:
        return 0.0
    japanese = bool(gram.encode("shift_jis", "ignore"))
    chinese = bool(gram.encode("gb2312", "ignore") or gram.encode("big5", "ignore"))
    return SCRIPT_ODDS * (japanese - chinese)


@cache
def _table() -> dict[str, float]:
    return dict(json.loads((ASSETS / TABLE_FILE).read_text("utf-8")))
