"""From what an analyst pasted to scored posts."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.models.base import Model

MAX_POSTS = 10_000
MAX_CHARACTERS = 5_000_000
MAX_MEAN_LINES = 3
MAX_POST_LINES = 40
SEPARATORS = {
    "auto": "Automatic",
    "line": "One a line",
    "blank": "Separated by blank lines",
    "cells": "Spreadsheet cells",
    "none": "All of it",
}

# Model-written, about an invented brand.
EXAMPLES = {
    "Three languages": (
        "The new Kelvano earbuds sound amazing, best purchase this year 😍\n"
        "アプリがまた落ちた。本当に最悪だ(T_T)\n"
        "新店下周一上午九点开业，地址在人民路。\n"
        "Waited 40 minutes and the soup was cold. Never again.\n"
        "駅前のカフェ、ケーキが美味しくて幸せ(^_^)\n"
        "這次的服務真的很棒，謝謝你們[愛你]"
    ),
    "Negation and contrast": (
        "The screen is not good at all.\nThe queue was long, but the food was wonderful.\n"
        "この映画は全然面白くなかった。\n这家店的服务一点都不好。"
    ),
    "A post over several lines": (
        "Day one with the Kelvano bike:\nlight, quiet, and the brakes are superb.\nI love it!\n\n"
        "注文して三週間。\nまだ届かないし、連絡もない。\nがっかりです。"
    ),
    "More languages": (
        "Me encanta este teléfono, la cámara es increíble\nLe service client est vraiment horrible\n"
        "Das Update ist richtig gut geworden, danke!\nОчень долгая доставка\nhttps://example.com/launch"
    ),
}

_BLANK_LINE = re.compile(r"\n\s*\n")
_RUNS_ON = re.compile(r"[,:;，、：；] *\n(?!\s*\n)")
# A spreadsheet copies a cell that holds a line break between quotes, and doubles the quotes in it.
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]|"")*+)"(?![^\t\n])')
_ROW = re.compile(rf"(?:{_QUOTED_CELL.pattern}|[^\n])++")


def separator_of(pasted: str) -> str:
    """Judge from the paste as a whole how its posts are separated: ``cells``, ``blank`` or ``line``.

    Blank lines separate posts only if they come every few lines. A single one does not, unless a
    sentence also runs on over a line's end.
    """
    pasted = _tidied(pasted)
    cells = _QUOTED_CELL.findall(pasted)
    breaks = [cell.count("\n") for cell in cells]
    if (any(breaks) or any('""' in cell for cell in cells)) and max(breaks) < MAX_POST_LINES:
        return "cells"
    lines = [block.count("\n") + 1 for block in _BLANK_LINE.split(pasted)]
    regular = sum(lines) <= MAX_MEAN_LINES * len(lines) and max(lines) <= MAX_POST_LINES
    return "blank" if regular and len(lines) > (1 if _RUNS_ON.search(pasted) else 2) else "line"


def split_posts(pasted: str, separator: str = "auto") -> list[str]:
    """Split pasted text into posts, by one of ``SEPARATORS``."""
    posts = _split(_tidied(pasted), separator_of(pasted) if separator == "auto" else separator)
    if len(posts) > MAX_POSTS:
        raise MsaError(f"That is over {MAX_POSTS:,} posts.", "Save them as a file and open it on Analyse.")
    return posts


def post_counts(pasted: str) -> dict[str, int]:
    """Count the posts under each separator that gives a reading of its own, the likeliest first."""
    pasted = _tidied(pasted)
    readings: dict[tuple[str, ...], str] = {}
    for separator in (separator_of(pasted), "line", "none", "blank", "cells"):
        readings.setdefault(tuple(_split(pasted, separator)), separator)
    return {separator: len(posts) for posts, separator in readings.items()}


def _tidied(pasted: str) -> str:
    if len(pasted) > MAX_CHARACTERS:
        raise MsaError(
            f"That is over {MAX_CHARACTERS:,} characters.", "Save it as a file and open it on Analyse."
        )
    return pasted.replace("\r\n", "\n").replace("\r", "\n").strip()


def _split(pasted: str, separator: str) -> list[str]:
    if separator == "cells":
        rows = (row[0] for row in _ROW.finditer(pasted))
        parts = [_QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), row) for row in rows]
    else:
        parts = (
            [pasted]
            if separator == "none"
            else re.split("\n" if separator == "line" else _BLANK_LINE, pasted)
        )
    return [part.strip() for part in parts if part.strip()]


class ScoreCache:
    """The latest results of two models, so that only new or changed posts are scored again."""

    def __init__(self) -> None:
        self._results: dict[str, pd.DataFrame] = {}

    def results(self, model: Model, posts: Sequence[str], langs: Sequence[str]) -> pd.DataFrame:
        """Return the model's result for every post. An empty language is detected."""
        keys = [f"{lang} {post}" for lang, post in zip(langs, posts, strict=True)]
        known = self._results.get(model.identity)
        unique = pd.Index(keys, dtype=object).unique()
        new = unique if known is None else unique.difference(known.index, sort=False)
        if known is None or len(new):
            pairs = [key.split(" ", 1) for key in new]
            scored = model.predict([post for _, post in pairs], [lang or None for lang, _ in pairs])
            known = pd.concat([known, scored.set_axis(new)]).loc[unique]
            others = [each for each in self._results.items() if each[0] != model.identity]
            self._results = dict([*others[-1:], (model.identity, known)])
        return known.loc[keys].reset_index(drop=True)


def score_posts(
    model: Model, posts: list[str], overrides: Mapping[int, str], lang: str | None
) -> pd.DataFrame:
    """Score the posts. A post's own language override beats ``lang``, which beats detection."""
    return model.predict(posts, [overrides.get(row, lang) for row in range(len(posts))])


def totals(results: pd.DataFrame) -> dict[str, int]:
    """Count the posts of each sentiment and the ``unscored`` ones, which never count as neutral."""
    counts = {name: int((results["sentiment"] == name).sum()) for name in SENTIMENTS}
    return {**counts, "unscored": len(results) - sum(counts.values())}
