"""Opinion words that are spelt in katakana for emphasis, put back into their usual spelling."""

import json
import re
import unicodedata
from collections.abc import Container, Sequence
from functools import cache

from msa_core.paths import ASSETS

TABLE_FILE = "katakana.json"

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in _TO_KATAKANA.items()}
_MIN_SAFE_LETTERS = 4  # A shorter word could be part of a loanword or a name.
_MAX_LETTERS = 30
# A run of katakana, with the ending in hiragana of an adjective such as ヒドい.
_RUN = re.compile("[ァ-ヶｦ-ｯｱ-ﾝ][ァ-ヶーｦ-ﾟ〜～~]+(?:い|く|かっ)?")
_LONG_VOWEL = re.compile("[ー〜~]+")
_PARTICLES = "ハガモニデ"
_BEFORE = {
    "マジ": "マジ", "マジデ": "マジで", "ガチ": "ガチ", "ガチデ": "ガチで", "チョー": "超", "チョウ": "超",
    "ゲキ": "激", "メッチャ": "めっちゃ", "ホント": "本当", "ホントニ": "本当に", "スゴク": "すごく",
    "トテモ": "とても", "ダイ": "大", "ゼンゼン": "全然", "アマリ": "あまり", "モウ": "もう",
    "チョット": "ちょっと", "クソ": "クソ",
}  # fmt: skip
_AFTER_ANY = ("デス", "デシ", "ダ", "スギ", "ナイ", "ナカ", "ジャ")
_AFTER = re.compile(
    "(?:ゴザイマ(?:ス|シタ)|デ(?:ス|シタ)?|マ(?:ス|シタ|セン)|ダッタ|ナ(?:イ|カッタ)|スギ[ルタ]?|シ[タテ]|スル|ジャン?|カヨ|ケド"
    "|[タダテネヨワナゾヤッー])+"
)


def respelled(texts: Sequence[str], known: Container[str]) -> list[str]:
    """Return Japanese posts with サイアク as 最悪. ``known`` has the words that may be joined to one."""
    runs = set(_RUN.findall("\n".join(texts)))
    changes = {run: usual for run in runs if (usual := _respelled_run(run, known)) != run}
    if not changes:
        return list(texts)
    return [_RUN.sub(lambda match: changes.get(match[0], match[0]), text) for text in texts]


def _respelled_run(run: str, known: Container[str]) -> str:
    if run in known and run not in _table() and run[-1] > "ゖ":
        return run
    letters = _LONG_VOWEL.sub("ー", unicodedata.normalize("NFKC", run))
    stem = letters.rstrip("いくかっ")
    if stem != letters and (whole := _spelling(letters.translate(_TO_KATAKANA), known)):
        return whole
    return found + letters[len(stem) :] if (found := _spelling(stem, known)) else run


def _spelling(run: str, known: Container[str]) -> str | None:
    """Return a run in the usual spelling, if it is an opinion word with nothing unexplained around it."""
    words = _table()
    if run in words or run in known or len(run) > _MAX_LETTERS:
        return words.get(run)
    for start in range(len(run) - 1):
        before = run[:start]
        plain = not before or before in _BEFORE
        if not (plain or (start > 2 and (before in known or before[-1] in _PARTICLES))):
            continue
        for end in range(len(run), start + 1, -1):
            word, after, safe = words.get(run[start:end]), run[end:], end - start >= _MIN_SAFE_LETTERS
            if not word or not (plain or safe):
                continue
            if not after or (_AFTER.fullmatch(after) and (safe or after.startswith(_AFTER_ANY))):
                return _BEFORE.get(before, before) + word + after.translate(_TO_HIRAGANA)
            if safe and len(after) > 2 and (after in words or after in known):
                return _BEFORE.get(before, before) + word + words.get(after, after)
    return None


@cache
def _table() -> dict[str, str]:
    return dict(json.loads((ASSETS / TABLE_FILE).read_text("utf-8")))
