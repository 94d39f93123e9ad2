"""The process that runs one job: ``python -m msa_core.jobs.worker JOB_ID``."""

import errno
import json
import os
import signal
import sys
import time
import traceback
from typing import Any

from msa_core.errors import Message, MsaError
from msa_core.jobs import record
from msa_core.jobs.record import Job, get_job, list_jobs, write_json
from msa_core.jobs.tasks import task_function
from msa_core.workspace import Workspace

NICENESS = 10
_WRITE_SECONDS = 0.5
_TURN_SECONDS = 0.5


class Progress:
    """The job's reporter. It keeps ``state.json`` fresh and appends metrics to their log."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.started = time.monotonic()
        self.written = 0.0
        self.origin = (self.started, 0.0)
        self.state: dict[str, Any] = {"fraction": job.fraction, "message": "Starting"}

    def __call__(self, fraction: float, message: str = "", **metrics: float) -> None:
        now, fraction = time.monotonic(), min(max(float(fraction), 0.0), 1.0)
        changed = bool(message) and not any(map(str.isdigit, message)) and message != self.state["message"]
        self.state |= {"fraction": fraction, "message": message or self.state["message"]}
        if metrics:
            row = {name: float(value) for name, value in metrics.items()}
            with (self.job.home / record.METRICS).open("a", encoding="utf-8") as log:
                log.write("\n" + json.dumps(row | {"fraction": fraction, "message": message}))
        # The pace is measured from the first step forward, past imports and restored checkpoints.
        if self.origin[1] == 0 or fraction <= max(self.origin[1], self.job.fraction):
            self.origin = (now, fraction)
        spent, gained = now - self.origin[0], fraction - self.origin[1]
        self.state["seconds_left"] = spent * (1 - fraction) / gained if spent > 1 and gained > 0 else None
        if changed or now - self.written >= _WRITE_SECONDS:
            self.write("running")

    def write(self, status: str, **outcome: Any) -> None:
        """Record the job's status now."""
        self.written = time.monotonic()
        seconds = self.job.seconds + self.written - self.started
        write_json(
            self.job.home / record.STATE, self.state | {"status": status, "seconds": seconds} | outcome
        )


def run(job_id: str) -> None:
    """Wait for the job's turn, run its task, and record how it ended."""
    with Workspace().lock("jobs"):  # Whoever launched this process has then finished recording it.
        job = get_job(job_id)
    while any(other.active and _ahead(other, job) for other in list_jobs(job.task)):
        time.sleep(_TURN_SECONDS)
    progress = Progress(job)
    try:
        progress.write("running")
        result = task_function(job.task)(job.arguments, job.folder, progress)
        progress.write("done", fraction=1.0, seconds_left=None, result=result or {})
    except Exception as error:
        # On a full disk, giving up the reserve makes the room to say so.
        (job.home / record.RESERVE).unlink(missing_ok=True)
        reason = Message.of(_reason(error, job))
        parts = [reason.cause, reason.remedy, reason.flag]
        progress.write("failed", seconds_left=None, error=reason, error_parts=parts)
        traceback.print_exc()
    (job.home / record.RESERVE).unlink(missing_ok=True)


def _ahead(other: Job, job: Job) -> bool:
    return other.queue == job.queue and (other.queued, other.id) < (job.queued, job.id)


def _reason(error: Exception, job: Job) -> str:
    if any(isinstance(each, OSError) and each.errno == errno.ENOSPC for each in (error, error.__cause__)):
        return "The disk is full. Make room, then resume the job."
    if isinstance(error, MsaError):
        return error.message
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs or use fewer posts, then resume."
    return (
        f"An unexpected {type(error).__name__} stopped the job. The details are in {job.home / record.LOG}."
    )


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(NICENESS)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    run(sys.argv[1])
