import json
import os
import time
from pathlib import Path

import psutil
import pytest

from msa_core import jobs
from msa_core.errors import MsaError
from msa_core.jobs import record, worker
from msa_core.jobs.tasks import TASKS, task_function

GATED, FAILING = "tests.jobs.tasks:gated", "tests.jobs.tasks:failing"


@pytest.fixture(autouse=True)
def workers(home, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    yield
    for job in jobs.list_jobs():
        jobs.remove(job.id)


def halfway(job):
    deadline = time.monotonic() + 120
    while (job := jobs.get_job(job.id)).message != "Halfway":
        assert job.active and time.monotonic() < deadline, job
        time.sleep(0.05)
    return job


def finished(job):
    (job.folder / "go").touch()
    return jobs.wait(job.id, 120)


def test_jobs_of_one_task_take_turns_and_other_tasks_do_not_wait():
    first = jobs.submit(GATED, {"word": "最高"}, "First")
    second = jobs.submit(GATED, {}, "Second", prepare=lambda folder: (folder / "go").touch())
    assert (halfway(first).status, halfway(first).fraction) == ("running", 0.5)
    assert first.metrics() == [{"loss": 0.25, "fraction": 0.5, "message": "Halfway"}]
    other = jobs.wait(jobs.submit(FAILING, {"why": "input"}, "Other").id, 120)
    assert (other.status, other.error) == ("failed", "The posts are upside down. Turn them.")
    assert jobs.get_job(second.id).status == "queued" and not (second.folder / "starts").exists()
    first = finished(first)
    assert (first.status, first.fraction, first.result["echo"]) == ("done", 1, {"word": "最高"})
    assert jobs.wait(second.id, 120).status == "done"
    assert [job.title for job in jobs.list_jobs()] == ["Other", "Second", "First"]
    if hasattr(os, "nice"):
        assert first.result["niceness"] == min(os.nice(0) + worker.NICENESS, 19)


def test_a_killed_job_shows_as_failed_and_resumes_in_its_own_folder():
    job = halfway(jobs.submit(GATED, {}, "Killed"))
    psutil.Process(job.pid).kill()
    job = jobs.wait(job.id, 120)
    assert job.status == "failed" and "killed" in job.error
    assert jobs.resume(job.id).active
    assert finished(job).result["starts"] == 2


def test_cancel_stops_the_worker_and_what_it_started():
    job = halfway(jobs.submit(GATED, {"child": True}, "Cancelled"))
    child = psutil.Process(int((job.folder / "child").read_text()))
    assert jobs.cancel(job.id).status == "cancelled"
    assert record.worker_process(job.pid, job.home) is None
    psutil.wait_procs([child], timeout=2)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE
    jobs.remove(job.id)
    assert not job.home.exists()


def written_job(arguments=None, state=None, **order):
    """A job's record with no worker. Its process number is this one's, as if it had been reused."""
    folder = record.jobs_folder() / "20260101-000000-abcdef12"
    facts = {
        "task": FAILING,
        "title": "Old",
        "arguments": arguments or {},
        "created": 1,
        "queued": time.time(),
    }
    record.write_json(folder / record.ORDER, {"format": 1, "pid": os.getpid(), **facts, **order})
    record.write_json(folder / record.STATE, state or {})
    return folder.name


def test_a_job_from_before_a_restart_has_failed_whoever_has_its_process_number():
    job = jobs.get_job(written_job(state={"status": "running", "fraction": 0.4}, queued=1))
    assert (job.status, job.fraction) == ("failed", 0.4) and "restarted" in job.error
    assert jobs.cancel(job.id).status == "failed"


@pytest.mark.parametrize(("why", "reason"), [("disk", "The disk is full"), ("bug", "unexpected KeyError")])
def test_a_failure_is_given_a_reason_that_holds_no_post(why, reason):
    job_id = written_job({"why": why})
    worker.run(job_id)
    job = jobs.get_job(job_id)
    assert job.status == "failed" and reason in job.error and "private" not in job.error


def test_a_failure_keeps_its_remedy_and_flag_apart():
    job_id = written_job({"why": "flag"})
    worker.run(job_id)
    error = jobs.get_job(job_id).error
    assert (error, error.without_flag) == ("No labels. Name them (--label-column).", "No labels. Name them.")


def test_every_stable_task_name_leads_to_a_function():
    assert all(callable(task_function(name)) for name in TASKS)
    with pytest.raises(MsaError, match="Upgrade MSA"):
        task_function("from-a-later-release")


def test_time_left_is_measured_from_the_pace_of_this_run(monkeypatch):
    progress = worker.Progress(jobs.get_job(written_job()))
    for now, fraction in ((100, 0.0), (160, 0.5), (170, 0.6)):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        progress(fraction)
    assert progress.state["seconds_left"] == pytest.approx(40)


def test_damaged_newer_and_unknown_jobs_are_refused_and_not_listed():
    job_id = written_job(format=99)
    with pytest.raises(MsaError, match="newer release"):
        jobs.get_job(job_id)
    (record.job_home(job_id) / record.ORDER).write_text(json.dumps({"format": 1})[:-1])
    with pytest.raises(MsaError, match="damaged"):
        jobs.get_job(job_id)
    assert jobs.list_jobs() == []
    with pytest.raises(MsaError, match="no job"):
        jobs.remove("../models")


def test_a_job_that_cannot_be_prepared_leaves_nothing():
    def full(folder):
        raise OSError(28, "No space left on device")

    with pytest.raises(MsaError, match="No space left"):
        jobs.submit(GATED, {}, "Never", full)
    assert list(record.jobs_folder().iterdir()) == []


def test_jobs_in_different_queues_do_not_wait_for_each_other():
    first, second = (jobs.submit(GATED, {}, name, queue=name) for name in "ab")
    assert (halfway(first).status, halfway(second).status) == ("running", "running")
