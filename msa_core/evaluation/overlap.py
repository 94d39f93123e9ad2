"""Telling when a shipped model is scored on posts that it trained on. Only hashes of those are shipped."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from msa_core.paths import ASSETS
from msa_core.storage import SUFFIX, Array, read_bundle, write_bundle

HASHES = Path("results", f"training-posts{SUFFIX}")
MIN_SHARE = 0.02
_MIN_BYTES = 12  # Anyone may write "thanks".
_NOT_WORDS = re.compile(r"https?://\S+|@[A-Za-z0-9_]+|&\w+;|[\W_]")


def text_key(text: str) -> str:
    """Return what is left of a post without case, punctuation, handles and links, to find its copies."""
    return _NOT_WORDS.sub("", unicodedata.normalize("NFKC", text).lower()) or text


def write_hashes(out: Path, texts_by_digest: Mapping[str, Iterable[str]]) -> None:
    """Record the training posts of each model: every hash once, with a bit for each model that saw it."""
    own = [_hashes(texts) for texts in texts_by_digest.values()]
    hashes = np.unique(np.concatenate(own))
    bits = np.packbits([np.isin(hashes, each) for each in own], axis=1)
    write_bundle(out / HASHES, "hashes", {"models": list(texts_by_digest)}, {"hashes": hashes, "seen": bits})


def trained_on(digest: str, texts: Iterable[str], assets: Path = ASSETS) -> int:
    """Return how many of the posts the shipped model with this hash trained on; 0 for any other model."""
    bundle = read_bundle(assets / HASHES)
    if digest not in bundle.meta["models"]:
        return 0
    hashes = bundle.arrays["hashes"]
    seen = np.unpackbits(bundle.arrays["seen"][bundle.meta["models"].index(digest)], count=len(hashes))
    return int(np.isin(_hashes(texts), hashes[seen > 0]).sum())


def overlap_warning(metrics: Mapping[str, Any]) -> str:
    """Return a warning for a run's metrics if enough of its posts were training posts; else nothing."""
    count = metrics.get("trained_on", 0)
    if not count or count < MIN_SHARE * metrics["rows"]:
        return ""
    name = metrics["model"].rpartition("@")[0]
    return (
        f"{name} was trained on {count:,} of these {metrics['rows']:,} posts, so its scores here are too "
        "high. Score it on a test split, or on posts of your own."
    )


def _hashes(texts: Iterable[str]) -> Array:
    keys = (text_key(text).encode(errors="replace") for text in texts)
    return np.array([zlib.crc32(key) for key in keys if len(key) >= _MIN_BYTES], np.uint32)
