import csv
import io
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from msa_core.data import read_posts
from msa_core.inference import folders, model_reference
from msa_core.models.base import RESULT_COLUMNS
from msa_core.paths import ASSETS
from tests.data.files import as_csv
from tests.toy import toy_posts

ADDED = [f"msa_{name}" for name in RESULT_COLUMNS]
COMMAND = [sys.executable, "-m", "msa_core.cli", "classify"]
TEXTS = ["What a lovely morning", "電車がまた遅れた。最悪。", "这家店的菜太好吃了", "@mo =) see you at 5"]


@pytest.fixture
def posts(tmp_path):
    file = tmp_path / "posts.csv"
    rows = [[f"00{number}", text, "theirs"] for number, text in enumerate(TEXTS)]
    file.write_text(as_csv([["id", "Tweet", "sentiment"], *rows]), "utf-8", newline="")
    return file


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout, newline="")))


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "parquet"])
def test_a_result_keeps_the_input_and_adds_what_the_api_gives(msa, starter, posts, kind):
    out = posts.with_name(f"out.{kind}")
    assert "Scored 4 of 4 rows" in msa("classify", posts, "-o", out).stderr
    written, expected = read_posts(out).original, starter.predict(TEXTS)
    assert list(written) == ["id", "Tweet", "sentiment", *ADDED]
    assert written[["id", "Tweet"]].to_numpy().tolist() == [[f"00{n}", text] for n, text in enumerate(TEXTS)]
    for name in ("lang", "status", "sentiment", "model"):
        assert written[f"msa_{name}"].tolist() == expected[name].tolist()
    for name in ("confidence", "p_negative", "p_neutral", "p_positive", "rating", "intensity"):
        np.testing.assert_allclose(
            written[f"msa_{name}"].astype(float), expected[name].astype(float), atol=1e-6
        )


def test_csv_guards_formulas_but_not_negative_numbers(msa, posts):
    rows = rows_of(msa("classify", posts))
    assert rows[3]["Tweet"] == "'" + TEXTS[3]
    assert int(rows[1]["msa_rating"]) < 0 and float(rows[1]["msa_intensity"]) < 0


def test_each_line_of_standard_input_gets_its_status(msa):
    lines = ["so good", "", "https://example.com/p/7", "Этот чайник течёт", "最高\0だ", "わ " * 500_000]
    result = msa("classify", "-", input="\n".join(lines).encode())
    csv.field_size_limit(10**7)
    rows = rows_of(result)
    assert [row["text"] for row in rows] == lines
    assert [row["msa_status"] for row in rows] == ["ok", "empty", "empty", "unsupported", "ok", "truncated"]
    for row in rows[1:4]:
        assert [name for name in ADDED if row[name]] == ["msa_lang", "msa_status", "msa_model"]
    assert "1 truncated" in result.stderr and "1 unsupported (Russian)" in result.stderr


def test_a_language_column_is_trusted_unless_the_user_says_otherwise(msa, tmp_path):
    file = tmp_path / "posts.csv"
    file.write_text("text,Language,date\n最高,Chinese,03/04/2025\nwhat a lovely day,,\n", "utf-8")
    assert [row["msa_lang"] for row in rows_of(msa("classify", file))] == ["zh", "en"]
    assert [row["msa_lang"] for row in rows_of(msa("classify", file, "--lang", "ja"))] == ["ja", "ja"]


def test_scoring_a_result_again_changes_nothing(msa, posts):
    first, second = posts.with_name("first.csv"), posts.with_name("second.csv")
    msa("classify", posts, "-o", first)
    msa("classify", first, "-o", second)
    assert second.read_bytes() == first.read_bytes()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "posts.csv"], "is the input"),
        (["-o", "out.pdf"], ".parquet"),
        (["-o", "."], "is a folder"),
        (["-o", "posts.csv/out.csv"], "Could not write"),
        (["--model", "absent"], "absent"),
        (["--lang", "klingon"], "not a language"),
        (["--text-column", "body"], "no column 'body'"),
        (["--workers", "2", "--scheduler", "ADDRESS"], "not both"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(msa, posts, monkeypatch, flags, message):
    monkeypatch.chdir(posts.parent)
    before = posts.read_bytes()
    result = msa("classify", posts, *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert posts.read_bytes() == before
    assert [path for path in posts.parent.iterdir() if path.is_file()] == [posts]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_a_fault_late_in_the_file_leaves_an_earlier_result_as_it_was(msa, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(model_reference, "CHUNK_ROWS", 100)
    file, out = tmp_path / "posts.csv", tmp_path / "results" / f"out.{kind}"
    file.write_text("text,id\n" + "fine,1\n" * 400 + '"cut off,2\n')
    out.parent.mkdir()
    out.write_text("earlier")
    assert "line 402" in msa("classify", file, "-o", out).stderr
    assert (list(out.parent.iterdir()), out.read_text()) == ([out], "earlier")


def test_the_cascade_sends_on_only_the_low_confidence_posts(msa, starter, posts, tmp_path):
    second = tmp_path / "second.safetensors"
    second.write_bytes((ASSETS / "models" / "starter.safetensors").read_bytes())
    confidence = starter.predict(TEXTS)["confidence"]
    threshold = confidence.median()
    result = msa("classify", posts, "--escalate-to", second, "--doubt", threshold)
    answered = [row["msa_model"].partition("@")[0] for row in rows_of(result)]
    assert answered == ["second" if each < threshold else "starter" for each in confidence]
    assert result.stderr.count("answered 2.") == 2


def test_a_folder_becomes_parquet_parts_in_order(msa, tmp_path, monkeypatch):
    monkeypatch.setattr(model_reference, "CHUNK_ROWS", 2)
    monkeypatch.setattr(folders, "PART_ROWS", 4)
    folder = tmp_path / "exports"
    (folder / "june").mkdir(parents=True)
    (folder / "a.csv").write_text("id,text\n" + "".join(f"0{n},good\n" for n in range(5)))
    (folder / "june" / "b.jsonl").write_text('{"id": 5, "text": "bad", "user": "mo"}\n')
    (folder / "logo.png").write_bytes(b"")
    out = folder / "scored"
    for _ in range(2):
        assert "Skipped 'logo.png'" in msa("classify", folder, "-o", out).stderr
    assert len(list(out.glob("*.parquet"))) == 2
    frame = pd.read_parquet(out)
    assert list(frame) == ["id", "text", "user", *ADDED]
    assert frame["id"].tolist() == ["00", "01", "02", "03", "04", "5"]
    assert json.loads((out / "_msa.json").read_text())["rows"] == {"a.csv": 5, "june/b.jsonl": 1}
    assert "not an earlier result" in msa("classify", folder, "-o", folder / "june").stderr


def test_workers_write_the_very_same_file(msa, tmp_path):
    file, alone, shared = (tmp_path / name for name in ("posts.csv", "alone.csv", "shared.csv"))
    pd.concat([toy_posts(300)] * 35).to_csv(file, index_label="id")
    msa("classify", file, "-o", alone)
    subprocess.run([*COMMAND, file, "-o", shared, "--workers", "2"], check=True)
    assert shared.read_bytes() == alone.read_bytes()


def test_one_post_imports_no_heavy_library():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "-"],
        input=b"love it",
        capture_output=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "pandas", "pyarrow", "scipy", "sklearn", "streamlit"}


def has_written(folder):
    with suppress(FileNotFoundError):  # The check that the folder is writable makes a file and removes it.
        return any(path.stat().st_size for path in folder.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize(("name", "workers"), [("SIGINT", 1), ("SIGTERM", 2), ("SIGKILL", 2)])
def test_an_interrupted_run_leaves_no_result_and_no_process(tmp_path, name, workers):
    out = tmp_path / "results" / "out.csv"
    out.parent.mkdir()
    command = [*COMMAND, "-", "-o", out, "--workers", str(workers)]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not has_written(out.parent):
            run.stdin.write(b"\n" * 5000)  # Its input stays open, so the run cannot end by itself.
            run.stdin.flush()
            time.sleep(0.3)
        run.send_signal(getattr(signal, name))
        assert b"Traceback" not in run.stderr.read()  # This ends when every worker has gone.
    assert run.returncode != 0
    left = [path.name for path in out.parent.iterdir()]
    assert (
        all(each.startswith(".") and each.endswith(".part") for each in left)
        if name == "SIGKILL"
        else not left
    )


def test_a_reddit_post_is_scored_with_its_title(msa, tmp_path):
    (tmp_path / "reddit.csv").write_text("title,selftext\nI love this kettle,\n")
    header, row = msa("classify", tmp_path / "reddit.csv").stdout.splitlines()
    assert header.startswith("title,selftext,msa_lang,") and ",ok,positive," in row


def test_an_output_that_another_program_holds_is_refused_before_any_scoring(msa, posts, monkeypatch):
    out, plain_open = posts.with_name("scored.xlsx"), type(posts).open
    out.write_text("earlier")

    def held(path, mode="r", *rest, **named):
        if path == out and mode != "r":
            raise PermissionError(13, "Permission denied")
        return plain_open(path, mode, *rest, **named)

    monkeypatch.setattr(type(out), "open", held)
    monkeypatch.delattr(model_reference.Scorer, "score")
    result = msa("classify", posts, "-o", out)
    assert result.exit_code == 2 and "another program has it open" in result.stderr
    assert out.read_text() == "earlier"
