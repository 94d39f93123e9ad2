"""The user's own translations, from a column beside the posts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.papers.lu2018.baselines.translation.base import ENGLISH, Translator
from msa_core.preprocessing import detect_language
from msa_core.preprocessing.triage import MAX_CHARACTERS, as_texts
from msa_core.progress import Reporter, silent
from msa_core.storage import Array

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_COLUMN = "translation"


class ColumnTranslator(Translator):
    """A translator that looks up the posts that it was built from, which are never stored.

    It cannot translate a new post, so a saved model is given the translations as its text.
    """

    source = "column"

    def __init__(self, column: str, known: dict[str, str]) -> None:
        self.column = column
        self.known = known

    @classmethod
    def of(cls, posts: pd.DataFrame, column: str) -> Self:
        """Build it from the column of this name, in any letter case. Every non-English post needs a cell."""
        found = [name for name in posts if str(name).strip().lower() == column.lower()]
        if not found:
            raise MsaError(
                f"The posts have no column '{column}'.", "Add it, or choose the source gloss or hf."
            )
        foreign = posts[posts["lang"] != ENGLISH]
        english = as_texts(foreign[found[0]])
        if gaps := sum(not text.strip() for text in english):
            raise MsaError(
                f"'{column}' is empty for {gaps:,} posts not in English.", "Fill it in, or drop those rows."
            )
        return cls(
            column, {text[:MAX_CHARACTERS]: own for text, own in zip(foreign["text"], english, strict=True)}
        )

    @property
    def name(self) -> str:
        return "supplied translations"

    def translate(self, texts: Sequence[str], lang: str, report: Reporter = silent) -> list[str]:
        # By majority, since detection misjudges the odd short post.
        untranslated = sum(text not in self.known and detect_language(text) == lang for text in texts)
        if untranslated > len(texts) / 2:
            raise MsaError(
                f"This model learned from supplied translations and cannot read {language_name(lang)}.",
                "Give it the English versions as the text.",
                flag=f"--text-column {self.column}",
            )
        return [self.known.get(text, text) for text in texts]

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"column": self.column}, {}

    @classmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        return cls(config["column"], {})
