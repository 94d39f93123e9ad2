"""Significance tests between groups of posts."""

from itertools import combinations

import pandas as pd

from msa_core.analysis.estimates import ALPHA, holm, net_difference, totals

ALL = "all"


def group_differences(by_topic: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """Test every pair of languages, overall and within a topic, and every pair of topics, as one family.

    ``by_topic`` has a row for each topic of each post. A row of the result has ``kind`` (``lang`` or
    ``topic``), ``within`` (a topic, or a gap), ``first`` and ``second``; ``p`` is Holm-adjusted.
    Posts that two topics share only make that pair's test more cautious.
    """
    families = [("lang", None, totals(posts, ["lang"])), ("topic", None, totals(by_topic, ["topic"]))]
    cells = totals(by_topic, ["topic", "lang"])
    families += [("lang", topic, sums.droplevel(0)) for topic, sums in cells.groupby(level=0, observed=True)]
    pairs, sides = [], []
    for kind, within, sums in families:
        scored = sums[sums["scored"] > 0]
        for (first, one), (second, other) in combinations(
            zip(scored.index, scored.to_numpy(), strict=True), 2
        ):
            pairs.append((kind, within, first, second))
            sides.append((one, other))
    firsts, seconds = (pd.DataFrame([each[i] for each in sides], columns=cells.columns) for i in (0, 1))
    names = pd.DataFrame(pairs, columns=["kind", "within", "first", "second"])
    tested = _judged(names.join(net_difference(firsts, seconds))).dropna(subset="p")
    return tested.sort_values("z", ascending=False, ignore_index=True)


def period_differences(
    posts: tuple[pd.DataFrame, pd.DataFrame], by_topic: tuple[pd.DataFrame, pd.DataFrame]
) -> pd.DataFrame:
    """Test two periods overall, in each language and in each topic. ``kind`` and ``group`` name a row."""
    parts = []
    for kind, frames in ((ALL, posts), ("lang", posts), ("topic", by_topic)):
        by = [] if kind == ALL else [kind]
        first, second = totals(frames[0], by).align(totals(frames[1], by), fill_value=0.0)
        counts = {"posts_before": first["posts"].astype(int), "posts_after": second["posts"].astype(int)}
        part = net_difference(first, second).assign(kind=kind, group=first.index.astype(str), **counts)
        part = part[first["scored"] + second["scored"] > 0]
        if kind == ALL or len(part) > 1:
            parts.append(part)
    return _judged(pd.concat(parts, ignore_index=True))


def _judged(tests: pd.DataFrame) -> pd.DataFrame:
    adjusted = holm(tests["p"].to_numpy(float))
    return tests.assign(p=adjusted, differs=adjusted < ALPHA)
