"""What the Classify page remembers."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from msa_core.inference.pasted import EXAMPLES, ScoreCache
from msa_core.models.base import Model
from msa_core.ui.common.state import State, in_address


@dataclass
class ClassifyState(State):
    """The paste and the options. ``languages`` holds the user's corrections by post; "" is "Detect"."""

    text: str = next(iter(EXAMPLES.values()))
    example: str | None = None
    separator: str = "auto"
    model: str = in_address("starter")
    compare: bool = in_address(False)
    second_model: str = in_address("starter")
    lang: str = in_address("")
    languages: dict[str, str] = field(default_factory=dict)
    show: str = "All"
    page: int = 1
    scores: ScoreCache = field(default_factory=ScoreCache)

    def new_text(self) -> None:
        """Drop the choices that were about the earlier text."""
        self.reset("separator", "show", "page")

    def use_example(self) -> None:
        """Put the chosen example in the box."""
        if self.example:
            self.text, self.example = EXAMPLES[self.example], None
            self.new_text()

    def language(self, post: str) -> str:
        """Return the language set for a post, or "" if it is to be detected."""
        return self.languages.get(post, self.lang)

    def results(self, model: Model, posts: list[str]) -> pd.DataFrame:
        """Return the model's result for every post."""
        with st.spinner("Reading the posts…"):
            return self.scores.results(model, posts, [self.language(post) for post in posts])
