"""What the Classify page remembers."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st

from msa_core.inference.pasted import EXAMPLE_TARGETS, EXAMPLES, ScoreCache
from msa_core.models.base import Model
from msa_core.models.extras import Extras
from msa_core.ui.common.state import State, in_address
from msa_core.workspace import Workspace

OPENING_MODEL = "compact"


@dataclass(frozen=True)
class Answers:
    """One model's results for the posts, with what else it was asked."""

    model: Model
    extras: Extras
    results: pd.DataFrame


@dataclass
class ClassifyState(State):
    """The paste and the options. ``languages`` holds the user's corrections by post; "" is "Detect"."""

    text: str = next(iter(EXAMPLES.values()))
    example: str | None = None
    separator: str = "auto"
    targets: str = ""
    emotions: bool = in_address(True)
    model: str = in_address(OPENING_MODEL)
    compare: bool = in_address(False)
    second_model: str = in_address("starter")
    lang: str = in_address("")
    languages: dict[str, str] = field(default_factory=dict)
    show: str = "All"
    page: int = 1
    scores: ScoreCache = field(default_factory=ScoreCache)

    def __post_init__(self) -> None:
        self.model = Workspace().shipped_name("models", self.model)

    def new_text(self) -> None:
        """Drop the choices that were about the earlier text."""
        self.reset("separator", "show", "page")

    def use_example(self) -> None:
        """Put the chosen example in the box."""
        if self.example:
            typed = "" if self.targets in EXAMPLE_TARGETS.values() else self.targets
            self.text, self.targets = EXAMPLES[self.example], typed or EXAMPLE_TARGETS.get(self.example, "")
            self.example = None
            self.new_text()

    def language(self, post: str) -> str:
        """Return the language set for a post, or "" if it is to be detected."""
        return self.languages.get(post, self.lang)

    def set_language(self, post: str, lang: str) -> None:
        """Correct a post's language. Set back to that of all posts, it follows them again."""
        if lang == self.lang:
            self.languages.pop(post, None)
        else:
            self.languages[post] = lang

    def answers(self, model: Model, posts: list[str], extras: Extras) -> Answers:
        """Return the model's result for every post, with a progress bar while posts are scored."""
        bar = st.empty()

        def report(fraction: float, message: str = "", **metrics: float) -> None:
            bar.progress(fraction, message)

        results = self.scores.results(model, posts, [self.language(post) for post in posts], extras, report)
        bar.empty()
        return Answers(model, extras, results)
