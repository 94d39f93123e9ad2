"""Analyses with known answers, made without a trained model."""

import numpy as np
import pandas as pd

from msa_core.analysis.scored import Analysis, analyse
from msa_core.data import PostTable
from msa_core.models.base import Model, Scores


class WordModel(Model):
    """Negative on "bad", positive on "good", and more confident the more often the word occurs."""

    kind = "words"
    BAD, GOOD = ("bad", "最悪", "糟糕"), ("good", "最高", "完美")

    def __init__(self):
        super().__init__(["en", "ja", "zh"])
        self.scored = 0

    def scores(self, texts, langs):
        self.scored += len(texts)
        bad, good = (
            np.array([sum(map(t.lower().count, side)) for t in texts]) for side in (self.BAD, self.GOOD)
        )
        logits = np.column_stack([2.0 * bad, np.ones(len(texts)), 2.0 * good])
        return Scores(logits, logits[:, [0, 0, 1, 2, 2]])

    def state(self):
        return {}, {}

    fit = from_state = None


def table_of(texts, **columns):
    posts = pd.DataFrame({"text": texts, "lang": "en", **columns})
    if "time" in posts:
        posts["time"] = pd.to_datetime(posts["time"], format="ISO8601")
    return PostTable(posts, posts.astype("str"), {name: name for name in posts}, "made.csv")


def analysis_of(texts, **columns) -> Analysis:
    return analyse("made.csv", table_of(texts, **columns), WordModel())


def scores(values, weight=1.0, intensity=np.nan, **columns):
    """The least that the estimates need."""
    return pd.DataFrame(
        {"score": np.asarray(values, float), "weight": weight, "intensity": intensity, **columns}
    )


def drawn(rng, size, shares):
    return rng.choice([-1.0, 0.0, 1.0], size, p=shares)


def outage():
    """Six even days for two brands, but for Acme's fourth, when its bags were lost."""
    posts = []
    for number in range(480):
        day, topic = number // 80, ["Acme", "Zenith"][number % 2]
        mood = (
            "lost my bag, bad"
            if (day, topic) == (3, "Acme")
            else ["good", "bad", "good", "so"][number // 2 % 4]
        )
        posts.append((f"{mood}. {number}", topic, f"2026-03-0{day + 2}T{number % 24:02}:00"))
    return pd.DataFrame(posts, columns=["text", "topic", "time"])
