"""Matching words from other people's files to the spelling that the tokenizer produces."""

import unicodedata
from collections.abc import Sequence

from msa_core.languages import get_language


def token_spellings(words: Sequence[str], lang: str) -> list[str]:
    """Return each word in lower case and NFKC, and in Simplified script if it is Chinese."""
    text = "\n".join(word.replace("\n", " ").replace("\0", "") for word in words)
    text = unicodedata.normalize("NFKC", text.encode("utf-8", "replace").decode()).lower()
    convert = get_language(lang).convert
    return (convert(text) if convert else text).split("\n") if words else []
