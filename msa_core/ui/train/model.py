"""Training a sentiment model on labelled posts."""

from dataclasses import replace

import streamlit as st

from msa_core.labels import TOWARD
from msa_core.models.encoder.settings import EncoderSettings
from msa_core.models.registry import BALIKAS_KINDS, LU_KINDS
from msa_core.training.plan import TrainingPlan, parse_settings, pretrained_base
from msa_core.training.trainer import trainable_kinds
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.common.pickers import cached_model, choose_item, choose_name, item_names
from msa_core.ui.common.posts_choice import choose_posts
from msa_core.ui.train.check import show_check, show_example
from msa_core.ui.train.choices import device_and_seed, device_name, download_note, start_training
from msa_core.ui.train.state import TrainState

_WAYS = {
    "adapt": ("Adapt a model to my data", "Keeps what it knows in every language. Quick, and best for most."),
    "new": ("Train a new model", "Needs thousands of posts."),
}
_BASELINES = {*LU_KINDS, *BALIKAS_KINDS}
_TARGET_KIND = "compact"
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


def model_section(state: TrainState) -> None:
    """Ask for posts and a model, show the data check, and offer to train."""
    st.subheader("1. Labelled posts")
    posts = choose_posts(state.posts, need_labels=True)
    check = show_check(state, posts) if posts is not None else None
    if posts is None:
        show_example()

    st.subheader("2. Model")
    targets = posts is not None and TOWARD in posts
    if targets:
        st.caption("Each label is toward its row's target, which a compact model learns.")
    st.radio(
        "Way",
        _WAYS,
        format_func=lambda way: _WAYS[way][0],
        captions=[caption for _, caption in _WAYS.values()],
        horizontal=True,
        label_visibility="collapsed",
        **state.bind("way"),
    )
    with st.container(horizontal=True):
        name, free = choose_name(state, "name", "Name", "models", "my-model")
        adapts = state.way == "adapt"
        start_from = _start_from(state, targets) if adapts else None
        kind = cached_model(start_from).kind if start_from else _kind(state, targets)
        about = trainable_kinds()[kind]
        why = "Word vectors of several languages, aligned."
        needs_space = about.needs_space and not adapts
        space = choose_item(state, "space", "spaces", "Space", help=why) if needs_space else None
    st.caption(literal(about.description))
    if not (adapts or targets):
        st.toggle("Offer the papers' baselines too", **state.bind("baselines"))
    settings = {} if adapts else _kind_settings(state, kind)
    download = st.container()

    _expert_settings(state, list(check.splits) if check else state.splits)
    settings |= parse_settings(state.settings.splitlines())
    if about.downloads:
        with download:
            download_note(pretrained_base(kind, settings, cached_model(start_from) if start_from else None))

    ready = check is not None and check.usable > 0
    if st.button("Train", f"train-start-{free}", type="primary", disabled=not ready) and posts is not None:
        plan = TrainingPlan(
            name, kind, space, start_from, settings=settings, splits=state.splits or None,
            seed=state.seed, device=state.device,
        )  # fmt: skip
        if not adapts:
            plan = replace(plan, preset=state.preset, chinese_segmenter=state.segmenter)
        with errors_shown():
            start_training(state, plan, posts)
    st.caption(
        literal(f"Device: {device_name(state.device)}. Training goes on if you reload or close this page.")
    )


def _start_from(state: TrainState, targets: bool) -> str:
    kinds = [_TARGET_KIND] if targets else [name for name, kind in trainable_kinds().items() if kind.adapts]
    if state.start_from in item_names("models") and state.start_from not in item_names("models", kinds):
        state.start_from = ""  # It is there but cannot learn this, so the first that can is shown.
    return choose_item(state, "start_from", "models", "Start from", kinds)


def _kind(state: TrainState, targets: bool) -> str:
    kinds = trainable_kinds()
    offered = [name for name in kinds if state.baselines or name not in _BASELINES]
    offered = [_TARGET_KIND] if targets else offered
    st.selectbox("Kind", offered, format_func=lambda name: kinds[name].title, **state.bind("kind", offered))
    return state.kind


def _kind_settings(state: TrainState, kind: str) -> dict[str, str]:
    """Ask for a kind's own settings, and return them as ``msa train --set`` takes them."""
    if kind == "encoder":
        hint = "Or type the OWNER/NAME of another BERT-like model on the Hugging Face hub."
        return _setting(state, "base", "Pretrained encoder", _BASES, hint)
    if kind.startswith("translated-"):
        hint = "Or type hf:OWNER/NAME for another translation model on the Hugging Face hub."
        return _setting(state, "translation", "English versions from", _TRANSLATIONS, hint)
    return {}


def _setting(state: TrainState, name: str, label: str, titles: dict[str, str], hint: str) -> dict[str, str]:
    st.selectbox(
        label,
        dict.fromkeys([*titles, getattr(state, name)]),
        format_func=lambda each: titles.get(each, each),
        help=hint,
        accept_new_options=True,
        **state.bind(name),
    )
    return {name: getattr(state, name).strip()}


def _expert_settings(state: TrainState, splits: list[str]) -> None:
    with st.expander("Expert settings"):
        with st.container(horizontal=True):
            device_and_seed(state)
            st.multiselect(
                "Splits to train on", splits, placeholder="train", disabled=not splits,
                help="Posts with no split always train.", **state.bind("splits", splits),
            )  # fmt: skip
        if state.way == "new":
            with st.container(horizontal=True):
                st.selectbox("Preset", _PRESETS, format_func=_PRESETS.__getitem__, **state.bind("preset"))
                st.selectbox("Chinese segmenter", ["rjieba", "jieba"], **state.bind("segmenter"))
        label = "Settings, one NAME=VALUE a line"
        st.text_area(label, placeholder="epochs=5", height=68, **state.bind("settings"))
