"""Chinese: OpenCC to Simplified script, then jieba or its Rust port."""

import logging
from functools import cache
from typing import Any

from msa_core.languages.base import Language


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplified(text: str) -> str:
    """Convert text to Simplified script. Japanese kanji change too, so detect the language first."""
    return str(_converter().convert(text))


def _rjieba(text: str) -> str:
    import rjieba

    return " ".join(rjieba.cut(text))


def _jieba(text: str) -> str:
    return " ".join(_jieba_tokenizer().cut(text))


@cache
def _jieba_tokenizer() -> Any:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    tokenizer = jieba.Tokenizer()
    # Built from the word list: jieba's own start-up loads a marshal cache from the shared temp folder.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


CHINESE = Language(
    "zh",
    "Chinese",
    ("zho", "chi", "cn", "cmn", "mandarin", "中文", "中国語", "汉语", "漢語", "简体中文", "繁體中文"),
    convert=simplified,
    segmenters={"rjieba": _rjieba, "jieba": _jieba},
)
