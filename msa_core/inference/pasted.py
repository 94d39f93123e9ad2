"""From what an analyst pasted to scored posts."""

import re
from collections.abc import Mapping

import pandas as pd

from msa_core.errors import MsaError
from msa_core.labels import SENTIMENTS
from msa_core.models.base import Model

MAX_POSTS = 10_000
MAX_CHARACTERS = 5_000_000
SEPARATORS = {"auto": "Automatic", "line": "Each line", "blank": "A blank line", "none": "It is one post"}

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


def separator_of(pasted: str) -> str:
    """Return ``blank`` if blank lines separate the posts, so that one may span lines; else ``line``."""
    return "blank" if _BLANK_LINE.search(pasted.strip()) else "line"


def split_posts(pasted: str, separator: str = "auto") -> list[str]:
    """Split pasted text into posts, by one of ``SEPARATORS``."""
    if len(pasted) > MAX_CHARACTERS:
        raise MsaError(
            f"That is over {MAX_CHARACTERS:,} characters.", "Save it as a file and open it on Analyse."
        )
    pasted = pasted.replace("\r\n", "\n").replace("\r", "\n").strip()
    separator = separator_of(pasted) if separator == "auto" else separator
    parts = (
        [pasted] if separator == "none" else re.split("\n" if separator == "line" else _BLANK_LINE, pasted)
    )
    posts = [part.strip() for part in parts if part.strip()]
    if len(posts) > MAX_POSTS:
        raise MsaError(f"That is over {MAX_POSTS:,} posts.", "Save them as a file and open it on Analyse.")
    return posts


def score_posts(
    model: Model, posts: list[str], overrides: Mapping[int, str], lang: str | None
) -> pd.DataFrame:
    """Score the posts. A post's own language override beats ``lang``, which beats detection."""
    return model.predict(posts, [overrides.get(row, lang) for row in range(len(posts))])


def totals(results: pd.DataFrame) -> dict[str, int]:
    """Count the posts of each sentiment and the ``unscored`` ones, which never count as neutral."""
    counts = {name: int((results["sentiment"] == name).sum()) for name in SENTIMENTS}
    return {**counts, "unscored": len(results) - sum(counts.values())}
