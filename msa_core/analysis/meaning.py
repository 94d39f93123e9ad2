"""Reading a file's themes, emotions and sentiment toward targets, in one pass of ``compact``."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from msa_core.analysis.scored import Analysis, extra_columns
from msa_core.models.base import Extras
from msa_core.models.loading import shipped_compact
from msa_core.models.mentions import Target
from msa_core.progress import Reporter, part, silent
from msa_core.storage import Array

SAMPLE_POSTS = 15_000
TYPICAL_POSTS = 30
_PIECE_POSTS = 256


def read_targets(analysis: Analysis, targets: Sequence[Target], report: Reporter = silent) -> None:
    """Add the sentiment toward these targets. Only the posts that name one are read."""
    texts = analysis.posts["text"]
    naming = [text for text in texts.unique() if any(target.spans(text) for target in targets)]
    _read(analysis, np.flatnonzero(texts.isin(naming)), Extras(targets=tuple(targets)), report)


def read_meaning(
    analysis: Analysis, rows: Array, themes: bool, ignore: Sequence[str] = (), report: Reporter = silent
) -> None:
    """Add the emotions of these rows, and find their themes, which the words in ``ignore`` do not make."""
    vectors = _read(analysis, rows, Extras(emotions=True, vectors=themes), part(report, 0, 0.9))
    if vectors is None:
        return
    from msa_core import themes as finder

    posts = analysis.posts.iloc[rows]
    if not finder.enough_posts(posts["text"].iloc[finder.sample_rows(posts)]):
        return
    found = finder.find_themes(posts, vectors, ignore=ignore, report=part(report, 0.9, 1))
    names, assigned = np.full(len(analysis.posts), None), np.zeros(len(analysis.posts), bool)
    names[rows], assigned[rows] = found.labels(finder.assign(found, posts, vectors)), True
    typical = {
        theme.name: rows[finder.typical(found, theme.id, posts, vectors, TYPICAL_POSTS)].tolist()
        for theme in found.visible
    }
    analysis.apply_themes(names, {theme.name: theme.phrases for theme in found.visible}, typical, assigned)


def _read(analysis: Analysis, rows: Array, extras: Extras, report: Reporter) -> Array | None:
    """Score each distinct text of these rows, add the columns asked for, and return any vectors."""
    posts = analysis.posts[["text", "lang"]].iloc[rows]
    places, distinct = posts["text"].factorize()[0], posts.drop_duplicates("text")
    pieces = []
    for start in range(0, max(len(distinct), 1), _PIECE_POSTS):
        report(start / max(len(distinct), 1), f"Read the meaning of {start:,} of {len(distinct):,} posts")
        piece = distinct[start : start + _PIECE_POSTS]
        pieces.append(
            shipped_compact().predict_columns(piece["text"].tolist(), piece["lang"].tolist(), extras)
        )
    columns = {name: np.concatenate([piece[name] for piece in pieces])[places] for name in pieces[0]}
    vectors = columns.pop("vector", None)
    fresh = pd.DataFrame(columns, rows).reindex(analysis.posts.index)
    analysis.apply_extras(analysis.posts[extra_columns(analysis.posts)].assign(**fresh[extra_columns(fresh)]))
    return vectors
