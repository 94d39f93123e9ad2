"""Training a sentiment model on labelled posts."""

import streamlit as st

from msa_core.models.encoder.settings import EncoderSettings
from msa_core.preprocessing import PRESETS
from msa_core.training.plan import TrainingPlan, parse_settings, pretrained_base
from msa_core.training.trainer import trainable_kinds
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import cached_model, space_picker
from msa_core.ui.train.choices import device_choice, device_note, download_note, name_choice, start_training
from msa_core.ui.train.posts import choose_posts, show_check, show_example
from msa_core.workspace import Workspace

ADAPT, AFRESH = "Adapt the starter to my data", "Train a new model"
_PRESETS = {"default": "Recommended", "paper": "As in the paper"}
_BASES = {
    EncoderSettings.base: "Multilingual MiniLM (smaller and faster)",
    "FacebookAI/xlm-roberta-base": "XLM-RoBERTa base (larger and slower)",
}
_TRANSLATIONS = {
    "auto": "My column named translation, else a dictionary gloss",
    "gloss": "A dictionary gloss (offline, word for word)",
    "hf": "Machine translation by opus-mt (a download for each language)",
}


def adaptable_models() -> dict[str, str]:
    """Return the kind of each stored model that training can start from."""
    kinds = {name for name, kind in trainable_kinds().items() if kind.adapts}
    return {e.name: e.meta["kind"] for e in Workspace().entries("models") if e.meta.get("kind") in kinds}


def model_section() -> None:
    """Ask for posts and a model, show the data check, and offer to train."""
    st.subheader("1. Labelled posts")
    posts = choose_posts("train", need_labels=True)
    check = show_check(posts) if posts is not None else None
    if posts is None:
        show_example()

    st.subheader("2. Model")
    starts, kinds = adaptable_models(), trainable_kinds()
    ways = {
        ADAPT: "Keeps what it knows in every language. Quick, and best for most.",
        AFRESH: "Needs thousands of posts.",
    }
    if not starts:
        del ways[ADAPT]
    way = st.radio(
        "Way",
        list(ways),
        captions=list(ways.values()),
        key="train-way",
        horizontal=True,
        label_visibility="collapsed",
    )
    left, middle, right = st.columns(3)
    start_from, space, preset, segmenter = None, None, "default", "rjieba"
    if way == ADAPT:
        start_from = middle.selectbox("Start from", list(starts), key="train-from")
        kind = starts[start_from]
    else:
        kind = middle.selectbox(
            "Kind", list(kinds), key="train-kind", format_func=lambda name: kinds[name].title
        )
        st.caption(literal(kinds[kind].description))
        if kinds[kind].needs_space:
            with right:
                space = space_picker("train-space")
    with left:
        name = name_choice("train", "models", "my-model")
    settings = kind_settings(kind) if way == AFRESH else {}
    download = st.container()

    with st.expander("Expert settings"):
        left, middle, right = st.columns(3)
        with left:
            device = device_choice("train")
        seed = middle.number_input("Seed", 0, 2**31, 0, key="train-seed")
        offered = list(check.splits) if check else []
        splits = right.multiselect(
            "Splits to train on", offered, [each for each in offered if each == "train"],
            disabled=not offered, help="Posts with no split always train.",
        )  # fmt: skip
        if way == AFRESH:
            preset = left.selectbox("Preset", PRESETS, key="train-preset", format_func=_PRESETS.__getitem__)
            segmenter = middle.selectbox("Chinese segmenter", ["rjieba", "jieba"], key="train-segmenter")
        lines = st.text_area(
            "Settings, one NAME=VALUE a line", key="train-settings", placeholder="epochs=5", height=68
        )

    settings |= parse_settings(lines.splitlines())
    if kinds[kind].downloads:
        with download:
            download_note(pretrained_base(kind, settings, cached_model(start_from) if start_from else None))

    ready = check is not None and check.usable > 0
    if st.button("Train", "train-start", type="primary", disabled=not ready) and posts is not None:
        with errors_shown():
            plan = TrainingPlan(
                name, kind, space, start_from, preset=preset, chinese_segmenter=segmenter,
                settings=settings, splits=splits or None, seed=seed, device=device,
            )  # fmt: skip
            start_training(plan, posts)
    device_note(device)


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
