import json
import os
import subprocess
import sys
import threading
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from msa_core.errors import MsaError
from msa_core.storage import atomic_path, check_writable, write_bundle
from msa_core.workspace import Workspace, checked_name, store, suggested_name

POSTS = pd.DataFrame(
    {
        "id": ["1234567890123456789", None],
        "text": ["=SUM(A1) NA", "最悪だ\n😡"],
        "rating": pd.array([None, -2], "Int64"),
        "time": pd.to_datetime(["2026-03-01T09:00+09:00", None]),
    }
)


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ASSETS", tmp_path / "assets")
    for name in ("accurate", "starter"):
        write_bundle(tmp_path / "assets" / "models" / f"{name}.safetensors", "model", {}, {})
    return tmp_path / "assets"


def test_a_table_comes_back_exactly_with_what_was_said_of_it():
    Workspace().save_table("datasets", "顧客の声 v1.2", POSTS, {"terms": "ours"})
    frame, meta = Workspace().load_table("datasets", "顧客の声 v1.2")
    pd.testing.assert_frame_equal(frame, POSTS)
    [entry] = Workspace().entries("datasets")
    assert (entry.name, entry.rows, entry.meta, meta) == ("顧客の声 v1.2", 2, meta, {"terms": "ours"})


def test_a_column_of_mixed_cells_is_kept_as_text():
    Workspace().save_table(
        "analyses", "mixed", pd.DataFrame({"cell": pd.Series([7, "a\ud83d", None], dtype=object)})
    )
    cells = Workspace().load_table("analyses", "mixed")[0]["cell"]
    assert cells[:2].tolist() == ["7", "a\ufffd"] and pd.isna(cells[2])


@pytest.mark.parametrize(
    "name",
    [
        "",
        " ",
        "..",
        "../up",
        "a/b",
        "a\\b",
        "/abs",
        "C:x",
        ".hidden",
        "dot.",
        "NUL",
        "com1.txt",
        "a\0",
        "長" * 61,
    ],
)
def test_a_name_that_is_no_plain_file_is_refused(name, home):
    with pytest.raises(MsaError):
        Workspace().save_table("datasets", name, POSTS)
    assert not home.exists()


@given(st.text(max_size=300))
def test_any_text_is_refused_or_stays_on_its_category(text):
    workspace = Workspace("somewhere")
    with suppress(MsaError):
        assert workspace.path_for("runs", text).parent == workspace.root / "runs"
    assert checked_name(suggested_name(text)) == suggested_name(text)


def test_a_name_is_found_in_the_workspace_then_the_pack_then_as_a_path(shipped, tmp_path):
    workspace = Workspace()
    own = workspace.path_for("models", "mine")
    for path in (own, tmp_path / "loose.bin"):
        write_bundle(path, "model", {}, {})
    assert workspace.find("models", "mine") == own
    assert workspace.find("models", "starter") == shipped / "models" / "starter.safetensors"
    assert workspace.find("models", str(tmp_path / "loose.bin")) == tmp_path / "loose.bin"
    assert [entry.name for entry in workspace.entries("models")] == ["starter", "accurate", "mine"]
    with pytest.raises(MsaError, match=r"no model 'strater'\. Choose among starter, accurate, mine"):
        workspace.find("models", "strater")


def test_shipped_items_are_neither_shadowed_nor_deleted(shipped):
    workspace = Workspace()
    with pytest.raises(MsaError, match="shipped"):
        workspace.path_for("models", "Starter")
    with pytest.raises(MsaError, match="cannot be deleted"):
        workspace.delete("models", "starter")
    with pytest.raises(MsaError, match="not a path"):
        workspace.delete("models", str(shipped / "models" / "starter.safetensors"))
    assert workspace.free_name("models", "starter", also_taken=["Starter-2"]) == "starter-3"


def test_damaged_and_newer_files_are_listed_with_the_reason_and_can_be_deleted():
    workspace = Workspace()
    cut, flipped = (workspace.save_table("datasets", name, POSTS) for name in ("cut", "flipped"))
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(flipped.read_bytes()[:-1] + b"?")
    header = {"msa": json.dumps({"format": 99})}
    workspace.path_for("datasets", "newer").write_bytes(safetensors.numpy.save({"a": np.zeros(1)}, header))
    for name, reason in (("cut", "damaged"), ("flipped", "damaged"), ("newer", "Upgrade MSA")):
        with pytest.raises(MsaError, match=reason):
            workspace.load_table("datasets", name)
    problems = {entry.name: entry.problem for entry in workspace.entries("datasets")}
    assert "damaged" in problems["cut"] and "Upgrade MSA" in problems["newer"]
    workspace.delete("datasets", "cut")
    assert not workspace.has("datasets", "cut")


def test_a_write_that_fails_leaves_the_old_item_and_no_litter(monkeypatch):
    path = Workspace().save_table("datasets", "kept", POSTS)

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(MsaError, match="No space left"):
        Workspace().save_table("datasets", "kept", POSTS.head(1))
    assert len(Workspace().load_table("datasets", "kept")[0]) == 2
    assert list(path.parent.iterdir()) == [path]


def test_sweeping_takes_only_old_temporary_files():
    path = Workspace().save_table("datasets", "kept", POSTS)
    old, fresh = path.with_name(".old.part"), path.with_name(".fresh.part")
    old.touch(), fresh.touch()
    os.utime(old, (0, 0)), os.utime(path, (0, 0))
    Workspace().sweep()
    assert set(path.parent.iterdir()) == {path, fresh}


def test_sessions_that_change_one_table_under_its_lock_lose_nothing():
    Workspace().save_table("corrections", "all", pd.DataFrame({"n": [-1]}))

    def add(number):
        with Workspace().lock("all"):
            frame, _ = Workspace().load_table("corrections", "all")
            Workspace().save_table("corrections", "all", pd.DataFrame({"n": [*frame["n"], number]}))

    sessions = [threading.Thread(target=add, args=(number,)) for number in range(6)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, sessions))
    assert sorted(Workspace().load_table("corrections", "all")[0]["n"]) == list(range(-1, 6))


def test_what_a_killed_writer_left_goes_at_the_next_write_and_a_live_writers_stays(tmp_path):
    code = "import sys, pathlib, msa_core.storage as s; s.temporary_beside(pathlib.Path(sys.argv[1])).mkdir()"
    out = tmp_path / "out" / "scored.csv"
    out.parent.mkdir()
    subprocess.run([sys.executable, "-c", code, out], check=True)
    assert len(list(out.parent.iterdir())) == 1
    with atomic_path(out) as first, atomic_path(out.with_name("other.csv")) as second:
        first.touch(), second.touch()
        check_writable(out)
        assert set(out.parent.iterdir()) == {first, second}


def test_an_output_that_another_program_holds_is_refused_and_left_whole(tmp_path, monkeypatch):
    out = tmp_path / "scored.xlsx"
    out.write_text("earlier")
    check_writable(out), check_writable(tmp_path / "new" / "folder" / "x.csv")
    assert (out.read_text(), list(tmp_path.iterdir())) == ("earlier", [out])

    def held(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(out), "open", held)
    with pytest.raises(MsaError, match="another program has it open"):
        check_writable(out)


def test_an_item_from_before_its_name_was_shipped_keeps_it_beside_the_shipped_one(home):
    workspace, own = Workspace(), home / "spaces" / "parallel.safetensors"
    shipped = workspace.find("spaces", "parallel")
    own.parent.mkdir(parents=True)
    own.write_bytes(b"mine")
    found = {entry.name: workspace.find("spaces", entry.name) for entry in workspace.entries("spaces")}
    assert (found["parallel"], found["parallel (shipped)"]) == (own, shipped)
    assert workspace.path_for("spaces", "parallel") == own
    with pytest.raises(MsaError, match="shipped"):
        workspace.path_for("spaces", "parallel (shipped)")
