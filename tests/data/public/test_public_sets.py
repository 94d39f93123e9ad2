import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pandas as pd
import pytest

from msa_core.data.public import PUBLIC_SETS
from msa_core.data.public.fetching import download, read_folder
from msa_core.errors import MsaError
from msa_core.workspace.datasets import load_posts
from msa_core.workspace.public_data import install
from tests.data.public.repositories import content, write_repositories


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A server on loopback that stands in for GitHub."""
    state = SimpleNamespace(root=write_repositories(tmp_path / "mirror"), asked=[], cut=None)

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            state.asked.append(self.path)
            output.write(source.read(5 if state.cut and self.path.endswith(state.cut) else -1))

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=state.root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("MSA_DATASETS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        server.shutdown()


def test_nothing_is_fetched_until_the_terms_are_accepted(msa, mirror):
    result = msa("datasets", "download", "wrime")
    assert result.exit_code == 2 and "CC BY-NC-ND 4.0" in result.stderr and "--accept-terms" in result.stderr
    assert mirror.asked == []
    assert "Terms:" in msa("datasets").stdout
    assert msa("datasets", "download", "imdb").exit_code == 2


def test_all_four_become_data_sets_and_a_folder_for_reproduce(msa, home, tmp_path, monkeypatch):
    result = json.loads(msa("datasets", "download", "all", "--accept-terms", "--json").stdout)
    assert all(
        each["installed"] for each in json.loads(msa("datasets", "list", "--json").stdout)["sets"].values()
    )
    assert {path.stem for path in (home / "data" / "labelled").iterdir()} == set(result["tables"])
    rated = pd.read_csv(home / "data" / "labelled" / "en_semeval2016_5pt.csv")
    assert list(rated) == ["text", "lang", "label", "rating", "split", "topic", "created_at"]
    assert rated.iloc[0, 1:6].tolist() == ["en", "negative", -2, "train", "soup"]
    assert set(rated["split"]) == {"train", "dev", "devtest", "test"}

    trio = pd.read_csv(home / "data" / "labelled" / "multi_trio.csv")
    assert list(trio) == ["text", "lang", "label", "rating"]
    assert trio.groupby(["lang", "label"]).size().tolist() == [1] * 9
    assert not trio["text"].str.contains("_labeled|2013dev|valid|\ntest").any()

    stored = load_posts("ja_wrime").posts
    monkeypatch.setenv("MSA_HOME", str(tmp_path / "elsewhere"))
    assert msa("datasets", "import", "wrime", "--from", home / "data").exit_code == 0
    pd.testing.assert_frame_equal(load_posts("ja_wrime").posts, stored)


def test_semeval_is_freed_of_quoting_escapes_and_repeats(mirror):
    earlier = read_folder(PUBLIC_SETS["semeval"], mirror.root)["en_semeval2013_2015"]
    odd = earlier["text"][~earlier["text"].str.startswith("twitter-")]
    assert odd.tolist() == [
        'Soup, bread and a "view" 😀',
        '"An open quote never closes',
        '"Twice" quoted',
        "one\u2028line",
    ]


def test_umsab_pairs_texts_with_labels_line_for_line(mirror):
    posts = read_folder(PUBLIC_SETS["umsab"], mirror.root)["multi_umsab"]
    assert len(posts) == 8 * 3 * 3
    assert (posts["text"].str.split().str[1] == posts["label"]).all()
    assert set(posts.loc[posts["text"].str.contains("german/val"), ["lang", "split"]].sum(axis=1)) == {
        "dedev"
    }


def test_smp2020_maps_emotions_and_keeps_test_posts_out_of_training(mirror, tmp_path):
    tables = read_folder(PUBLIC_SETS["smp2020"], mirror.root)
    test = tables["zh_smp2020_usual"].query("split == 'test'")
    assert dict(zip(test["text"].str.split().str[-1], test["label"], strict=True)) == {
        "happy": "positive", "angry": "negative", "sad": "negative", "fear": "negative", "neutral": "neutral",
    }  # fmt: skip
    assert tables["zh_smp2020_usual"]["text"].is_unique
    assert tables["zh_smp2020_virus"].query("split == 'train'")["label"].tolist() == ["neutral"] * 2

    for name in PUBLIC_SETS["smp2020"].other_layouts[0].names:
        for edition, text in (("raw", content(name)), ("clean", content(name).replace("微博", "cleaned"))):
            (tmp_path / "own" / edition).mkdir(parents=True, exist_ok=True)
            (tmp_path / "own" / edition / name).write_bytes(text.encode())
    own = read_folder(PUBLIC_SETS["smp2020"], tmp_path / "own")["zh_smp2020_usual"]
    assert len(own) == 15 and own["text"].str.startswith("微博").all()


def test_wrime_gives_the_original_posts_in_either_edition(mirror, tmp_path):
    sample = read_folder(PUBLIC_SETS["wrime"], mirror.root)["ja_wrime"]
    assert sample.iloc[5, :5].tolist() == ["元の投稿\nvalid 0", "ja", "negative", -2, "dev"]
    (tmp_path / "own").mkdir()
    text = "Sentence\tUserID\tTrain/Dev/Test\tWriter_Sentiment\tAvg. Readers_Sentiment\n"
    text += "晴れた\\n嬉しい\t1\ttest\t0\t2\n"
    (tmp_path / "own" / "wrime-ver2.tsv").write_bytes(text.encode())
    own = read_folder(PUBLIC_SETS["wrime"], tmp_path / "own")["ja_wrime"]
    assert own.iloc[0, :5].tolist() == ["晴れた\n嬉しい", "ja", "positive", 2, "test"]


def test_a_download_that_was_cut_short_goes_on_where_it_stopped(mirror, tmp_path):
    public, mirror.cut = PUBLIC_SETS["smp2020"], "virus_test_labeled.txt"
    with pytest.raises(MsaError, match="cut short"):
        download(public, tmp_path / "files")
    mirror.cut, mirror.asked = None, []
    assert set(download(public, tmp_path / "files")) == set(public.tables)
    assert len(mirror.asked) == 1


def test_a_missing_or_changed_file_is_named_and_nothing_is_stored(mirror, home):
    labels = next(mirror.root.rglob("italian/val_labels.txt"))
    labels.write_text("0\n1")
    with pytest.raises(MsaError, match=r"each line of italian/val_text\.txt"):
        install("umsab")
    labels.unlink()
    with pytest.raises(MsaError, match=r"404 for .*italian/val_labels\.txt"):
        install("umsab")
    with pytest.raises(MsaError, match=r"lacks italian/val_labels\.txt"):
        install("umsab", mirror.root)
    next(mirror.root.rglob("twitter-2016dev-CE.tsv")).write_text("<html>Sign in</html>")
    with pytest.raises(MsaError, match=r"twitter-2016dev-CE\.tsv does not hold"):
        install("semeval")
    assert not (home / "datasets").exists() and not (home / "data").exists()


def test_real_tables_import_and_give_a_full_trio(shared):
    for name in ("semeval", "wrime", "smp2020"):
        rows = install(name, shared / "data")
    assert rows == {"zh_smp2020_usual": 31_029, "zh_smp2020_virus": 11_435, "multi_trio": 5400}


@pytest.mark.parametrize("writers", [range(1, 81), range(100, 120)])
def test_wrime_with_every_row_marked_train_is_split_by_writer(tmp_path, writers):
    rows = [(f"{writer}の投稿{n}", n - 1, writer, "train") for writer in writers for n in range(3)]
    posts = pd.DataFrame(rows, columns=["text_orig", "reader_polarity", "user_id", "split"])
    posts.to_csv(tmp_path / PUBLIC_SETS["wrime"].files[0].name, index=False)
    splits = PUBLIC_SETS["wrime"].read({path.name: path for path in tmp_path.glob("*.csv")})["ja_wrime"][
        "split"
    ]
    assert set(splits) == {"train", "dev", "test"}
    assert (splits.groupby(posts["user_id"]).nunique() == 1).all()
