import subprocess
import sys

from msa_core.data import ReadOptions
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts
from tests.toy import toy_posts


def test_opening_the_starter_imports_nothing_heavy():
    code = "import sys, msa_core; msa_core.load('starter'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(modules.split()).isdisjoint({"pandas", "torch", "psutil", "streamlit", "pyarrow", "filelock"})


def test_posts_load_by_name_or_path_and_reading_flags_apply_to_both(tmp_path):
    posts = toy_posts(15)
    stored = Workspace().save_table("datasets", "toy", posts)
    posts.to_csv(tmp_path / "toy.csv", index=False)
    for source in ("toy", stored, tmp_path / "toy.csv"):
        assert load_posts(source).posts["rating"].tolist() == posts["rating"].tolist()
        assert set(load_posts(source, ReadOptions(lang="fr")).posts["lang"]) == {"fr"}
