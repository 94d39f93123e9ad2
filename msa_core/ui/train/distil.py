"""Teaching the starter a slower model's answers on the user's unlabelled posts."""

import streamlit as st

from msa_core.models.registry import KINDS
from msa_core.training.plan import DEFAULT_KIND, TrainingPlan
from msa_core.ui.common.messages import errors_shown
from msa_core.ui.common.pickers import FROM_HUB, cached_model, hub_classifier
from msa_core.ui.train.choices import device_choice, download_note, name_choice, start_training
from msa_core.ui.train.model import adaptable_models
from msa_core.ui.train.posts import choose_posts
from msa_core.workspace import Workspace


def distil_section() -> None:
    """Ask for posts, a teacher and a student, with a button that starts the distillation."""
    st.subheader("Distil into the starter from my unlabelled posts")
    st.caption(
        "A slower, more accurate model labels your posts once, and a copy of the starter learns from its "
        "answers. The copy stays as fast as the starter. A few thousand posts make a difference."
    )
    posts = choose_posts("distil", need_labels=False)
    students = [name for name, kind in adaptable_models().items() if kind == DEFAULT_KIND]
    if not students:
        st.info("There is no model to teach yet. Train a Shared CNN first.")
        return
    slow = {name for name, kind in KINDS.items() if kind.downloads}
    models = {e.name: e.meta.get("kind") in slow for e in Workspace().entries("models") if not e.problem}
    left, middle, right = st.columns(3)
    with left:
        name = name_choice("distil", "models", "my-distilled-model")
    teachers = [*sorted(models, key=lambda each: not models[each]), FROM_HUB]
    teacher = middle.selectbox("Teacher", teachers, key="distil-teacher")
    student = right.selectbox("Student", students, key="distil-student")
    if teacher == FROM_HUB:
        with middle:
            teacher = hub_classifier("distil-hub")
    if posts is not None and teacher and models.get(teacher, True):
        download_note(getattr(cached_model(teacher), "repo", ""))
    if teacher == student:
        st.warning("A model cannot teach itself anything. Choose a more accurate teacher.")
    with st.expander("Expert settings"):
        left, right = st.columns(2)
        with left:
            device = device_choice("distil")
        seed = right.number_input("Seed", 0, 2**31, 0, key="distil-seed")
    ready = posts is not None and bool(teacher) and teacher != student
    if st.button("Distil", "distil-start", type="primary", disabled=not ready) and posts is not None:
        with errors_shown():
            start_training(
                TrainingPlan(name, start_from=student, teacher=teacher, seed=seed, device=device), posts
            )
