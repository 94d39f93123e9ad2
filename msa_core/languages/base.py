"""The description of a language's preprocessing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Segmenter = Callable[[str], str]  # Puts spaces between words, and keeps line breaks.

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff々"
KANA = "ぁ-ゖァ-ヺ"
_LETTER = rf"[^\W_{HAN}{KANA}]"
_MARK = "[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff]"
_SPACED_WORD = re.compile(
    rf"{_LETTER}+(?:{_MARK}+{_LETTER}*)*(?:'t\b)?|(?<=[a-z])'(?:s|m|d|re|ve|ll)\b"
    rf"|[{HAN}{KANA}]+|[!?]{{1,2}}|\.\.|\S"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'t\b)?|(?<=[a-z])'(?:s|m|d|re|ve|ll)\b|[!?]{1,2}|\.\.|\S")


def spaced_words(text: str) -> list[str]:
    """Split lower-case text of a language written with spaces into words. ``don't`` stays whole."""
    return (_ASCII_WORD if text.isascii() else _SPACED_WORD).findall(text)


@dataclass(frozen=True)
class Language:
    """A language: its names, and how its preprocessing differs from splitting at spaces.

    ``rewrites`` and then ``convert``, which keeps the text's length, run on lower-case NFKC text
    before a segmenter cuts it. The first segmenter is the default; with none,
    :func:`spaced_words` cuts it.
    """

    code: str
    name: str
    aliases: tuple[str, ...] = ()
    rewrites: tuple[tuple[re.Pattern[str], str], ...] = ()
    convert: Callable[[str], str] | None = None
    segmenters: Mapping[str, Segmenter] = field(default_factory=dict)
