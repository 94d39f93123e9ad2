"""Shares, net sentiment and mean intensity with 95% intervals, and tests between groups.

Everything is worked out from *totals*: sums that can be added and subtracted, so the totals of
"all other posts" or "these four days" cost nothing. Under weights, the sample size is Kish's
effective one, ``(Σw)² / Σw²``.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from msa_core.labels import SENTIMENTS
from msa_core.storage import Array

ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))
MIN_TESTED = 10  # Effective posts on each side, below which no test is made.


def totals(posts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Return a row of sums for each group, or one for all, from ``score``, ``weight`` and ``intensity``."""
    score, intensity = posts["score"].to_numpy(float), posts["intensity"].to_numpy(float)
    scored = ~np.isnan(score)
    weight = np.where(scored, posts["weight"].to_numpy(float), 0.0)
    rated = np.where(np.isnan(intensity), 0.0, weight)
    intensity = np.nan_to_num(intensity)
    terms = pd.DataFrame(
        {
            "posts": np.ones(len(posts)),
            "scored": scored.astype(float),
            "w": weight,
            "ww": weight**2,
            **{f"w_{name}": weight * (score == value) for value, name in enumerate(SENTIMENTS, -1)},
            "r": rated,
            "rr": rated**2,
            "ri": rated * intensity,
            "rii": rated * intensity**2,
        },
        index=posts.index,
    )
    if not by:
        return terms.sum().to_frame().T
    return terms.groupby([posts[column] for column in by], observed=True).sum()


def estimates(sums: pd.DataFrame) -> pd.DataFrame:
    """Return the counts and each estimate with its ``_low`` and ``_high``; NaN where no post was scored."""
    size = effective_size(sums)
    found: dict[str, Array] = {
        "posts": sums["posts"].to_numpy(int),
        "scored": sums["scored"].to_numpy(int),
        "effective": np.nan_to_num(size),
    }
    for name in SENTIMENTS:
        found[name] = _ratio(sums[f"w_{name}"], sums["w"])
        found[f"{name}_low"], found[f"{name}_high"] = wilson(found[name], size)
    found["net"] = found["positive"] - found["negative"]
    found["net_low"], found["net_high"] = _net_interval(found["negative"], found["positive"], size)
    found["intensity"], found["intensity_low"], found["intensity_high"] = _mean_intensity(sums)
    return pd.DataFrame(found, index=sums.index)


def summarise(posts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Return the :func:`estimates` of each group of posts, or one row for all."""
    return estimates(totals(posts, by))


def effective_size(sums: pd.DataFrame) -> Array:
    """Return Kish's effective sample size."""
    return _ratio(sums["w"] ** 2, sums["ww"])


def wilson(share: Array, size: Array) -> tuple[Array, Array]:
    """Return wilson's score interval for a share."""
    centre = share + Z**2 / (2 * size)
    half = Z * np.sqrt(np.maximum(share * (1 - share), 0) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return np.clip((centre - half) / scale, 0, share), np.clip((centre + half) / scale, share, 1)


def net_difference(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Return the net sentiment of ``second`` minus ``first``, row by row, with its interval and test.

    The test pools the variance and corrects for continuity, which keeps it honest far out in the
    tail, where a correction for many tests reads it. ``p`` is a gap where a side is too small.
    """
    sizes = effective_size(first), effective_size(second)
    nets = [_ratio(side["w_positive"] - side["w_negative"], side["w"]) for side in (first, second)]
    polar = [_ratio(side["w_positive"] + side["w_negative"], side["w"]) for side in (first, second)]
    change, both, spread = nets[1] - nets[0], sizes[0] + sizes[1], 1 / sizes[0] + 1 / sizes[1]
    pooled_net = (nets[0] * sizes[0] + nets[1] * sizes[1]) / both
    pooled = (polar[0] * sizes[0] + polar[1] * sizes[1]) / both - pooled_net**2
    z = np.maximum(np.abs(change) - spread / 2, 0) / np.sqrt(np.maximum(pooled, 1e-12) * spread)
    z = np.where(np.minimum(*sizes) >= MIN_TESTED - 1e-9, z, np.nan)
    variances = [
        _padded_net((p - n) / 2, (p + n) / 2, size)[1] for p, n, size in zip(polar, nets, sizes, strict=True)
    ]
    half = Z * np.sqrt(variances[0] + variances[1])
    columns = {"before": nets[0], "after": nets[1], "change": change, "z": z, "p": 2 * special.ndtr(-z)}
    return pd.DataFrame({**columns, "low": change - half, "high": change + half}, index=first.index)


def holm(p_values: Array) -> Array:
    """Adjust p-values for multiple tests by Holm's method. NaN stays NaN."""
    adjusted = np.full(len(p_values), np.nan)
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def _net_interval(negative: Array, positive: Array, size: Array) -> tuple[Array, Array]:
    centre, variance = _padded_net(negative, positive, size)
    half = Z * np.sqrt(variance)
    return np.clip(centre - half, -1, positive - negative), np.clip(centre + half, positive - negative, 1)


def _padded_net(negative: Array, positive: Array, size: Array) -> tuple[Array, Array]:
    """Return net sentiment and its variance with one post added to each side (Bonett and Price)."""
    low, high = (negative * size + 1) / (size + 2), (positive * size + 1) / (size + 2)
    return high - low, (high + low - (high - low) ** 2) / (size + 2)


def _mean_intensity(sums: pd.DataFrame) -> tuple[Array, Array, Array]:
    mean, size = _ratio(sums["ri"], sums["r"]), _ratio(sums["r"] ** 2, sums["rr"])
    freedom = np.where(size >= 2, size - 1, np.nan)
    variance = np.maximum(_ratio(sums["rii"], sums["r"]) - mean**2, 0)
    half = special.stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(variance / freedom)
    half = np.where(size < 2, 4.0, half)
    return mean, np.maximum(mean - half, -2), np.minimum(mean + half, 2)


def _ratio(above: pd.Series, below: pd.Series) -> Array:
    divisor = below.to_numpy(float)
    return above.to_numpy(float) / np.where(divisor > 1e-9, divisor, np.nan)
