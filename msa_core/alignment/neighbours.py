"""A word's nearest words in every language of a space."""

import numpy as np

from msa_core.alignment.normalising import unit
from msa_core.alignment.retrieval import CSLS_POOL, check_retrieval, hub_penalty, top_columns
from msa_core.alignment.space import Space
from msa_core.embeddings.vectors import Vectors, token_spellings
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.preprocessing import Tokenizer
from msa_core.storage import Array

_SHORTLIST = 300


def find_word(vectors: Vectors, typed: str) -> int | None:
    """Return the row of a word as someone typed it: in any case, width or script, or as an emoji or face."""
    typed = typed.strip()[:200]
    tokens = Tokenizer().tokens(typed, vectors.lang)
    spellings = [typed, *token_spellings([typed], vectors.lang), *(tokens if len(tokens) == 1 else [])]
    return next((vectors.index[word] for word in spellings if word in vectors.index), None)


def neighbours(
    space: Space, word: str, lang: str, k: int = 10, retrieval: str = "cosine"
) -> dict[str, list[tuple[str, float]]]:
    """Return each language's ``k`` nearest words with their cosines, best first, without the word itself."""
    check_retrieval(retrieval)
    if lang not in space.vectors:
        raise MsaError(
            f"This space has no {language_name(lang)}.", f"Choose among {', '.join(space.vectors)}."
        )
    own = space.vectors[lang]
    row = find_word(own, word)
    if row is None:
        raise MsaError(
            f"'{word}' is not among this space's {language_name(lang)} words.", "Try a commoner one."
        )
    query = unit(own.matrix[row])
    found = {}
    for other, vectors in space.vectors.items():
        cosines = _cosines(vectors.matrix, query)
        rows = top_columns(cosines[None], max(_SHORTLIST, k + 1))[0]
        if other == lang:
            rows = rows[rows != row]
        elif retrieval == "csls":
            penalty = hub_penalty(unit(vectors.matrix[rows]), unit(own.matrix[:CSLS_POOL]))
            rows = rows[np.argsort(penalty - cosines[rows], kind="stable")]
        found[other] = [(vectors.words[each], float(cosines[each])) for each in rows[:k]]
    return found


def _cosines(matrix: Array, query: Array) -> Array:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return matrix @ query / np.where(lengths > 0, lengths, 1)
