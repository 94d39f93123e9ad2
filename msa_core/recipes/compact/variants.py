"""Training rows made from other rows, for what the public sets have too little of."""

import random
import re
import string
from pathlib import Path
from typing import Any

import pandas as pd

from msa_core.labels import EMOTIONS
from msa_core.models.targets import SOFT_COLUMNS
from msa_core.recipes.corpus import lexicon_scores

# Clauses of these sources are new posts of the tests' own kind, for the teacher to label.
CLAUSE_SOURCES = {"ja_wrime": 4_000, "ja_wrime_v1_rule_labelled": 2_000, "multi_umsab": 11_000}
_CLAUSE_END = re.compile(r"(?<=[。！？、，…\n])(?![。！？…])|(?<=[.!?,:;،])\s+")
_JOINTS = {
    "en": (" ", " But ", " and ", " , but "),
    "ja": ("", "。", "。でも", "。一方で"),
    "zh": ("，", "，但是", "，不过", "。"),
}
_LONGEST_JOINED = {"en": 90, "ja": 45, "zh": 40}
_READING = 7  # Where a word's reading is among IPADIC's features.
_STRONG = 0.6


def clauses(train: pd.DataFrame) -> pd.DataFrame:
    """Return runs of one or two clauses from longer posts, without labels."""
    parts = []
    for source, count in CLAUSE_SOURCES.items():
        rows = []
        for text, lang in train.loc[train["source"] == source, ["text", "lang"]].itertuples(index=False):
            cuts = [0, *(match.end() for match in _CLAUSE_END.finditer(text)), len(text)]
            runs = (
                text[start:end].strip()
                for step in (1, 2)
                for start, end in zip(cuts, cuts[step:], strict=False)
            )
            rows += [
                (run, lang)
                for run in runs
                if (8 if lang in ("ja", "zh") else 20) <= len(run) < 0.85 * len(text)
            ]
        found = pd.DataFrame(rows, columns=["text", "lang"]).drop_duplicates("text")
        parts.append(found.sample(min(count, len(found)), random_state=0))
    return pd.concat(parts, ignore_index=True).assign(source="clauses")


def traditional(rows: pd.DataFrame) -> pd.DataFrame:
    """Return Chinese rows in Traditional script, with their answers."""
    import opencc

    texts = rows["text"].map(opencc.OpenCC("s2tw").convert)
    return rows.assign(text=texts, original=rows["text"])[texts.str.len() == rows["text"].str.len()]


def katakana(rows: pd.DataFrame, data: Path) -> pd.DataFrame:
    """Return Japanese rows with their words of opinion spelt in katakana, and such words alone."""
    import fugashi
    import ipadic

    tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)
    strong = {word: score for word, score in lexicon_scores(data, "ja").items() if abs(score) > _STRONG}
    used: dict[str, float] = {}

    def spelt(word: Any) -> str:
        if word.surface not in strong or len(word.feature) <= _READING or len(word.feature[_READING]) < 2:
            return str(word.white_space + word.surface)
        used[word.feature[_READING]] = strong[word.surface]
        return str(word.white_space + word.feature[_READING])

    texts = rows["text"].map(lambda text: "".join(map(spelt, tagger(text))))
    respelt = rows.assign(text=texts, original=rows["text"], spans=None)[texts != rows["text"]]
    labels = ["positive" if score > 0 else "negative" for score in used.values()]
    alone = pd.DataFrame(
        {"text": list(used), "lang": "ja", "label": labels, "source": "katakana", "weight": 0.5}
    )
    return pd.concat([respelt, alone], ignore_index=True)


def renamed_targets(rows: pd.DataFrame, rng: random.Random) -> pd.DataFrame:
    """Return the rows with each target swapped for another of its source, so that a name predicts nothing."""
    names: dict[tuple[str, str], list[str]] = {}
    for row in rows.itertuples():
        names.setdefault((row.source, row.lang), []).extend(
            row.text[start:end] for start, end, *_ in row.spans
        )
    made = []
    for row in rows.itertuples():
        text, spans, done = "", [], 0
        for start, end, *answer in sorted(row.spans):
            if start >= done:
                text += row.text[done:start]
                name = rng.choice(names[row.source, row.lang])
                spans.append((len(text), len(text) + len(name), *answer))
                text, done = text + name, end
        made.append((text + row.text[done:], row.lang, spans))
    return pd.DataFrame(made, columns=["text", "lang", "spans"]).assign(source="renamed")


def joined_targets(rows: pd.DataFrame, rng: random.Random) -> pd.DataFrame:
    """Return pairs of short rows as one post each, so that a target takes its own clause's sentiment."""
    made = []
    for lang, joints in _JOINTS.items():
        short = list(
            rows[(rows["lang"] == lang) & (rows["text"].str.len() <= _LONGEST_JOINED[lang])].itertuples()
        )
        for first in short:
            second = rng.choice(short)
            opening = first.text.rstrip("。") + rng.choice(joints)
            shifted = [
                (start + len(opening), end + len(opening), *answer) for start, end, *answer in second.spans
            ]
            made.append((opening + second.text, lang, first.spans + shifted))
    return pd.DataFrame(made, columns=["text", "lang", "spans"]).assign(source="joined")


def junk(count: int, rng: random.Random) -> pd.DataFrame:
    """Return meaningless strings, often repeated, as neutral rows without any emotion."""
    alphabets = (string.ascii_lowercase, string.ascii_letters + string.digits, string.digits + "abcdefxyz")
    texts = []
    for _ in range(count):
        words = [
            "".join(rng.choices(rng.choice(alphabets), k=rng.randint(2, 9))) for _ in range(rng.randint(1, 4))
        ]
        texts.append(
            rng.choice([" ", ".", "-", "_", "/", ", ", ""]).join(words * rng.choice([1, 1, 3, 8, 25]))
        )
    answers = dict(zip(SOFT_COLUMNS, (0.1, 0.8, 0.1), strict=True)) | dict.fromkeys(EMOTIONS, 0.0)
    return pd.DataFrame({"text": texts, "lang": "en", "rating": 0, "source": "junk"} | answers)
