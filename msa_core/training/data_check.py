"""Checks of labelled posts before training: class balance, duplicates and leaks."""

from dataclasses import dataclass

import pandas as pd

from msa_core.labels import SENTIMENTS
from msa_core.training.rows import prepared, question_columns

_EXAMPLES = 200
_SCARCE_SHARE = 0.05


@dataclass(frozen=True)
class DataCheck:
    """The result of :func:`check_posts`.

    ``balance`` counts usable posts by language (rows) and label (columns). ``splits`` counts usable posts
    too, and test posts with no text, which are scored as wrong.

    ``repeats`` are copies after a text's first. ``conflicts`` are texts labelled in two ways, and
    ``leaks`` training posts whose text is also in dev or test. ``suspects`` shows some of each.
    """

    posts: int
    usable: int
    rated: int
    splits: dict[str, int]
    balance: pd.DataFrame
    repeats: int
    conflicts: int
    leaks: int
    suspects: pd.DataFrame

    @property
    def scarce(self) -> list[str]:
        """Return the sentiments that under a twentieth of the labelled posts have."""
        totals = self.balance.sum()
        return [name for name in SENTIMENTS if totals[name] < _SCARCE_SHARE * totals.sum()]


def check_posts(posts: pd.DataFrame) -> DataCheck:
    """Count balance, repeats and leaks. Texts are compared without regard to case, width or spacing."""
    total, posts = len(posts), prepared(posts)
    answered = posts["label"].notna() | posts["rating"].notna()
    splits = posts["split"][posts["usable"] | (answered & (posts["split"] == "test"))].value_counts()
    posts = posts[posts["usable"]]
    balance = (
        posts.groupby(["lang", "label"])
        .size()
        .unstack(fill_value=0)
        .reindex(columns=SENTIMENTS, fill_value=0)
    )
    held_out = posts.loc[posts["split"].isin(["dev", "test"]), "key"]
    question = question_columns(posts)
    found = {
        "Also in dev or test": posts["split"].isin(["train", ""]) & posts["key"].isin(held_out),
        "Labelled in two ways": posts.groupby(question, dropna=False)["label"].transform("nunique") > 1,
        "Repeat": posts.duplicated(question),
    }
    leaks, conflicts, repeats = found.values()
    suspects = pd.concat(
        [posts[rows].sort_values("key").head(_EXAMPLES).assign(problem=name) for name, rows in found.items()]
    )
    return DataCheck(
        posts=total,
        usable=len(posts),
        rated=int(posts["rating"].notna().sum()),
        splits={str(name): int(count) for name, count in splits.items() if name},
        balance=balance.loc[balance.sum(axis=1).sort_values(ascending=False).index],
        repeats=int(repeats.sum()),
        conflicts=len(posts.loc[conflicts, question].drop_duplicates()),
        leaks=int(leaks.sum()),
        suspects=suspects.loc[~suspects.index.duplicated(), ["problem", "text", "label", "split"]],
    )
