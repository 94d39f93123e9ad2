"""WRIME version 2: Japanese posts with the mean polarity of three readers.

The download is the balanced sample that the shipped metrics use. Its ``text`` column is a model's
simplification; the post itself is ``text_orig``. All its rows are marked ``train``, so it is split
by writer. The makers' own file can be imported, with their split.
"""

from pathlib import Path

import pandas as pd

from msa_core.data.public.base import (
    Files,
    Layout,
    PublicSet,
    RemoteFile,
    Tables,
    expecting,
    table,
    without_leaks,
)

_SAMPLE, _ORIGINAL = "bertscore_output_with_bertscore.csv", "wrime-ver2.tsv"
_SPLITS = {"train": "train", "dev": "dev", "val": "dev", "valid": "dev", "validation": "dev", "test": "test"}
# The writers whose posts the shipped models were scored on, and never trained on.
_HELD_OUT = dict.fromkeys((9, 21, 22, 31, 54, 55, 71), "test") | dict.fromkeys((32, 38, 49, 63), "dev")


def _read_sample(files: Files) -> Tables:
    columns = {"text_orig": "text", "reader_polarity": "rating", "split": "split", "user_id": "writer"}
    return _read(files[_SAMPLE], ",", columns)


def _read_original(files: Files) -> Tables:
    columns = {
        "Sentence": "text",
        "Avg. Readers_Sentiment": "rating",
        "Train/Dev/Test": "split",
        "UserID": "writer",
    }
    return _read(files[_ORIGINAL], "\t", columns)


def _read(path: Path, separator: str, columns: dict[str, str]) -> Tables:
    with expecting(path, f"the columns {', '.join(columns)}"):
        cells = pd.read_csv(
            path, sep=separator, usecols=columns.__contains__, dtype=str, keep_default_na=False
        )
        posts = cells.rename(columns=columns)
        texts = posts["text"].str.replace("\\n", "\n", regex=False)
        splits = [_SPLITS[name.lower()] for name in posts.get("split", ())]
        if len(set(splits)) < 2 and "writer" in posts and (posts["writer"].nunique() > 1 or not splits):
            splits = _by_writer(posts["writer"].astype(int))
        return {"ja_wrime": without_leaks(table(posts.assign(text=texts, lang="ja", split=splits)))}


def _by_writer(writers: pd.Series) -> list[str]:
    """Split so that no writer is on two sides. A copy with other writers gives up every fifth to the test."""
    held_out = _HELD_OUT
    if {_HELD_OUT.get(writer, "train") for writer in writers} != {"train", "dev", "test"}:
        others = sorted(set(writers))
        held_out = dict.fromkeys(others[2::10], "dev") | dict.fromkeys(others[1::5], "test")
    return [held_out.get(writer, "train") for writer in writers]


WRIME = PublicSet(
    title="WRIME",
    about="Japanese social posts rated on five points: a balanced sample of a third party's copy.",
    credit="Each post was rated by three readers for Suzuki et al. 2022 (github.com/ids-cv/wrime).",
    terms="CC BY-NC-ND 4.0: credit the makers, no commercial use, and do not share changed copies.",
    tables=("ja_wrime",),
    files=(
        RemoteFile(
            "AmOs15/Simplify-SentimentJP",
            "74889450cbbd13788dac28adf3bcc95f6d83957f",
            "results/simplification_bertscore",
            _SAMPLE,
        ),
    ),
    read=_read_sample,
    other_layouts=(Layout((_ORIGINAL,), _read_original),),
)
