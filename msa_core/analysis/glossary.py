"""Words across languages: English glosses for phrases, and a keyword's equivalents."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from functools import cache, lru_cache

from msa_core.alignment.dictionaries import default_dictionary
from msa_core.alignment.neighbours import find_word, neighbours
from msa_core.alignment.space import Space
from msa_core.alignment.store import load_space
from msa_core.analysis.drivers import Driver, main_languages
from msa_core.analysis.matching import mentions
from msa_core.analysis.phrases import meaningful_words
from msa_core.analysis.scored import Analysis
from msa_core.errors import MsaError
from msa_core.preprocessing import detect_language

SPACE = "encoder"
NEAR = "≈"
_MIN_COSINE = 0.6
_CANDIDATES, _OFFERED, _MAX_LANGUAGES = 8, 4, 4
_UNSPACED = ("ja", "zh")


def gloss(driver: Driver) -> str:
    """Translate a phrase into English word by word.

    ``≈`` marks a nearest neighbour, not a dictionary entry.
    """
    if driver.lang == "en" or not any(character.isalpha() for character in driver.text):
        return ""
    if driver.lang in _UNSPACED and driver.text.isascii():
        return ""
    negated, words = meaningful_words(driver.words)
    english = [w if w.isascii() and driver.lang in _UNSPACED else _english(w, driver.lang) for w in words]
    return " ".join(["not"] * negated + [word or "?" for word in english]) if any(english) else ""


def equivalents(analysis: Analysis, keyword: str) -> dict[str, dict[str, int]]:
    """Return the keyword's nearest words in the posts' other languages, with how many posts hold each.

    Words that occur come first. The result is empty for a keyword that the space lacks.
    """
    space, word = _space(), keyword.strip("* ")
    guess = "en" if word.isascii() else detect_language(word)
    known = (lang for lang in (guess, *space.vectors) if lang in space.vectors)
    own = next((lang for lang in known if find_word(space.vectors[lang], word) is not None), None)
    if own is None:
        return {}
    near, found = neighbours(space, word, own, 3 * _CANDIDATES), {}
    for lang in main_languages(analysis.posts)[:_MAX_LANGUAGES]:
        if lang != own and lang in near:
            folded = analysis.folded[analysis.posts["lang"] == lang]
            words = [each for each, _ in near[lang] if each != word and _fits(each, lang)][:_CANDIDATES]
            counts = [(each, int(mentions(folded, [each]).sum())) for each in words]
            found[lang] = dict(sorted(counts, key=lambda pair: pair[1] == 0)[:_OFFERED])
    return found


def _fits(word: str, lang: str) -> bool:
    return word.isalpha() and not (lang in _UNSPACED and word.isascii())


@lru_cache(maxsize=4096)
def _english(word: str, lang: str) -> str:
    """Return the dictionary translation nearest in the space, or without any the nearest English word."""
    word = word.strip("[]")
    senses, space = _dictionary(lang).get(word, []), _space()
    near: list[tuple[str, float]] = []
    if len(senses) != 1 and lang in space.vectors and find_word(space.vectors[lang], word) is not None:
        pair = Space({each: space.vectors[each] for each in (lang, "en")})
        near = neighbours(pair, word, lang, 50)["en"]
    if senses:
        return next((english for english, _ in near if english in senses), senses[0])
    return next(
        (NEAR + english for english, cosine in near if cosine >= _MIN_COSINE and english.isalpha()), ""
    )


@cache
def _space() -> Space:
    return load_space(SPACE)


@cache
def _dictionary(lang: str) -> dict[str, list[str]]:
    senses = defaultdict(list)
    with suppress(MsaError):  # Only some languages have a packaged dictionary.
        for english, other in default_dictionary(lang):
            senses[other].append(english)
    return dict(senses)
