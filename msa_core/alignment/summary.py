"""A comparison of maps as tables and as plain sentences."""

from collections.abc import Sequence

import pandas as pd

from msa_core.alignment.aligner import Aligner, Result
from msa_core.alignment.maps import METHODS
from msa_core.alignment.measures import CANDIDATES
from msa_core.alignment.pivots import PAPER_SIZES
from msa_core.languages import language_name

# Lu et al.'s mean angles: before mapping, and at each of PAPER_SIZES.
_PAPER_BEFORE = {"ja": 85.2, "zh": 89.3}
_PAPER_AFTER = {
    ("tm", "ja"): (52.7, 50.0, 48.9, 48.3, 47.9),
    ("tm", "zh"): (52.7, 50.1, 49.0, 48.4, 48.0),
    ("ot", "ja"): (64.8, 63.9, 63.6, 63.4, 63.3),
    ("ot", "zh"): (61.5, 60.5, 60.0, 59.8, 59.6),
}
_CLEAR_ANGLE = 1.0
MEASURES = {
    "Angle": "The mean angle between a held-out word and its translation. 90° is unrelated, 0° is identical.",
    "Precision": "How often a right translation is the first, or among the first 5 or 10, of the "
    f"{CANDIDATES:,} most frequent target words.",
    "Neighbours kept": "The share of a word's ten nearest words in its own language that are still its "
    "nearest after normalising and mapping. A pure rotation keeps them all.",
}


def result_table(results: Sequence[Result]) -> pd.DataFrame:
    """Return a row for each result: its language, method and metrics."""
    return pd.DataFrame([{"lang": each.lang, "method": each.method, **each.metrics()} for each in results])


def pair_table(result: Result) -> pd.DataFrame:
    """Tabulate the held-out pairs, the most improved first, or the closest first if there is no "before"."""
    table = pd.DataFrame(result.words, columns=["target", "source"]).assign(
        before=result.before,
        after=result.after,
        gain=result.before - result.after,
        rank=result.ranks,
        guess=result.guesses,
    )
    return table.sort_values(["gain", "after"], ascending=[False, True], ignore_index=True)


def curve_table(aligner: Aligner, methods: Sequence[str], pairs: int, retrieval: str) -> pd.DataFrame:
    """Tabulate the metrics at each of the paper's K that the dictionary allows. Trained maps get one K."""
    results = []
    for method in methods:
        sizes = PAPER_SIZES if METHODS[method].closed_form else (pairs,)
        results += [aligner.measure(method, k, retrieval) for k in sorted({*map(aligner.usable, sizes)})]
    table = result_table(results)
    published = [_paper_angle(each) if aligner.target.lang == "en" else None for each in results]
    return table.assign(paper=pd.Series(published, dtype=float))


def _paper_angle(result: Result) -> float | None:
    angles = _PAPER_AFTER.get((result.method, result.lang), ())
    return dict(zip(PAPER_SIZES, angles, strict=False)).get(result.train_pairs)


def beside_paper(curves: pd.DataFrame) -> pd.DataFrame:
    """Tabulate our mean angles above Lu et al.'s, for the maps and languages that they tried."""
    rows = []
    for (lang, method), own in curves.dropna(subset="paper").groupby(["lang", "method"], sort=False):
        sides = (
            ("Ours", own["angle_before"].iloc[0], "angle_after"),
            ("Paper", _PAPER_BEFORE[str(lang)], "paper"),
        )
        for side, before, column in sides:
            by_size = {f"K={k}": angle for k, angle in zip(own["train_pairs"], own[column], strict=True)}
            names = {"Language": language_name(str(lang)), "Map": METHODS[str(method)].title, "From": side}
            rows.append({**names, "Before": before, **by_size})
    return pd.DataFrame(rows)


def plain_reading(results: Sequence[Result]) -> str:
    """Describe one language's results in a few sentences."""
    rows = [(METHODS[result.method].title, result.metrics()) for result in results]
    closest, near = min(rows, key=lambda row: row[1]["angle_after"])
    best, right = max(rows, key=lambda row: (row[1]["precision_at_1"], -row[1]["angle_after"]))
    start = "" if near["angle_before"] is None else f"from {near['angle_before']:.0f}° "
    text = f"{closest} brings translations {start}to {near['angle_after']:.0f}° apart"
    text += ", the closest here. " if len(rows) > 1 else ". "
    found = f"ranks the right word first for {right['precision_at_1']:.1%} of the held-out words"
    if best == closest:
        text += f"It {'also ' if len(rows) > 1 else ''}{found}."
    else:
        yet = "Yet " if right["angle_after"] - near["angle_after"] > _CLEAR_ANGLE else ""
        text += f"{yet}{best}, at {right['angle_after']:.0f}°, {found}, against {near['precision_at_1']:.1%}."
    harshest, kept = min(rows, key=lambda row: row[1]["neighbours_kept"])
    if kept["neighbours_kept"] < 0.9:
        text += f" {harshest} keeps only {kept['neighbours_kept']:.0%} of each word's own neighbours."
    return text
