"""The steps that normalise a post before it is segmented. They are part of a stored model's format.

This is their one definition. ``Tokenizer`` runs them on a post, ``Traced`` runs them while tracking
spans, and ``bulk`` runs them on many posts at once, with faster equivalents of some.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from msa_core.languages.base import Language
from msa_core.preprocessing import symbols

OnSymbol = Callable[[re.Match[str]], str]


class Step(NamedTuple):
    """A rewrite: ``change`` replaces each match of ``pattern`` or, with no pattern, the whole text."""

    pattern: re.Pattern[str] | None
    change: Any

    def __call__(self, text: str) -> str:
        changed: str = self.pattern.sub(self.change, text) if self.pattern else self.change(text)
        return changed


def fold(text: str) -> str:
    """Apply NFKC and lower case."""
    return unicodedata.normalize("NFKC", text).lower()


UNESCAPE = Step(symbols.ENTITY, symbols.unescape)
NARROW = Step(None, symbols.plain)
DROP_INVISIBLE = Step(symbols.INVISIBLE, "")
FOLD = Step(None, fold)
SHORTEN_REPEATS = Step(re.compile(r"([^\d\s])\1\1+"), lambda match: match[1] * 2)


def symbol_steps(on_symbol: OnSymbol) -> list[Step]:
    """Return the steps that replace each link, mention, hashtag, emoji and face by ``on_symbol(match)``."""
    return [UNESCAPE, NARROW, Step(symbols.SYMBOL, on_symbol)]


def all_steps(language: Language, on_symbol: OnSymbol) -> list[Step]:
    """Return every step for a language, in order. Symbols go first, since NFKC would mangle kaomoji."""
    rewrites = [Step(*rewrite) for rewrite in language.rewrites]
    convert = [Step(None, language.convert)] if language.convert else []
    return [*symbol_steps(on_symbol), DROP_INVISIBLE, FOLD, *rewrites, SHORTEN_REPEATS, *convert]
