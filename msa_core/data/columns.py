"""Deciding which column plays which role."""

import re
from collections.abc import Sequence

from msa_core.data.labels import read_scale
from msa_core.data.layouts import Layout
from msa_core.data.names import KNOWN, NAMES, SURE_TEXT, plain
from msa_core.data.options import AmbiguityError, ReadOptions, listed
from msa_core.data.sheet import Row, cell_text
from msa_core.data.times import are_times
from msa_core.errors import MsaError

_WORDY = re.compile(r"[^\W\d_]{2}\W* \W*[^\W\d_]|[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]{3}")
_LETTER = re.compile(r"[^\W\d_]")
_ABOUT_TIME = re.compile(r"date|time|created|posted|published|日時|日付|日期|时间|時間|^(?:at|ts)$")
_OTHER_TIME = re.compile(r"user|author|account|birth|join|updat|edit|modif|repl|index|crawl|scrap|export")


def assign_roles(
    file: str, names: list[str], sample: Sequence[Row], layout: Layout | None, options: ReadOptions
) -> dict[str, str]:
    """Role to column: the user's choice, else the export layout's, else a plainly named column."""
    chosen = options.chosen_columns()
    roles = {role: _find(file, names, name, role) for role, name in chosen.items() if name}
    by_plain = {plain(name): name for name in reversed(names)}
    for role in NAMES:
        if role in roles or (role in chosen and role != "text"):
            continue
        if layout and layout.columns.get(role) == ():
            continue
        free = {key: name for key, name in by_plain.items() if name not in roles.values()}
        usual = [plain(name) for name in layout.columns.get(role, ())] if layout else []
        keys = (*usual, *(SURE_TEXT if role == "text" else NAMES[role]))
        if role != "text" and (parent := plain(roles["text"].rpartition(".")[0])):
            keys += tuple(parent + key for key in NAMES[role])  # In JSON, the fields beside the text.
        if found := next((free[key] for key in keys if key in free), None):
            roles[role] = found
        elif role == "text":
            roles[role] = _text_column(file, names, list(roles.values()), sample)
        elif role == "time":
            roles |= _likely_time(names, list(roles.values()), sample)
    if names[0] == "column 1" and not by_plain.keys() & KNOWN and "label" not in chosen:
        roles |= _unnamed_label(names, list(roles.values()), sample)
    return {role: roles[role] for role in NAMES if role in roles}


def _likely_time(names: list[str], taken: list[str], sample: Sequence[Row]) -> dict[str, str]:
    """The one column that holds times, and whose name says so, as ``Date (UTC)`` does, or says nothing."""
    found = [
        name
        for place, name in enumerate(names)
        if name not in taken
        and (name.startswith("column ") or _ABOUT_TIME.search(plain(name)))
        and not _OTHER_TIME.search(plain(name))
        and are_times([cell_text(row[place]) for row in sample], numbers=not name.startswith("column "))
    ]
    return {"time": found[0]} if len(found) == 1 else {}


def _unnamed_label(names: list[str], taken: list[str], sample: Sequence[Row]) -> dict[str, str]:
    """With no header, as in SemEval's files, the labels are the one column of sentiment words."""
    found = []
    for place, name in enumerate(names):
        values = {cell_text(row[place]) for row in sample}
        scale = read_scale(values)
        if name not in taken and not scale.unknown and any(map(_LETTER.search, filter(scale.label, values))):
            found.append(name)
    return {"label": found[0]} if len(found) == 1 else {}


def _find(file: str, names: list[str], wanted: str, role: str) -> str:
    if wanted in names:
        return wanted
    for name in names:
        if plain(name) == plain(wanted):
            return name
    raise MsaError(
        f"{file} has no column '{wanted}'.", f"Choose among {listed(names, 30)}.", flag=f"--{role}-column"
    )


def _text_column(file: str, names: list[str], taken: list[str], sample: Sequence[Row]) -> str:
    if len(names) == 1:
        return names[0]
    cells = {
        name: [row[place][:500] for row in sample if isinstance(row[place], str) and row[place].strip()]
        for place, name in enumerate(names)
        if name not in taken
    }
    named = [name for name in cells if plain(name) in NAMES["text"]]
    named = named or [name for name in cells if plain(name.rpartition(".")[2]) in NAMES["text"]]
    lettered = [name for name in named if any(map(_LETTER.search, cells[name]))]
    other_roles = {key for role, keys in NAMES.items() if role != "text" for key in keys}
    prose = [
        name
        for name, values in cells.items()
        if plain(name) not in other_roles
        and 2 * sum(bool(_WORDY.search(each)) for each in values) > len(values)
        and not are_times(values)
    ]
    candidates = lettered or prose or named
    if candidates and all(cells[name] == cells[candidates[0]] for name in candidates):
        return candidates[0]
    question = (
        f"In {file}, the posts could be in any of the columns {listed(candidates)}."
        if candidates
        else f"No column of {file} is plainly the text of the posts; it has {listed(names, 30)}."
    )
    choices = candidates + [name for name in names if name not in candidates]
    raise AmbiguityError(question, "Name the right one.", "text_column", choices, flag="--text-column")
