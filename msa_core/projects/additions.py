"""Adding exports to a project, taking them back, and reading its posts."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from msa_core.analysis.dimensions import platforms
from msa_core.data import PostTable
from msa_core.errors import MsaError
from msa_core.projects.identity import KEY_COLUMNS, distinct_keys, known_posts, post_keys, text_keys
from msa_core.projects.parquet import TEXT_KEY, read_table, write_table
from msa_core.projects.store import Addition, Project, changing, new_token

_SHARED_COLUMNS = ("id", "text", "time", "topic", "author")


def add_export(project: Project, table: PostTable, instead_of: int | None = None) -> Addition:
    """Add an export's posts, unscored, and return the counts. One with nothing new is not kept.

    ``instead_of`` is the number of an addition that it replaces, such as the same file read otherwise.
    """
    with changing(project) as latest:
        earlier = [each for each in latest.additions if instead_of is None or each.number < instead_of]
        addition = stored_addition(latest, table, earlier, instead_of)
        if instead_of is not None:
            _forget(latest, instead_of)
            later = [each for each in latest.additions if each.number > instead_of]
            latest.additions = _recounted(latest, [*earlier, *[addition] * bool(addition.added)], later)
        elif addition.added:
            latest.additions.append(addition)
            latest.settings.pop("periods", None)  # The new export is now the period to look at.
    return addition


def stored_addition(
    project: Project, table: PostTable, earlier: Sequence[Addition] | None, number: int | None = None
) -> Addition:
    """Write an export's files, and return its entry for the record. With ``earlier`` None, no row is known.

    Known posts are stored too, so that they stay if the export that first brought them is taken back.
    """
    posts = table.posts.reset_index(drop=True)
    platform = platforms(table.original, posts.reindex(columns=["url"])["url"].astype("str"))
    posts = (
        posts.assign(platform=platform.astype("str"))
        .join(post_keys(posts))
        .assign(**{TEXT_KEY: text_keys(posts)})
    )
    if earlier is None:
        posts = posts.assign(key=distinct_keys(posts["key"].to_numpy()), known=False)
    else:
        posts["known"] = known_posts(posts, _earlier_keys(project, earlier, posts, table.layout))
    if number is None:
        number = project.last_number = project.last_number + 1
    now = datetime.now(UTC).isoformat(timespec="seconds")
    addition = Addition(number, table.name, now, len(posts), 0, "", new_token(), table.layout)
    write_table(project.file(addition.original_file), table.original.rename(columns=str))
    return _with_posts(project, addition, posts)


def take_back(project: Project, number: int) -> Addition:
    """Remove an addition, and return it. Posts that a later export also holds stay, as that one's."""
    with changing(project) as latest:
        numbers = [each.number for each in latest.additions]
        if number not in numbers:
            remedy = f"Choose among {', '.join(map(str, numbers))}." if numbers else "It has none."
            raise MsaError(f"The project '{project.name}' has no addition {number}.", remedy)
        place = numbers.index(number)
        taken = latest.additions[place]
        latest.additions = _recounted(latest, latest.additions[:place], latest.additions[place + 1 :])
        _forget(latest, number)
    return taken


def read_posts(
    project: Project, columns: Sequence[str] | None = None, additions: Sequence[Addition] | None = None
) -> pd.DataFrame:
    """Return the distinct posts as ``PostTable.posts`` has them, with ``key``, ``text_key`` and ``addition``.

    Where only some exports state their offset, the others' times are taken to be in the zone that the
    project's settings name.
    """
    parts = []
    for addition in project.additions if additions is None else additions:
        table = read_table(project, project.file(addition.posts_file), columns and [*columns, "known"])
        table = table.filter(~table["known"].to_numpy())
        dropped = {"known", *KEY_COLUMNS[1:]}.intersection(table.column_names)
        parts.append(table.drop_columns(list(dropped)).to_pandas().assign(addition=addition.number))
    if not parts:
        raise MsaError(f"The project '{project.name}' has no posts.", "Add an export to it.")
    dated = [part for part in parts if "time" in part]
    if any(part["time"].dt.tz for part in dated):
        zone = project.settings.get("written_in", "UTC")
        for part in dated:
            times = part["time"]
            if times.dt.tz is None:
                times = times.dt.tz_localize(zone, np.ones(len(part), bool), nonexistent="shift_forward")
            part["time"] = times.dt.tz_convert("UTC")
    posts = pd.concat(parts, ignore_index=True)
    return posts.astype({"rating": "Int64"}) if "rating" in posts else posts


def read_originals(project: Project, posts: pd.DataFrame) -> pd.DataFrame:
    """Return the exports' own columns, row for row with :func:`read_posts`' ``posts``.

    Exports in different layouts name the text differently, so the columns that all share then come first.
    """
    parts = []
    for addition in project.additions:
        known = read_table(project, project.file(addition.posts_file), ["known"])["known"].to_numpy()
        table = read_table(project, project.file(addition.original_file)).filter(~known)
        parts.append(table.to_pandas(types_mapper=_exact_type))
    original = pd.concat(parts, ignore_index=True)
    if all(set(part.columns) == set(original.columns) for part in parts):
        return original
    shared = posts[[name for name in _SHARED_COLUMNS if name in posts]].add_prefix("msa_")
    return shared.join(original.drop(columns=shared.columns, errors="ignore"))


def _forget(project: Project, number: int) -> None:
    """Drop what came from an addition that is leaving: copies of its texts, and themes that nobody edited."""
    unedited = len(project.themes) == 1 and project.themes[0].seen >= number
    if unedited or not project.additions:
        project.themes = []
    for folder in project.folder.glob("results/words-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _exact_type(arrow_type: pa.DataType) -> pd.ArrowDtype | None:
    """Return a pandas type that allows gaps, so that long ids do not become rounded floats."""
    kinds = (pa.types.is_integer, pa.types.is_boolean, pa.types.is_nested)
    return pd.ArrowDtype(arrow_type) if any(kind(arrow_type) for kind in kinds) else None


def _earlier_keys(
    project: Project, earlier: Sequence[Addition], posts: pd.DataFrame, layout: str | None
) -> pd.DataFrame:
    """Return the keys of the earlier posts that could match these. Each layout has ids of its own."""
    parts = [posts[KEY_COLUMNS].iloc[:0]]
    for addition in earlier:
        keys = read_table(project, project.file(addition.posts_file), KEY_COLUMNS).to_pandas()
        if addition.layout != layout:
            keys["id_key"] = np.uint64(0)
        parts.append(keys[keys["key"].isin(posts["key"]) | keys["content_key"].isin(posts["content_key"])])
    return pd.concat(parts)


def _recounted(project: Project, earlier: list[Addition], later: list[Addition]) -> list[Addition]:
    """Return both lists as one, with each later export's known posts decided again."""
    for addition in later:
        posts = read_table(project, project.file(addition.posts_file)).to_pandas()
        known = known_posts(posts, _earlier_keys(project, earlier, posts, addition.layout))
        same = (known == posts["known"]).all()
        earlier = [*earlier, addition if same else _with_posts(project, addition, posts.assign(known=known))]
    return earlier


def _with_posts(project: Project, addition: Addition, posts: pd.DataFrame) -> Addition:
    """Write an addition's posts to a new file, and return the entry that names it."""
    new = ~posts["known"]
    times = posts.loc[new, "time"].dropna() if "time" in posts else pd.Series()
    first, last = (times.min().isoformat(), times.max().isoformat()) if len(times) else (None, None)
    addition = replace(addition, posts_file=new_token(), added=int(new.sum()), first=first, last=last)
    write_table(project.file(addition.posts_file), posts)
    return addition
