import os
import time

import pytest

from msa_core import jobs
from msa_core.errors import MsaError
from msa_core.jobs import names
from msa_core.workspace import Workspace
from tests.toy import toy_posts


def test_a_job_keeps_its_name_until_it_is_deleted(held_jobs):
    job = jobs.submit("train", {"name": "paper"}, "Training paper")
    for status in ("queued", "cancelled"):
        with pytest.raises(MsaError, match=f"kept for the {status} job"):
            jobs.submit("train", {"name": " Paper"}, "Again")
        assert names.free_name("models", "paper") == "paper-2"
        jobs.cancel(job.id)
    assert names.free_name("vectors", "paper") == "paper"
    assert len(list(job.home.parent.iterdir())) == 1
    jobs.remove(job.id)
    assert names.unused_path("models", "paper").stem == "paper"


def test_of_two_trainings_with_one_name_the_second_is_refused(msa, tmp_path, monkeypatch):
    monkeypatch.setattr(names, "_WAIT_SECONDS", 0.01)
    toy_posts(30).to_csv(tmp_path / "posts.csv", index=False)
    command = ("train", tmp_path / "posts.csv", "--kind", "naive-bayes", "--name", "tz")
    with names.reserved(Workspace().path_for("models", "tz")):
        result = msa(*command)
        assert (result.exit_code, "is making 'tz' now" in result.stderr) == (2, True)
    assert msa(*command).exit_code == 0


def test_resuming_never_replaces_what_was_stored_meanwhile(held_jobs):
    job = jobs.cancel(jobs.submit("train", {"name": "mine"}, "Training mine").id)
    job.output.parent.mkdir()
    job.output.write_bytes(b"another model")
    os.utime(job.output, (time.time() + 5,) * 2)
    with pytest.raises(MsaError, match="would replace it"):
        jobs.resume(job.id)
