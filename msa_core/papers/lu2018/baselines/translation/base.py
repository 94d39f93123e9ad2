"""The interface that every source of English versions implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from msa_core.preprocessing.triage import MAX_CHARACTERS
from msa_core.progress import Reporter, part, silent
from msa_core.storage import Array

ENGLISH = "en"


class Translator(ABC):
    """A translator into English. It implements ``name``, ``translate``, ``state`` and ``from_state``."""

    source: ClassVar[str]

    @property
    @abstractmethod
    def name(self) -> str:
        """Return the source's name in results. Only a translation model's name says "MT"."""

    @abstractmethod
    def translate(self, texts: Sequence[str], lang: str, report: Reporter = silent) -> list[str]:
        """Return the English versions of posts in one other language."""

    @abstractmethod
    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the JSON and arrays to store with a model."""

    @classmethod
    @abstractmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        """Rebuild a translator from the result of :meth:`state`."""

    def knows(self, lang: str) -> bool:
        """Return whether it can translate this language."""
        return True

    def to_english(self, texts: Sequence[str], langs: Sequence[str], report: Reporter = silent) -> list[str]:
        """Translate posts of any languages into English. The English ones stay as they are."""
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
