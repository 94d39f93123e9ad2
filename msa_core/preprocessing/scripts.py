"""Vectorised detection of the posts whose script alone shows Japanese or Chinese."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from msa_core.languages.base import HAN, KANA
from msa_core.preprocessing.code_points import code_points
from msa_core.preprocessing.han import character_odds
from msa_core.storage import Array

SURE_ODDS = 6.0

# A character's entry holds five counters of 12 bits, so that one sum counts every kind in a post.
_HAN, _KANA, _HIRAGANA, _LETTER, _OTHER = 0, 12, 24, 36, 48
_COUNT = 2**12 - 1
_FOREIGN_WEIGHT = 4  # A letter of another script says more against CJK than a Latin one does.
_IS_HAN, _IS_KANA = re.compile(f"[{HAN}]"), re.compile(f"[{KANA}]")


def by_script(texts: Sequence[str]) -> list[str]:
    """Return ``ja``, ``zh`` or "" for each post, which must have at most 1,000 characters."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    starts, codes = np.cumsum(lengths) - lengths, code_points("\n".join([*texts, ""])).astype(np.intp)
    kinds, odds = _tables()
    entries = kinds.take(codes)
    if not entries.all():
        for code in np.unique(codes[entries == 0]).tolist():
            odds[code] = character_odds(chr(code)) if _IS_HAN.match(chr(code)) else 0
            kinds[code] = _entry(chr(code))
        entries = kinds.take(codes)
    sums = np.add.reduceat(entries, starts)
    han, kana, hiragana, letters = (sums >> shift & _COUNT for shift in (_HAN, _KANA, _HIRAGANA, _LETTER))
    japanese = (hiragana >= 2) & (3 * kana > han)
    chinese = (kana == 0) & (np.add.reduceat(odds.take(codes), starts) < -SURE_ODDS)
    verdicts = (japanese + 2 * chinese) * (letters <= han + kana)
    return list(np.array(["", "ja", "zh"], object).take(verdicts).tolist())


def _entry(character: str) -> int:
    """Return a character's packed counters. Zero is kept for a character not yet met."""
    if _IS_HAN.match(character):
        return 1 << _HAN
    if _IS_KANA.match(character):
        # Faces borrow katakana, and Chinese posts borrow の.
        return 1 << _KANA | (character <= "ゖ" and character != "の") << _HIRAGANA
    if character.isalpha() and character != "ー":
        return (1 if character < "\u0370" else _FOREIGN_WEIGHT) << _LETTER
    return 1 << _OTHER


@cache
def _tables() -> tuple[Array, Array]:
    """Return the tables of character kinds and odds, which are filled in as characters are met."""
    return np.zeros(0x110000, np.int64), np.zeros(0x110000, np.float32)
