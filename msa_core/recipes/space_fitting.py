"""The arithmetic of the three shipped spaces. Each constant was chosen on MUSE's training words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array

from msa_core.alignment.maps.orthogonal import procrustes
from msa_core.alignment.measures import CANDIDATES
from msa_core.alignment.normalising import centre, unit
from msa_core.alignment.packaged import Pair
from msa_core.alignment.space import Recipe
from msa_core.embeddings.vectors import Vectors
from msa_core.storage import Array

ENCODER_COLUMNS = 128

_PIVOT_RANKS = 15_000  # Rarer words have vectors too rough to fit on.
_PULL, _AGREEMENT = 2.0, 3.0
_REGRESSED_COLUMNS, _FASTTEXT_WEIGHT = 256, 0.5


def rotations(vectors: Mapping[str, Vectors], pairs: Mapping[str, Sequence[Pair]]) -> dict[str, Recipe]:
    """Centre each language, and rotate the others onto English."""
    offsets = {lang: each.matrix[:CANDIDATES].mean(axis=0) for lang, each in vectors.items()}
    english = vectors["en"]
    recipes = {"en": Recipe(offsets["en"], np.eye(english.dimensions, dtype=np.float32))}
    for lang, own in pairs.items():
        rows = _rows(own, english, vectors[lang])
        sources, targets = rows[rows.max(axis=1) < _PIVOT_RANKS].T
        x, z = vectors[lang].matrix[sources] - offsets[lang], english.matrix[targets] - offsets["en"]
        recipes[lang] = Recipe(offsets[lang], procrustes(unit(x), unit(z)).astype(np.float32))
    return recipes


def pulled(rotation: Recipe, source: Vectors, english: Vectors, dice: coo_array, spared: list[int]) -> Recipe:
    """Extend the rotation with a pull on each word towards the English word that it co-occurs with most.

    A companion counts for more if the rotation already brings it near. ``english`` is centred.
    """
    moved, targets = unit(rotation.apply(source).matrix), unit(english.matrix)
    rows, columns = dice.coords
    blocks = np.array_split(np.arange(len(rows)), 100)
    cosines = np.concatenate([(moved[rows[each]] * targets[columns[each]]).sum(axis=1) for each in blocks])
    scores = coo_array((dice.data * np.exp(_AGREEMENT * cosines), dice.coords), shape=dice.shape).tocsr()
    pulls = _PULL * scores.max(axis=1).toarray()
    pulls[spared] = 0
    return replace(rotation, anchors=scores.argmax(axis=1).astype(np.int32), pulls=pulls.astype(np.float16))


def refined_encodings(
    vectors: Mapping[str, Vectors], encodings: Mapping[str, Array], pairs: Mapping[str, Sequence[Pair]]
) -> dict[str, Vectors]:
    """Return the encoder's vectors of these words, centred by language and whitened.

    To each word outside English is added a ridge regression's estimate of its translation's vector,
    from its encoding and its fastText vector.
    """
    centred = {lang: unit(centre(unit(matrix))) for lang, matrix in encodings.items()}
    variances, axes = np.linalg.eigh(sum(matrix.T @ matrix for matrix in centred.values()))

    def components(lang: str, count: int, power: float) -> Array:
        return unit(centred[lang] @ (axes[:, -count:] / variances[-count:] ** power))

    matrices = {lang: components(lang, ENCODER_COLUMNS, 0.5) for lang in vectors}
    for lang, own in pairs.items():
        sources, targets = _rows(own, vectors["en"], vectors[lang]).T
        fasttext = _FASTTEXT_WEIGHT * unit(centre(vectors[lang].matrix))
        inputs = np.hstack([components(lang, _REGRESSED_COLUMNS, 0.4), fasttext])
        x = inputs[sources]
        weights = np.linalg.solve(x.T @ x + np.eye(x.shape[1], dtype=x.dtype), x.T @ matrices["en"][targets])
        matrices[lang] = unit(matrices[lang] + unit(inputs @ weights))
    return {lang: replace(each, matrix=matrices[lang]) for lang, each in vectors.items()}


def _rows(pairs: Sequence[Pair], english: Vectors, source: Vectors) -> Array:
    known = [(meaning, word) for meaning, word in pairs if meaning in english.index]
    return np.array([(source.index[word], english.index[meaning]) for meaning, word in known])
