"""SemEval's Twitter tasks, 2013 to 2017: ``id, [topic,] answer, text`` with tabs and no header."""

import re
from pathlib import Path

import pandas as pd

from msa_core.data.public.base import (
    Files,
    PublicSet,
    RemoteFile,
    Tables,
    expecting,
    lines_of,
    table,
    without_leaks,
)

_REPO = ("cbaziotis/datastories-semeval2017-task4", "5671b64fde21e61bea49dd5403f5421607d5dc00")
_SPLITS_2016 = ("train", "dev", "devtest", "test")
_EARLIER = ("2013train", "2013dev", "2013test", "2014test", "2015train", "2015test")
# Each table's files, with the split that each file's rows get.
_TABLES = {
    "en_semeval2016_5pt": {f"twitter-2016{split}-CE.tsv": split for split in _SPLITS_2016},
    "en_semeval2016_3class": {f"twitter-2016{split}-A.tsv": split for split in _SPLITS_2016},
    "en_semeval2017_test": {"SemEval2017-task4-test.subtask-A.english.txt": "test"},
    "en_semeval2017_5pt_test": {"SemEval2017-task4-test.subtask-CE.english.txt": "test"},
    "en_semeval2013_2015": {
        f"twitter-{part}-A.tsv": "dev" if part == "2013dev" else "train" for part in _EARLIER
    },
}
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_ESCAPED_QUOTE = re.compile(r'\\""?')  # Some files were quoted twice.
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")


def _remote(name: str) -> RemoteFile:
    task, folder = "CE" if "-CE." in name else "A", "downloaded" if name.endswith(".tsv") else "gold"
    return RemoteFile(*_REPO, f"dataset/Subtask_{task}/{folder}", name)


def _read(files: Files) -> Tables:
    tables = {
        name: pd.concat(
            [_read_file(files[file], file, split) for file, split in parts.items()], ignore_index=True
        )
        for name, parts in _TABLES.items()
    }
    earlier = tables.pop("en_semeval2013_2015")
    later = pd.concat([each["text"] for each in tables.values()])
    return {**tables, "en_semeval2013_2015": without_leaks(earlier[~earlier["text"].isin(later)])}


def _read_file(path: Path, name: str, split: str) -> pd.DataFrame:
    fields = ["id", "topic", "rating", "text"] if "-CE." in name else ["id", "label", "text"]
    with expecting(path, f"lines of {', '.join(fields)} separated by tabs"):
        rows = [line.split("\t", len(fields) - 1) for line in lines_of(path) if line.strip()]
        posts = pd.DataFrame(rows, columns=fields)
        posts["text"] = [_plain(text, name.endswith(".tsv")) for text in posts["text"]]
        return table(posts[posts["text"] != "Not Available"].assign(lang="en", split=split))


def _plain(text: str, through_spreadsheet: bool) -> str:
    """Undo what a spreadsheet and a JSON writer did to the tweet. Stray quotes rule out a CSV reader."""
    text = text.replace("\t", " ").strip()
    if through_spreadsheet and _QUOTED.fullmatch(text):
        text = text[1:-1].replace('""', '"')
    units = _ESCAPES.sub(
        lambda run: bytes.fromhex(run[0].replace("\\u", "")).decode("utf-16-be", "replace"), text
    )
    return _ESCAPED_QUOTE.sub('"', units)


SEMEVAL = PublicSet(
    title="SemEval Twitter, 2013–2017",
    about="English tweets with their overall tone, and with a five-point rating toward a topic.",
    credit="Labelled by crowd workers for Nakov et al. 2013, 2016 and Rosenthal et al. 2014, 2015, 2017.",
    terms="No licence is stated. The tweets belong to their authors, and the platform's terms apply.",
    tables=tuple(_TABLES),
    files=tuple(_remote(name) for parts in _TABLES.values() for name in parts),
    read=_read,
)
