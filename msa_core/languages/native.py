"""Handing a file to a native library that cannot open every path."""

import sys
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

NARROW_PATHS = sys.platform == "win32"
_LOCK = threading.Lock()


@contextmanager
def native_path(path: Path) -> Iterator[str]:
    """Yield a name by which fastText or MeCab can open a file or folder, for as short a block as possible.

    Windows reads their UTF-8 paths in the local code page, so it finds nothing below a user folder with a
    Japanese or Chinese name. There, the block runs in the parent folder and gets the last part alone.
    """
    if not NARROW_PATHS or str(path).isascii():
        yield path.as_posix()
        return
    with _LOCK, chdir(path.parent):
        yield path.name
