"""From what an analyst pasted to scored posts."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import pandas as pd

from msa_core.errors import MsaError
from msa_core.labels import EMOTION_THRESHOLD, EMOTIONS, SENTIMENTS
from msa_core.models.base import RESULT_COLUMNS, Model
from msa_core.models.extras import Extras
from msa_core.models.mentions import Target, as_targets
from msa_core.progress import Reporter, silent

MAX_POSTS = 10_000
MAX_CHARACTERS = 5_000_000
MAX_TARGETS = 50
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
    "Toward whom": (
        "The screen is gorgeous, but the battery is terrible.\n"
        "Battery easily lasts two days, love it. Shame about the dim screen.\n"
        "画面はとても綺麗だけど、バッテリーが最悪。\n屏幕很漂亮，但是电池太差了。"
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
EXAMPLE_TARGETS = {"Toward whom": "screen = 画面, 屏幕\nbattery = バッテリー, 电池"}

_STEP_POSTS = 500
_MAX_MARKED = 400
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
    """The latest answers of two models, so that only new or changed posts are scored again."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, bool], pd.DataFrame] = {}
        self.highlights = lru_cache(_MAX_MARKED)(lambda model, post, lang: model.explain(post, lang))
        self.mentions = lru_cache(_MAX_MARKED)(lambda model, *asked: model.mentions(*asked))

    def results(
        self,
        model: Model,
        posts: Sequence[str],
        langs: Sequence[str],
        extras: Extras | None = None,
        report: Reporter = silent,
    ) -> pd.DataFrame:
        """Return the model's result for every post. An empty language is detected."""
        extras = extras or Extras()
        # A post's key holds the targets that it names, so that a new target costs only its own posts.
        keys = [
            repr((post, lang, [each for each in extras.targets if each.spans(post)]))
            for post, lang in zip(posts, langs, strict=True)
        ]
        rows, place = dict(zip(keys, range(len(keys)), strict=True)), (model.identity, extras.emotions)
        known = self._results.get(place, pd.DataFrame())
        known = known[known.index.isin(rows)]
        others = [each for each in self._results.items() if each[0] != place][-1:]
        new = [row for key, row in rows.items() if key not in known.index]
        for start in range(0, len(new), _STEP_POSTS):
            report(start / len(new), f"Read {start:,} of {len(new):,} posts")
            step = new[start : start + _STEP_POSTS]
            texts, given = [posts[row] for row in step], [langs[row] or None for row in step]
            scored = model.predict(texts, given, emotions=extras.emotions, targets=extras.targets)
            known = pd.concat([known, scored.set_axis([keys[row] for row in step])])
            self._results = dict([*others, (place, known)])
        return known.reindex(keys, columns=[*RESULT_COLUMNS, *extras.column_types()]).reset_index(drop=True)


def typed_targets(typed: str) -> tuple[Target, ...]:
    """Read targets typed one a line, each ``NAME`` or ``NAME = WORD, WORD``. ``A, B`` is two targets."""
    lines = typed.replace("＝", "=").splitlines()
    written = (each for line in lines for each in ([line] if "=" in line else re.split("[,，、]", line)))
    targets = as_targets(each for each in written if each.strip())
    if len(targets) > MAX_TARGETS:
        raise MsaError(f"That is over {MAX_TARGETS} targets.", "Keep those that matter most.")
    return targets


def target_totals(results: pd.DataFrame, targets: Sequence[Target]) -> pd.DataFrame:
    """Return, for each target, the scored posts that name it, those of each sentiment, and the net."""
    counts = pd.DataFrame(
        [[(results[f"toward_{each.name}"] == name).sum() for name in SENTIMENTS] for each in targets],
        columns=list(SENTIMENTS),
    )
    posts = counts.sum(axis=1)
    net = 100 * (counts["positive"] - counts["negative"]) / posts.where(posts > 0)
    return pd.DataFrame({"target": [each.name for each in targets], "posts": posts, **counts, "net": net})


def emotion_totals(results: pd.DataFrame) -> dict[str, int]:
    """Count the posts that show each emotion, from the commonest. A post may show several."""
    counts = {name: int((results[f"p_{name}"] >= EMOTION_THRESHOLD).sum()) for name in EMOTIONS}
    return dict(sorted(counts.items(), key=lambda each: -each[1]))


def score_posts(
    model: Model, posts: list[str], overrides: Mapping[int, str], lang: str | None
) -> pd.DataFrame:
    """Score the posts. A post's own language override beats ``lang``, which beats detection."""
    return model.predict(posts, [overrides.get(row, lang) for row in range(len(posts))])


def totals(results: pd.DataFrame) -> dict[str, int]:
    """Count the posts of each sentiment and the ``unscored`` ones, which never count as neutral."""
    counts = {name: int((results["sentiment"] == name).sum()) for name in SENTIMENTS}
    return {**counts, "unscored": len(results) - sum(counts.values())}
