import subprocess
import sys

from msa_core.data import NamedBytes, ReadOptions, read_posts
from msa_core.workspace import Workspace
from msa_core.workspace.datasets import load_posts, save_posts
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


def test_a_data_set_keeps_the_columns_that_were_not_read():
    file = NamedBytes("mine.csv", "Tweet,Sentiment,region,weight,label2\n最高,positive,関西,007,x\n".encode())
    table = read_posts(file)
    save_posts("mine", table.posts, table)
    stored = load_posts("mine")
    assert stored.original.loc[0, ["text", "region", "weight"]].tolist() == ["最高", "関西", "007"]
    assert "weight" not in stored.posts
    assert load_posts("mine", ReadOptions(topic_column="region")).posts["topic"].tolist() == ["関西"]
