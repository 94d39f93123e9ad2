"""Reserving the name of an item that is still being made, so that two makers never share one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msa_core.errors import MsaError
from msa_core.jobs.record import Job, list_jobs
from msa_core.workspace import CATEGORIES, Workspace

_WAIT_SECONDS = 2


def _reservations() -> dict[Path, Job]:
    """Return the files that unfinished jobs will write. A failed or cancelled job may yet be resumed."""
    return {job.output: job for job in list_jobs() if job.status != "done" and job.output}


def free_name(category: str, wanted: str) -> str:
    """Return a name like ``wanted`` that no item has and no job has reserved."""
    coming = [path.stem for path in _reservations() if path.parent.name == category]
    return Workspace().free_name(category, wanted, also_taken=coming)


def check_unreserved(path: Path) -> None:
    """Raise if an unfinished job will write this file. Letter case is ignored, as some systems do."""
    for output, job in _reservations().items():
        if str(output).casefold() == str(path.absolute()).casefold():
            remedy = (
                "Choose another name"
                if job.active
                else "Resume or delete that job in the Library, or choose another name"
            )
            raise MsaError(
                f"The name '{path.stem}' is kept for the {job.status} job “{job.title}”.", f"{remedy}."
            )


def unused_path(category: str, name: str) -> Path:
    """Return the path for a new item, or raise if its name is taken or reserved."""
    workspace = Workspace()
    path = workspace.path_for(category, name)
    if workspace.has(category, name):
        raise MsaError(
            f"The name '{path.stem}' is taken.",
            f"Choose another, or delete that {CATEGORIES[category].noun} in the Library.",
        )
    check_unreserved(path)
    return path


@contextmanager
def reserved(path: Path | None) -> Iterator[None]:
    """Keep a file's name for the block, or raise if a job or another command has it. None keeps nothing."""
    with ExitStack() as stack:
        if path is not None:
            busy = MsaError(
                f"Another run of MSA is making '{path.stem}' now.", "Wait for it, or choose another name."
            )
            stack.enter_context(Workspace().lock(str(path.absolute()).casefold(), _WAIT_SECONDS, busy))
            check_unreserved(path)
        yield
