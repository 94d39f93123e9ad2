"""Showing words that may hold a user's text, which must never be read as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from msa_core.errors import Message, MsaError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and icons after Markdown's escapes are gone.
_STILL_ACTIVE = re.compile(r":(?=\S)|@(?=\w)|(?<=www)(?=\.)")


def literal(text: object) -> str:
    """Escape text so that Streamlit shows it as it is. An error or a note loses its command-line flag."""
    text = Message.of(text).without_flag
    separated = _STILL_ACTIVE.sub(lambda match: match[0] + "\u2060", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\g<0>", separated)


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show an ``MsaError`` in place and go on after the block."""
    try:
        yield
    except MsaError as error:
        st.error(literal(error), icon=":material/error:")
