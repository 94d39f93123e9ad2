"""Reading a project's posts with the shipped ``compact``, for emotions, targets and vectors of meaning.

One pass gives those and ``compact``'s own sentiment. All of it is kept, so no post is read twice.
"""

from __future__ import annotations

import json

import numpy as np
import pandas as pd
import pyarrow as pa

from msa_core.alignment.normalising import unit
from msa_core.analysis.dimensions import TOWARD
from msa_core.models.extras import EMOTION_COLUMNS, Extras
from msa_core.models.loading import SHIPPED_COMPACT, shipped_compact
from msa_core.models.mentions import Target
from msa_core.progress import Reporter, silent
from msa_core.projects.additions import read_posts
from msa_core.projects.parquet import TEXT_KEY, Results
from msa_core.projects.scoring import SCORE_COLUMNS, model_inputs, pieces, scores, waiting
from msa_core.projects.store import Project
from msa_core.storage import Array, quantise, read_header
from msa_core.themes.encoders import DEFAULT_ENCODER, load_encoder

POSTS_A_SECOND = 200  # Of ``compact`` on one core, for stating a wait.
READING = "Reading for themes and emotions"
_EMOTIONS = ["emotion", *EMOTION_COLUMNS]


def compact_identity() -> str:
    """Return the shipped ``compact``'s name and hash, without loading it."""
    return f"{DEFAULT_ENCODER}@{read_header(SHIPPED_COMPACT).digest[:12]}"


def project_targets(project: Project) -> list[Target]:
    """Return the brands, products and aspects that the analyst has named."""
    return [Target(name, tuple(aliases)) for name, aliases in project.targets.items()]


def emotion_results(project: Project) -> Results:
    """Return the stored emotions. They are written last, so a text that has them has had its pass."""
    return Results(project, "emotions", compact_identity())


def target_results(project: Project, target: Target) -> Results:
    """Return the stored sentiment toward a target, with a gap for each text that does not name it."""
    return Results(project, "toward", json.dumps([compact_identity(), target.name, *sorted(target.aliases)]))


def read_meaning(project: Project, posts: pd.DataFrame, report: Reporter = silent) -> None:
    """Give each of these posts its one pass, if it has not had it."""
    for piece in pieces(waiting(posts, emotion_results(project)), READING, report):
        read_piece(project, piece)


def read_piece(project: Project, piece: pd.DataFrame) -> None:
    """Read these distinct texts in one call, and store all that it gives."""
    targets = project_targets(project)
    extras = Extras(emotions=True, targets=targets, vectors=True)
    keys = piece[TEXT_KEY].to_numpy()
    columns = shipped_compact().predict_columns(*model_inputs(piece), extras)
    vector_results(project, DEFAULT_ENCODER).append(keys, _packed(columns.pop("vector")))
    answers = pd.DataFrame(columns).astype({"rating": "Int64", "sentiment": "str", "emotion": "str"})
    scores(project, compact_identity()).append(keys, answers[SCORE_COLUMNS])
    for target in targets:
        target_results(project, target).append(keys, _toward(columns[f"{TOWARD}{target.name}"]))
    emotion_results(project).append(
        keys, answers[_EMOTIONS].astype(dict.fromkeys(EMOTION_COLUMNS, np.float32))
    )


def read_targets(project: Project, posts: pd.DataFrame, report: Reporter = silent) -> None:
    """Answer for targets that were named after the posts' pass. Only posts that name one are read again."""
    for target in project_targets(project):
        results = target_results(project, target)
        for piece in pieces(waiting(posts, results), "Reading for a target", report):
            naming = np.array([bool(target.spans(text)) for text in model_inputs(piece)[0]])
            said = np.full(len(piece), None, object)
            if naming.any():
                columns = shipped_compact().predict_columns(
                    *model_inputs(piece[naming]), Extras(targets=[target])
                )
                said[naming] = columns[f"{TOWARD}{target.name}"]
            results.append(piece[TEXT_KEY].to_numpy(), _toward(said))


def stored_extras(project: Project, keys: Array) -> pd.DataFrame:
    """Return the emotions and the sentiment toward each target, with gaps for texts not yet read."""
    table, found = emotion_results(project).lookup(keys, _EMOTIONS)
    extras = table.to_pandas() if found.any() else pd.DataFrame(index=range(len(keys)))
    for target in project_targets(project):
        said = target_results(project, target).lookup(keys, ["sentiment"])[0]["sentiment"]
        extras[f"{TOWARD}{target.name}"] = said.cast(pa.string()).to_pandas().astype("str")
    return extras


def vectors(
    project: Project,
    report: Reporter = silent,
    posts: pd.DataFrame | None = None,
    encoder: str = DEFAULT_ENCODER,
) -> Array:
    """Return a unit vector for each of ``posts``, by default all, encoding only those that lack one."""
    posts = read_posts(project, ["text", "lang", TEXT_KEY]) if posts is None else posts
    if encoder == DEFAULT_ENCODER:
        read_meaning(project, posts, report)
    else:
        load_encoder(encoder).prepare(report)
        results = vector_results(project, encoder)
        for piece in pieces(waiting(posts, results), "Reading for themes", report):
            embedded = load_encoder(encoder).embed(model_inputs(piece)[0])
            results.append(piece[TEXT_KEY].to_numpy(), _packed(embedded))
    return stored_vectors(project, posts[TEXT_KEY].to_numpy(), encoder)


def stored_vectors(project: Project, keys: Array, encoder: str = DEFAULT_ENCODER) -> Array:
    """Return each text's unit vector in half precision, or zeros if it has none yet."""
    table, found = vector_results(project, encoder).lookup(keys, ["vector"])
    if not found.any():
        return np.zeros((len(keys), shipped_compact().dimensions), np.float16)
    packed = table["vector"].drop_null().combine_chunks()
    codes = np.frombuffer(packed.buffers()[1], np.int8, found.sum() * packed.type.byte_width)
    codes, rows = codes.reshape(found.sum(), -1), np.flatnonzero(found)
    matrix = np.zeros((len(keys), codes.shape[1]), np.float16)
    for part in np.array_split(np.arange(len(rows)), len(rows) // 50_000 + 1):
        matrix[rows[part]] = unit(codes[part].astype(np.float32))
    return matrix


def vector_results(project: Project, encoder: str) -> Results:
    """Return the stored vectors of one encoder."""
    identity = compact_identity() if encoder == DEFAULT_ENCODER else load_encoder(encoder).identity
    return Results(project, "vectors", identity)


def _packed(matrix: Array) -> pa.Table:
    """Return unit vectors as a byte for each number. Their lengths are known, so no scale is kept."""
    codes = quantise(matrix)[0]
    column = pa.Array.from_buffers(
        pa.binary(codes.shape[1]), len(codes), [None, pa.py_buffer(codes.tobytes())]
    )
    return pa.table({"vector": column})


def _toward(said: Array) -> pa.Table:
    return pa.table({"sentiment": pa.array(said, pa.string())})
