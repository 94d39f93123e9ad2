import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("step", [-1, 0])
def test_make_refuses_a_python_just_outside_the_declared_range(tmp_path, step):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    minor = int(re.findall(r"3\.(\d+)", declared)[step + 1]) + step
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    python = tmp_path / "python"
    pretend = f"import sys; sys.version_info = (3, {minor}); exec(sys.argv[1])"
    python.write_text(f'#!/bin/sh\n[ "$1" = -c ] && exec "{sys.executable}" -c "{pretend}" "$2"\n')
    python.chmod(0o755)
    made = subprocess.run(
        ["make", "install", f"PYTHON={python}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert made.returncode and re.search(rf"needs Python 3.11 to 3.13, and .* is 3.{minor}\.", made.stderr)
