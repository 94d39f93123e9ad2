"""Choosing a language from the known ones, or typing another."""

import streamlit as st

from msa_core.errors import MsaError
from msa_core.languages import LANGUAGES, language_code, language_name


def language_choice(key: str, label: str = "Language") -> str:
    """Ask for a language, and return its ISO 639-1 code."""
    names = [language_name(code) for code in LANGUAGES]
    hint = "For another language, type its name or two-letter code."
    written = st.selectbox(label, names, key=key, accept_new_options=True, help=hint)
    code = language_code(written)
    if code is None:
        raise MsaError(f"'{written}' names no language known here. Type its two-letter code, such as ko.")
    return code
