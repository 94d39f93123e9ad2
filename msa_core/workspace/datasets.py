"""Opening posts by the name of a stored data set or by a path."""

from dataclasses import replace
from pathlib import Path

from msa_core.data import NamedBytes, PostTable, ReadOptions, read_posts
from msa_core.storage import SUFFIX
from msa_core.workspace import Workspace


def load_posts(name_or_path: str | Path, options: ReadOptions | None = None) -> PostTable:
    """Read the stored data set of that name, else the file at that path."""
    options = options or ReadOptions()
    path = Path(name_or_path)
    if path.suffix != SUFFIX and not Workspace().has("datasets", str(name_or_path)):
        return read_posts(path, options)
    posts, _ = Workspace().load_table("datasets", str(name_or_path))
    if replace(options, need_labels=False) != ReadOptions():
        return read_posts(NamedBytes(f"{path.stem}.parquet", posts.to_parquet(index=False)), options)
    return PostTable(
        posts=posts,
        original=posts,
        columns={name: name for name in posts.columns},
        name=path.name.removesuffix(SUFFIX),
    )
