"""Themes against people's own grouping: ``python benchmarks/themes.py DATA``.

``--split train`` scores samples of training rows, and is the only mode to choose settings by. There,
``--set reducing.TERM_WEIGHT=1.5`` tries another value of a constant in ``msa_core.themes``.
"""

import argparse
import ast
import hashlib
import importlib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.preprocessing import normalize

from msa_core import themes
from msa_core.preprocessing import Tokenizer

TESTS = ("en_airline", "en_banking77", "multi_sib200", "zh_cars")
# Training rows of these are further sets to tune on, grouped by their topic column.
BY_TOPIC = ("zh_shopping", "en_semeval2016_5pt", "ja_knb_blog")
TRAIN_POSTS = 1500


def sets(data: Path, split: str) -> Iterator[tuple[str, pd.DataFrame]]:
    files = [(name, "themes", "theme") for name in TESTS]
    for name, folder, column in files + [
        (name, "labelled", "topic") for name in BY_TOPIC if split == "train"
    ]:
        rows = pd.read_csv(data / folder / f"{name}.csv").query("split == @split")
        rows = rows.sample(min(len(rows), TRAIN_POSTS), random_state=0) if split == "train" else rows
        if len(rows):
            yield name, rows[["text", "lang"]].assign(theme=rows[column]).reset_index(drop=True)


def embedded(encoder: themes.Encoder, texts: list[str], cache: Path | None) -> np.ndarray:
    if cache is None:
        return encoder.embed(texts)
    path = cache / f"{hashlib.sha256(repr((encoder.identity, texts)).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, encoder.embed(texts).astype(np.float16))
    return np.load(path)


def tf_idf(posts: pd.DataFrame, count: int) -> np.ndarray:
    tokens = Tokenizer().tokenize(posts["text"].tolist(), posts["lang"].tolist())
    matrix = TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True).fit_transform(tokens)
    points = normalize(TruncatedSVD(100, random_state=0).fit_transform(matrix))
    return KMeans(count, n_init=3, random_state=0).fit_predict(points)


def scores(name: str, posts: pd.DataFrame, vectors: np.ndarray, encoder: str) -> dict[str, str]:
    """Score one set. Posts in no theme count as one more theme."""
    truth, count = posts["theme"], posts["theme"].nunique()
    given, free = (themes.find_themes(posts, vectors, count=each, encoder=encoder) for each in (count, None))
    given_ids, free_ids = (themes.assign(each, posts, vectors) for each in (given, free))
    by_language = max(nmi(posts["lang"], ids) for ids in (given_ids, free_ids))
    plain = KMeans(count, n_init=3, random_state=0).fit_predict(vectors.astype(np.float32))
    return {
        "posts; people's themes": f"{len(posts):,}; {count}",
        "TF-IDF and k-means": f"{nmi(truth, tf_idf(posts, count)):.3f}",
        "the encoder's vectors and k-means": f"{nmi(truth, plain):.3f}",
        "**themes, number given**": f"{nmi(truth, given_ids):.3f}",
        "**themes, number found**": f"{nmi(truth, free_ids):.3f}",
        "number found; in no theme": f"{len(free.themes)}; {(free_ids == themes.NO_THEME).mean():.0%}",
        "NMI of theme and language": f"{by_language:.3f}" if posts["lang"].nunique() > 1 else "",
    }


def timings(data: Path, encoder: str) -> None:
    """Time the first themes of a large file from cold, and then what follows once vectors are kept."""
    posts = pd.read_csv(data / "labelled" / "en_airline.csv")
    sample, source = posts.iloc[themes.sample_rows(posts)], themes.load_encoder(encoder)
    print("| step | posts | CPU seconds | seconds |\n|---|---|---|---|")
    with timed("embedding the sample", len(sample)):
        vectors = source.embed(sample["text"].tolist())
    with timed("finding and naming its themes", len(sample)):
        found = themes.find_themes(sample, vectors, encoder=encoder)
    with timed("assigning posts whose vectors are kept", len(sample)):
        themes.assign(found, sample, vectors)
    with timed("peer: TF-IDF and k-means", len(sample)):
        tf_idf(sample, len(found.themes))
    print(f"\nOf {len(posts):,} airline posts:", "; ".join(theme.name for theme in found.themes), end="\n\n")


@contextmanager
def timed(step: str, posts: int) -> Iterator[None]:
    cpu, wall = time.process_time(), time.perf_counter()
    yield
    print(f"| {step} | {posts:,} | {time.process_time() - cpu:.1f} | {time.perf_counter() - wall:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--encoder", default=themes.DEFAULT_ENCODER)
    parser.add_argument("--cache", type=Path, help="A folder that keeps the vectors between runs.")
    parser.add_argument("--set", action="append", default=[], metavar="MODULE.NAME=VALUE")
    parser.add_argument("--no-timing", action="store_true")
    options = parser.parse_args()
    if options.set and options.split == "test":
        parser.error("Settings are tried on --split train only.")
    for setting in options.set:
        module, name, value = re.split("[.=]", setting, maxsplit=2)
        owner = importlib.import_module(f"msa_core.themes.{module}")
        setattr(owner, name, type(getattr(owner, name))(ast.literal_eval(value)))
    if options.split == "test" and not options.no_timing:
        timings(options.data, options.encoder)
    encoder, table = themes.load_encoder(options.encoder), {}
    for name, posts in sets(options.data, options.split):
        vectors = embedded(encoder, posts["text"].tolist(), options.cache)
        table[name] = scores(name, posts, vectors, options.encoder)
    print(f"| {encoder.identity}, {options.split} | {' | '.join(table)} |\n|{'---|' * (len(table) + 1)}")
    for row, cells in pd.DataFrame(table).iterrows():
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
