"""The interface that a mapping method implements, and the method that maps nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from msa_core.errors import MsaError
from msa_core.storage import Array

Map = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Problem:
    """Two whole vocabularies, already normalised, and the rows (source, target) to fit on.

    A method that finds more pairs by itself must not use the source rows in ``reserved``.
    """

    source: Array
    target: Array
    pairs: Array
    reserved: Array
    seed: int = 0

    @property
    def x(self) -> Array:
        """Return the pairs' source vectors."""
        return self.source[self.pairs[:, 0]]

    @property
    def z(self) -> Array:
        """Return the pairs' target vectors."""
        return self.target[self.pairs[:, 1]]


@dataclass(frozen=True, eq=False)
class LinearMap:
    """A map that multiplies rows by ``matrix``."""

    matrix: Array

    def __call__(self, rows: Array) -> Array:
        return rows @ self.matrix.astype(rows.dtype)


@dataclass(frozen=True)
class Method:
    """A named preset: normalising ``steps`` for every language, then ``fit``."""

    name: str
    title: str
    summary: str
    fit: Callable[[Problem], Map]
    steps: tuple[str, ...] = ()
    closed_form: bool = True
    rotates: bool = False


def _fit(problem: Problem) -> Map:
    sizes = problem.source.shape[1], problem.target.shape[1]
    if sizes[0] != sizes[1]:
        raise MsaError(
            f"Vectors of {sizes[0]} and {sizes[1]} dimensions cannot share a space without a map.",
            "Choose a method such as TM or OT.",
        )
    return lambda rows: rows


NONE = Method("none", "None", "Leaves the vectors as they are.", _fit)
