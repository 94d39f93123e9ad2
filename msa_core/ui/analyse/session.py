"""The analysis that this browser session has open, which Analyse and Review share."""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field

import streamlit as st

from msa_core.analysis.scored import Analysis
from msa_core.analysis.view import Settings, View
from msa_core.models.attribution import Highlight
from msa_core.models.base import Model
from msa_core.projects.corrections import corrections_version, stored_corrections

_SESSION = "analysis-session"


@dataclass
class Session:
    """An open analysis, with the ``model`` that scored it (if it still exists) and the ``opening`` settings.

    ``token`` is in every control's key, so that one file's filters do not carry over to another.
    """

    analysis: Analysis
    model: Model | None
    opening: Settings = field(default_factory=Settings)
    saved_as: str | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex[:8])
    _view: View | None = None
    _corrections: object = None
    _highlights: dict[int, list[Highlight]] = field(default_factory=dict)

    def key(self, name: str) -> str:
        """Return the key of one of this analysis's controls."""
        return f"{name}-{self.token}"

    def view(self, settings: Settings) -> View:
        """Return the view for these settings, rebuilt only if they or the corrections have changed."""
        last = self._view
        if last is None or last.settings != settings or last.everything is not self.analysis.posts:
            last = self._view = View(self.analysis, settings)
        return last

    def highlights(self, row: int) -> list[Highlight]:
        """Return the words that decided a post."""
        if row not in self._highlights:
            text, lang = self.analysis.posts.at[row, "text"], self.analysis.posts.at[row, "lang"]
            self._highlights[row] = self.model.explain(text, lang) if self.model else []
        return self._highlights[row]

    def refresh_corrections(self) -> None:
        """Take in corrections made since, in this session or any other."""
        if (version := corrections_version()) != self._corrections:
            if (stored := stored_corrections()) != self.analysis.corrections:
                self.analysis.apply_corrections(stored)
            self._corrections = version


def current_session() -> Session | None:
    """Return what Analyse last showed in this session."""
    session: Session | None = st.session_state.get(_SESSION)
    return session


def make_current(session: Session) -> Session:
    """Open this analysis for both pages."""
    session.refresh_corrections()
    st.session_state[_SESSION] = session
    return session
