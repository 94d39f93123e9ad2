"""What every source of English versions provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msa_core.preprocessing.triage import MAX_CHARACTERS
from msa_core.progress import Reporter, part, silent
from msa_core.storage import Array

ENGLISH = "en"


class Translator(ABC):
    """A source implements :attr:`name`, :meth:`translate`, :meth:`state` and :meth:`from_state`."""

    source: ClassVar[str]

    @property
    @abstractmethod
    def name(self) -> str:
        """What results call the source. Only a translation model's name says "MT"."""

    @abstractmethod
    def translate(self, texts: Sequence[str], lang: str, report: Reporter = silent) -> list[str]:
        """The English versions of posts in one other language."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The JSON and arrays to store with a model."""

    @classmethod
    @abstractmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """The inverse of :meth:`state`."""

    def knows(self, lang: str) -> bool:
        """Whether it can put posts of this language in English."""
        return True

    def to_english(self, texts: Sequence[str], langs: Sequence[str], report: Reporter = silent) -> list[str]:
        """Posts of any languages in English. The English ones stay as they are."""
        english = [text[:MAX_CHARACTERS] for text in texts]
        others = sorted(set(langs) - {ENGLISH})
        for number, lang in enumerate(others):
            rows = [row for row, each in enumerate(langs) if each == lang]
            step = part(report, number / len(others), (number + 1) / len(others))
            for row, text in zip(
                rows, self.translate([english[row] for row in rows], lang, step), strict=True
            ):
                english[row] = text[:MAX_CHARACTERS]
        return english
