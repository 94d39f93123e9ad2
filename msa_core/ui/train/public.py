"""Downloading or importing public labelled sets, with their terms in view."""

from pathlib import Path

import streamlit as st

from msa_core.data.public import PUBLIC_SETS
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.train.progress import start_job
from msa_core.workspace.public_data import PUBLIC_DATA_TASK, data_folder, is_installed


def public_section() -> None:
    """Draw a card for each public set, with a box to accept its terms."""
    st.caption(
        "Labelled posts that others have published. They are not part of MSA: nothing is fetched until "
        "you ask, and their terms also bind the models that you train on them."
    )
    chosen, sets = [], list(PUBLIC_SETS.items())
    for start in range(0, len(sets), 2):
        for column, (name, public) in zip(st.columns(2, border=True), sets[start:], strict=False):
            stored = " :green-badge[In your library]" if is_installed(public) else ""
            sources = ", ".join(f"[{repo}](https://github.com/{repo})" for repo in public.repos)
            column.markdown(f"**{literal(public.title)}**{stored}\n\n{literal(public.about)}")
            column.caption(f"{literal(public.credit)} Copy: {sources}.")
            column.markdown(f"**Terms.** {literal(public.terms)}")
            if column.checkbox(f"I accept the terms of {literal(public.title)}", key=f"public-{name}"):
                chosen.append(name)
    if st.button("Download from GitHub", "public-download", type="primary", disabled=not chosen):
        _start(chosen, None)
    if not is_exposed():
        with st.expander("Import them from a folder instead"):
            folder = st.text_input("Folder that holds copies of the ticked repositories", key="public-folder")
            folder = folder.strip().strip('"')
            if st.button("Import", "public-import", disabled=not (chosen and folder)):
                _start(chosen, str(Path(folder).expanduser().absolute()))
        if data_folder().is_dir():
            st.caption("To rerun a paper's tables on the sets that you have:")
            st.code(f'msa reproduce lu2018 --data "{data_folder()}" --quick', language=None)


def _start(names: list[str], folder: str | None) -> None:
    title = (
        f"{'Importing' if folder else 'Downloading'} {', '.join(PUBLIC_SETS[name].title for name in names)}"
    )
    with errors_shown():
        start_job(PUBLIC_DATA_TASK, {"names": names, "folder": folder}, title)
