"""Spaces on disk.

A saved space holds everything. A shipped one may instead name shipped vectors and store only the
map to apply to them, so that the package does not carry them twice.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msa_core.alignment.space import Recipe, Space
from msa_core.embeddings.store import describe, from_arrays, open_vectors, to_arrays
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError
from msa_core.paths import ASSETS
from msa_core.storage import (
    SUFFIX,
    Array,
    pack_strings,
    read_bundle,
    read_header,
    unpack_strings,
    write_bundle,
)
from msa_core.workspace import Workspace

if TYPE_CHECKING:
    from msa_core.alignment.space import Space
    from msa_core.embeddings.vectors import Vectors


def save_space(
    space: Space,
    path: Path,
    compact: bool = False,
    shipped: Mapping[str, Path] | None = None,
    recipes: Mapping[str, Recipe] | None = None,
) -> str:
    """Write the space and return its content hash. ``compact`` rounds the mapped vectors to int8.

    ``shipped`` names files of the starter pack to use as each language's unmapped vectors, and
    ``recipes`` makes the mapped ones from those. Without them the file stands alone.
    """
    shipped, recipes = shipped or {}, recipes or {}
    parts: list[dict[str, Any]] = []
    arrays: dict[str, Array] = {}

    def put(prefix: str, values: Mapping[str, Array]) -> None:
        arrays.update({f"{prefix}/{name}": value for name, value in values.items()})

    for lang, vectors in space.vectors.items():
        part = {"vectors": describe(vectors)}
        put(f"{lang}/mapped", recipes[lang].arrays() if lang in recipes else to_arrays(vectors, compact))
        if lang in shipped:
            part["shipped"] = {"name": shipped[lang].stem, "digest": read_header(shipped[lang]).digest}
        elif lang in space.unmapped:
            put(f"{lang}/unmapped", to_arrays(space.unmapped[lang], compact=True))
        if lang in space.held_out:
            arrays[f"{lang}/held_out"] = pack_strings([w for pair in space.held_out[lang] for w in pair])
        parts.append(part)
    sizes = {"dimensions": space.dimensions, "words": sum(len(v.words) for v in space.vectors.values())}
    return write_bundle(
        path, "space", {**space.meta, **sizes, "langs": list(space.vectors), "parts": parts}, arrays
    )


def open_space(path: Path) -> Space:
    """Read what :func:`save_space` wrote."""
    bundle = read_bundle(path, "space")
    layout = ("dimensions", "words", "langs", "parts")
    space = Space({}, {key: value for key, value in bundle.meta.items() if key not in layout})
    try:
        for part in bundle.meta["parts"]:
            _read_language(space, part, bundle.arrays, path)
    except (KeyError, TypeError) as error:
        raise MsaError(f"{path.name} is not a whole space.", "Export or copy it again.") from error
    if len({vectors.dimensions for vectors in space.vectors.values()}) != 1:
        raise MsaError(f"The languages in {path.name} do not share one space.", "Align them again.")
    return space


def _read_language(space: Space, part: Mapping[str, Any], arrays: Mapping[str, Array], path: Path) -> None:
    lang = part["vectors"]["lang"]
    mapped, unmapped = (
        {name.rpartition("/")[2]: a for name, a in arrays.items() if name.startswith(f"{lang}/{side}/")}
        for side in ("mapped", "unmapped")
    )
    if "shipped" in part:
        space.unmapped[lang] = _shipped_vectors(part["shipped"], path)
    elif unmapped:
        space.unmapped[lang] = from_arrays({"lang": lang}, unmapped, path)
    if "offset" in mapped:
        target = space.vectors[space.target] if space.vectors else None
        space.vectors[lang] = Recipe(**mapped).apply(space.unmapped[lang], target)
    else:
        space.vectors[lang] = from_arrays(part["vectors"], mapped, path)
    if f"{lang}/held_out" in arrays:
        words = unpack_strings(arrays[f"{lang}/held_out"])
        space.held_out[lang] = list(zip(words[::2], words[1::2], strict=True))


def _shipped_vectors(reference: Mapping[str, str], path: Path) -> Vectors:
    name = Path(reference["name"]).name + SUFFIX
    for pack in (path.parent.parent, ASSETS):
        file = pack / "vectors" / name
        if file.is_file() and read_header(file).digest == reference["digest"]:
            return open_vectors(file)
    raise MsaError(
        f"{path.name} is built on the vectors '{reference['name']}' of another release of MSA.",
        "Export it from that release's Library page, which includes them.",
    )


def load_space(name: str) -> Space:
    """Load a stored or shipped space, or a space file."""

    return open_space(Workspace().find("spaces", name))
