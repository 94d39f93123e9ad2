"""What the kinds that hold other models share."""

from dataclasses import replace

from msa_core.alignment.space import Space
from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.models.options import FitOptions
from msa_core.storage import Array


def nested(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    """Prefix the names of a sub-model's arrays, so that they can be stored among others."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def unnested(prefix: str, arrays: dict[str, Array]) -> dict[str, Array]:
    """Undo :func:`nested`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}


def with_vectors_of(lang: str, options: FitOptions) -> FitOptions:
    """Return the options with the space reduced to one language."""
    space = options.need_space()
    if lang not in space.vectors:
        raise MsaError(f"The space has no {language_name(lang)} vectors. Choose a space that has them.")
    return replace(options, space=Space({lang: space.vectors[lang]}, space.meta))
