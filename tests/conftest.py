import os
import shutil
import sys
import time
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")  # Tiny problems run faster on one thread.

import pytest
from click.testing import CliRunner
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty workspace of its own."""
    monkeypatch.setenv("MSA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """AppTest leaves its script as ``__main__``, which a later test's spawned worker would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def starter():
    import msa_core

    return msa_core.load("starter")


@pytest.fixture
def msa():
    """Runs the command in this process: ``msa("classify", path, input=...)``."""
    from msa_core.cli import main

    return lambda *args, input=None: CliRunner().invoke(
        main, list(map(str, args)), input, catch_exceptions=False
    )


@pytest.fixture
def open_page():
    """An AppTest that has run the named page inside the real shell, with this query in its address."""
    from streamlit.testing.v1 import AppTest

    from msa_core.paths import APP_ROOT
    from msa_core.ui import SHELL_SCRIPT

    def opened(name, **query):
        app = AppTest.from_file(str(SHELL_SCRIPT), default_timeout=180)
        app.switch_page(str(APP_ROOT / "pages" / f"{name}.py"))
        app.query_params.update(query)
        return app.run()

    return opened


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("MSA_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on PATH, or its path in MSA_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def held_jobs(monkeypatch):
    """Jobs wait, with no process, until the returned function runs them here in order."""
    from msa_core import jobs
    from msa_core.jobs import control, record, worker

    def queue(folder, order, state):
        record.write_json(folder / record.ORDER, order | {"queued": time.time(), "pid": None})
        record.write_json(folder / record.STATE, state)

    def run():
        waiting = sorted((job for job in jobs.list_jobs() if job.active), key=lambda job: job.queued)
        for job in waiting:
            worker.run(job.id)
        return [jobs.get_job(job.id) for job in waiting]

    monkeypatch.setattr(control, "_launch", queue)
    monkeypatch.setattr(record, "_LAUNCH_SECONDS", 3600)
    return run
