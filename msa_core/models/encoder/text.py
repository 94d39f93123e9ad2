"""Posts as an encoder's token ids."""

import html
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from msa_core.storage import Array

_LINK = re.compile(r"https?://[!-~]+")
_MENTION = re.compile(r"(?<![A-Za-z0-9])@[A-Za-z0-9_]+")
_BROKEN = re.compile("[\x00\ud800-\udfff]")


def plain_text(text: str) -> str:
    """Return a post with its links and handles masked, as in XLM-T's training text."""
    text = unicodedata.normalize("NFKC", _BROKEN.sub(" ", html.unescape(text)))
    return _MENTION.sub("@user", _LINK.sub("http", text))


class PieceTokenizer:
    """A hub model's own tokenizer, which truncates posts at ``limit`` subword tokens."""

    def __init__(self, folder: str, limit: int) -> None:
        from tokenizers import Tokenizer

        if Path(folder, "tokenizer.json").exists():
            self._tokenizer = Tokenizer.from_file(str(Path(folder, "tokenizer.json")))
        else:
            from transformers import AutoTokenizer

            self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(limit)

    def __call__(self, texts: Sequence[str]) -> tuple[list[list[int]], Array]:
        """Return each post's token ids, and whether it was truncated."""
        encodings = self._tokenizer.encode_batch([plain_text(text) for text in texts])
        return [each.ids for each in encodings], np.array([bool(each.overflowing) for each in encodings])
