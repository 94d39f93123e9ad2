"""Downloading or importing public labelled sets, with their terms in view."""

import streamlit as st

from msa_core import jobs
from msa_core.data.public import PUBLIC_SETS
from msa_core.errors import MsaError
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import errors_shown, literal
from msa_core.ui.train.progress import start_job
from msa_core.ui.train.state import TrainState
from msa_core.workspace.public_data import PUBLIC_DATA_TASK, data_folder, is_installed
from msa_core.workspace.server_paths import typed_path


def public_section(state: TrainState) -> None:
    """Draw a card for each public set, with a box to accept its terms."""
    st.caption(
        "Labelled posts that others have published. They are not part of MSA: nothing is fetched until "
        "you ask, and their terms also bind the models that you train on them."
    )
    form, sets = state.public, list(PUBLIC_SETS.items())
    for start in range(0, len(sets), 2):
        for column, (name, public) in zip(st.columns(2, border=True), sets[start:], strict=False):
            stored = " :green-badge[In your library]" if is_installed(public) else ""
            sources = ", ".join(f"[{repo}](https://github.com/{repo})" for repo in public.repos)
            column.markdown(f"**{literal(public.title)}**{stored}\n\n{literal(public.about)}")
            column.caption(f"{literal(public.credit)} Copy: {sources}.")
            column.markdown(f"**Terms.** {literal(public.terms)}")
            label = f"I accept the terms of {literal(public.title)}"
            ticked = column.checkbox(label, name in form.accepted, key=f"public-{name}")
            (form.accepted.add if ticked else form.accepted.discard)(name)
    chosen = [name for name in PUBLIC_SETS if name in form.accepted]
    if st.button("Download from GitHub", "public-download", type="primary", disabled=not chosen):
        with errors_shown():
            _start(state, chosen, None)
    if not is_exposed():
        with st.expander("Import them from a folder instead"):
            st.text_input("Folder that holds copies of the ticked repositories", **form.bind("folder"))
            if st.button("Import", "public-import", disabled=not chosen):
                with errors_shown():
                    _start(state, chosen, _folder(form.folder))
        if data_folder().is_dir():
            st.caption("To rerun a paper's tables on the sets that you have:")
            st.code(f'msa reproduce lu2018 --data "{data_folder()}" --quick', language=None)


def _folder(typed: str) -> str:
    if not (typed.strip() and (folder := typed_path(typed)).is_dir()):
        raise MsaError(f"There is no folder at '{typed.strip()}'.", "Check the path.")
    return str(folder.absolute())


def _start(state: TrainState, names: list[str], folder: str | None) -> None:
    arguments = {"names": names, "folder": folder}
    if any(job.active and job.arguments == arguments for job in jobs.list_jobs(PUBLIC_DATA_TASK)):
        raise MsaError("These sets are already on their way.", "Their progress is at the top of the page.")
    titles = ", ".join(PUBLIC_SETS[name].title for name in names)
    start_job(state, PUBLIC_DATA_TASK, arguments, f"{'Importing' if folder else 'Downloading'} {titles}")
