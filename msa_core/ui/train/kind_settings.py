"""The one choice that some kinds need beyond the common ones."""

import streamlit as st

from msa_core.models.encoder.settings import EncoderSettings

_BASES = {
    EncoderSettings.base: "Multilingual MiniLM (smaller and faster)",
    "FacebookAI/xlm-roberta-base": "XLM-RoBERTa base (larger and slower)",
}
_TRANSLATIONS = {
    "auto": "My column named translation, else a dictionary gloss",
    "gloss": "A dictionary gloss (offline, word for word)",
    "hf": "Machine translation by opus-mt (a download for each language)",
}


def kind_settings(kind: str) -> dict[str, str]:
    """Ask for a kind's own settings, and return them as ``msa train --set`` takes them."""
    if kind == "encoder":
        hint = "Or type the OWNER/NAME of another BERT-like model on the Hugging Face hub."
        return {"base": _choice("Pretrained encoder", _BASES, "train-base", hint)}
    if kind.startswith("translated-"):
        hint = "Or type hf:OWNER/NAME for another translation model on the Hugging Face hub."
        return {"translation": _choice("English versions from", _TRANSLATIONS, "train-translation", hint)}
    return {}


def _choice(label: str, titles: dict[str, str], key: str, hint: str) -> str:
    return st.selectbox(
        label,
        list(titles),
        key=key,
        format_func=lambda each: titles.get(each, each),
        help=hint,
        accept_new_options=True,
    ).strip()
