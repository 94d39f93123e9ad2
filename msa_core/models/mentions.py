"""Targets (brands, products or aspects), and finding where a post names them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from msa_core.errors import MsaError
from msa_core.languages.chinese import simplified
from msa_core.preprocessing.tracing import Traced

MAX_MENTIONS = 8  # Of one target in one post.
MAX_NAME_CHARACTERS = 300

Span = tuple[int, int]

_LINK = re.compile(r"https?://[!-~]+")
_TAG = re.compile(r"[#@][a-z0-9_]+")
_SEPARATOR = re.compile("[,，、]")
_SPACED_LETTER = re.compile(r"[0-9A-Za-zÀ-ɏ\u0370-\u052f]")  # Arabic joins prefixes to a name.


class Mention(NamedTuple):
    """``text[start:end]`` names the target ``name``, and the post has ``sentiment`` toward it there."""

    start: int
    end: int
    name: str
    sentiment: str
    confidence: float


@dataclass(frozen=True)
class Target:
    """Something that posts may name, by ``name`` or by one of its ``aliases``."""

    name: str
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "aliases", tuple(self.aliases))
        if not self.name.strip():
            raise MsaError("A target has no name.", "Write NAME, or NAME=WORD,WORD with its other names.")

    @classmethod
    def parse(cls, written: str) -> Target:
        """Read ``NAME`` or ``NAME=WORD,WORD``."""
        name, _, aliases = written.replace("＝", "=").partition("=")
        return cls(name.strip(), tuple(filter(None, map(str.strip, _SEPARATOR.split(aliases)))))

    def spans(self, text: str) -> list[Span]:
        """Return where a post names this target."""
        return find_spans(text, (self.name, *self.aliases))


def as_targets(targets: str | Target | Iterable[str | Target]) -> tuple[Target, ...]:
    """Parse any targets given as text, and join those of one name."""
    aliases: dict[str, tuple[str, ...]] = {}
    for each in [targets] if isinstance(targets, str | Target) else targets:
        target = each if isinstance(each, Target) else Target.parse(str(each))
        aliases[target.name] = aliases.get(target.name, ()) + target.aliases
    return tuple(Target(name, own) for name, own in aliases.items())


def find_spans(text: str, names: tuple[str, ...]) -> list[Span]:
    """Return where any of the names stands in a post, whatever its case, width or Chinese script.

    In a script with spaces a name must be a whole word or its plural, or part of a hashtag or handle
    (``#UnitedFail``, but not ``reunited``). A link names nothing.
    """
    pattern = _pattern(names)
    if pattern is None or not pattern.search(folded := _folded(text)):
        return []
    traced = None if text.isascii() else Traced.of(text).apply(_folded)
    links, tags = ([match.span() for match in kind.finditer(folded)] for kind in (_LINK, _TAG))
    spans = []
    for match in pattern.finditer(folded):
        start, end = traced.span(*match.span()) if traced else match.span()
        in_tag = _inside(match, tags) and len(match[0]) > 3
        if not _inside(match, links) and (in_tag or _is_whole(text, start, end)):
            spans.append((start, end))
            if len(spans) == MAX_MENTIONS:
                break
    return spans


@lru_cache(maxsize=1024)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str] | None:
    words = [_folded(name).split() for name in names if len(name) <= MAX_NAME_CHARACTERS]
    choices = sorted((r"\s*".join(map(re.escape, each)) for each in words if each), key=len, reverse=True)
    return re.compile("|".join(choices)) if choices else None


@lru_cache(maxsize=256)
def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    valid = text.encode("utf-8", "replace").decode().replace("\x00", " ")
    return simplified(unicodedata.normalize("NFKC", valid).lower()).replace("’", "'")


def _inside(match: re.Match[str], stretches: list[Span]) -> bool:
    return any(start <= match.start() and match.end() <= end for start, end in stretches)


def _is_whole(text: str, start: int, end: int) -> bool:
    """Return whether a word starts at ``start``, and ends at ``end`` or after a plural's ending."""
    ends = [end, *(end + len(plural) for plural in ("s", "es") if text[end:].startswith(plural))]
    return _is_boundary(text, start) and any(
        _is_boundary(text, place) for place in ends[: 1 + 2 * (end - start > 2)]
    )


def _is_boundary(text: str, place: int) -> bool:
    before, after = (
        unicodedata.normalize("NFKC", each)[:1] for each in (text[place - 1 : place], text[place : place + 1])
    )
    if not (_SPACED_LETTER.match(before) and _SPACED_LETTER.match(after)):
        return True
    return (before.islower() and after.isupper()) or before.isdigit() != after.isdigit()
