"""What every training shares: device, name, the size of a download, and starting the job."""

from dataclasses import asdict
from functools import partial

import pandas as pd
import streamlit as st

from msa_core import jobs
from msa_core.errors import MsaError
from msa_core.models.encoder.download import missing_bytes
from msa_core.training.hardware import usable_devices
from msa_core.training.plan import TRAIN_TASK, TrainingPlan, hand_over
from msa_core.ui.common.access import is_exposed
from msa_core.ui.common.messages import literal
from msa_core.ui.train.progress import start_job
from msa_core.workspace import Workspace
from msa_core.workspace.server_paths import refuse_paths

_DEVICES = {"auto": "Automatic", "cpu": "CPU", "cuda": "NVIDIA GPU (CUDA)", "mps": "Apple GPU (MPS)"}


def device_choice(key: str) -> str:
    """Ask for a device, and return its name."""
    hint = "Automatic takes CUDA, then MPS, then the CPU."
    return st.selectbox(
        "Device", list(_DEVICES), key=f"{key}-device", format_func=_DEVICES.__getitem__, help=hint
    )


def device_note(device: str) -> None:
    """Name the device that the choice leads to. Asking may take seconds, so draw this last."""
    devices = st.cache_resource(show_spinner="Looking for a GPU")(usable_devices)()
    chosen = next(iter(devices)) if device == "auto" else device
    if chosen in devices:
        st.caption(literal(f"Device: {devices[chosen]}. Training goes on if you reload or close this page."))
    else:
        st.warning(f"No {_DEVICES[chosen]} can be used on this machine. Choose another device.")


def name_choice(key: str, category: str, wanted: str) -> str:
    """Ask for the new item's name, suggesting one that no stored item or active job has."""
    workspace = Workspace()
    coming = [job.arguments.get("name") for job in jobs.list_jobs() if job.active]
    free = workspace.free_name(
        category, wanted, also_taken=[name for name in coming if isinstance(name, str)]
    )
    if st.session_state.get(f"{key}-name") in (None, st.session_state.get(f"{key}-suggested")):
        st.session_state[f"{key}-name"] = st.session_state[f"{key}-suggested"] = free
    name = st.text_input("Name", key=f"{key}-name")
    if workspace.has(category, name) and workspace.find(category, name).is_relative_to(workspace.root):
        st.caption(f":orange[This will replace the stored {literal(name)}.]")
    return name


def download_note(repo: str) -> None:
    """Say how much the job will download first, if anything."""
    if is_exposed():
        refuse_paths([repo])
    size = _download_size(repo)
    if isinstance(size, str):
        st.warning(literal(size), icon=":material/cloud_off:")
    elif size:
        st.info(
            f"The job first downloads {literal(repo)} from the Hugging Face hub: {size / 1e6:,.0f} MB, "
            "once. Your posts stay on this machine.",
            icon=":material/download:",
        )
    else:
        st.caption(literal(f"{repo} is already on this machine, so nothing is downloaded."))


@st.cache_data(ttl=60, max_entries=20, show_spinner="Looking for the model's files")
def _download_size(repo: str) -> int | str:
    """Return the download's size, or the error, which is cached so that an offline page stays quick."""
    try:
        return missing_bytes(repo)
    except MsaError as error:
        return error.message


def start_training(plan: TrainingPlan, posts: pd.DataFrame) -> None:
    """Queue the training and show it."""
    if is_exposed():
        refuse_paths(plan.settings.values())
    plan.check()
    title = f"{'Distilling' if plan.teacher else 'Training'} {plan.name.strip()}"
    start_job(TRAIN_TASK, asdict(plan), title, partial(hand_over, posts))
