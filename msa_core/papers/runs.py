"""Running a reproduction's tasks so that an interrupted one goes on where it stopped."""

import hashlib
import re
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msa_core.errors import MsaError
from msa_core.progress import Reporter, silent
from msa_core.storage import SUFFIX, Array, content_digest, read_bundle, write_bundle
from msa_core.workspace import Workspace

RunTasks = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
_ONE_AT_A_TIME = threading.Lock()
"""Like ``map``; the results may come in any order."""


@dataclass(frozen=True)
class Task:
    """A unit of work: ``function(*arguments)`` returns arrays by name, such as predictions.

    It may run on another machine, so it is a top-level function and reads and writes no file.
    """

    name: str
    function: Callable[..., Mapping[str, Array]]
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Result:
    """A task's output, and the processor time that it took."""

    arrays: dict[str, Array]
    seconds: float


def fingerprint(settings: Mapping[str, Any], arrays: Mapping[str, Array] | None = None) -> str:
    """Return a short hash of all that results depend on, to name their folder by."""
    return content_digest(settings, arrays or {})[:16]


def run_missing(
    tasks: Sequence[Task], folder: Path, report: Reporter = silent, run_tasks: RunTasks = map
) -> dict[str, Result]:
    """Run and store the tasks not yet in ``folder``, in order, and return every result by name."""
    results = {task.name: found for task in tasks if (found := _stored(folder, task.name))}
    waiting = [task for task in tasks if task.name not in results]
    report(len(results) / max(len(tasks), 1), f"{len(results)} of {len(tasks)} runs were already done")
    for name, result in run_tasks(perform, waiting):
        write_bundle(_path(folder, name), "run", {"name": name, "seconds": result.seconds}, result.arrays)
        results[name] = result
        report(len(results) / len(tasks), f"Run {len(results)} of {len(tasks)}: {name}")
    return {task.name: results[task.name] for task in tasks if task.name in results}


def run_nothing(function: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterable[Any]:
    """Run no task, so that :func:`run_missing` returns only the stored results."""
    return ()


def perform(task: Task) -> tuple[str, Result]:
    """Run one task. A worker's threads take turns, since they would share torch's random numbers."""
    with _ONE_AT_A_TIME:
        started = time.process_time()
        arrays = dict(task.function(*task.arguments))
        return task.name, Result(arrays, time.process_time() - started)


def _path(folder: Path, name: str) -> Path:
    readable = re.sub("[^a-z0-9]+", "-", name.lower())[:60]
    return folder / f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}{SUFFIX}"


def _stored(folder: Path, name: str) -> Result | None:
    try:
        bundle = read_bundle(_path(folder, name), "run")
    except MsaError:  # Missing or damaged: either way it is run again.
        return None
    return Result(bundle.arrays, bundle.meta["seconds"])


def runs_folder(paper: str) -> Path:
    """Return where the workspace keeps the finished runs of a paper."""
    return Workspace().root / "reproductions" / paper


def own_path(paper: str) -> Path:
    """Return the results of the user's last rerun."""
    return runs_folder(paper).with_suffix(".json")
