"""The wheel, built through the sdist and run from a folder outside the checkout."""

import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.wheel
ROOT = Path(__file__).resolve().parents[1]


def files_of(folder):
    return {
        path: path.stat().st_mtime_ns
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


def test_the_wheel_classifies_and_serves_without_writing_into_itself(tmp_path, browser):
    from playwright.sync_api import expect

    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    before = files_of(site)
    assert site / "msa_core" / "py.typed" in before
    here = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    msa = [sys.executable, "-m", "msa_core.cli"]

    where = subprocess.check_output(
        [sys.executable, "-c", "from msa_core.paths import ASSETS; print(ASSETS)"], **here
    )
    assert Path(where.decode().strip()).is_relative_to(site)
    scored = subprocess.check_output(
        [*msa, "classify", "-"], input="I love it\n最悪\n".encode(), **here
    ).decode()
    assert "en,ok,positive" in scored
    assert "ja,ok,negative" in scored

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [*msa, "app", "--port", str(port), "--no-browser"], stdout=subprocess.PIPE, **here
    ) as server:
        try:
            assert any(b"127.0.0.1" in line for line in server.stdout)
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}")
            expect(page.locator(".msa-post")).to_have_count(6, timeout=90_000)
            expect(page.get_by_role("button", name="Classify")).to_have_css(
                "background-color", "rgb(47, 93, 138)"
            )
        finally:
            server.terminate()
    assert files_of(site) == before
