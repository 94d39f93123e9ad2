"""Speed, memory and accuracy of the shipped models against their peers, in one run (Linux).

python benchmarks/scoring.py --data FOLDER [--earlier CHECKOUT]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import click
import pandas as pd
import psutil
from peers import FASTTEXT, FLOAT32, LANGUAGES, PEERS
from sklearn.metrics import f1_score

from msa_core.labels import SENTIMENTS
from msa_core.models.encoder.download import fetch
from msa_core.preprocessing import Tokenizer
from msa_core.recipes.corpus import labelled_rows, raw_posts, read_source
from msa_core.recipes.scores import MODELS
from msa_core.recipes.starter import human_rows

TESTS = {"en": "en_semeval2017_test", "ja": "ja_wrime", "zh": "zh_smp2020_usual"}
ONLY = {"VADER": ["en"], "SnowNLP": ["zh"]}
TRANSFORMERS = ("compact", "accurate", "XLM-R base")
MSA = [sys.executable, "-m", "msa_core.cli"]
USUAL_POSTS = 10_000


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


def measure(command: list[Any], cores: int = 1, cwd: Path | None = None) -> Finished:
    """Run a command on so many cores, watching its memory and its children's."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | threads, cwd=cwd,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )  # fmt: skip
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
            time.sleep(min(0.2, (time.perf_counter() - started) / 100))
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(errors.read().decode())
        return Finished(seconds, peak / 1e6, output.read())


def time_system(system: str, sets: dict[str, pd.DataFrame], folder: Path) -> dict[str, Any]:
    job = folder / "posts.json"
    job.write_text(
        json.dumps({name: posts[["text", "lang"]].to_dict("list") for name, posts in sets.items()})
    )
    run = measure([sys.executable, Path(__file__).with_name("peers.py"), system, job])
    return json.loads(run.output) | {"megabytes": run.megabytes}


def train_fasttext(data: Path, folder: Path) -> None:
    """Train fastText on the human-labelled rows that the starter also trains on."""
    sys.path.insert(0, str(FASTTEXT))
    import fasttext

    rows = human_rows(labelled_rows(data))
    for lang in LANGUAGES:
        own = rows[(rows["lang"] == lang) & rows["label"].isin(SENTIMENTS)]
        tokens = Tokenizer().tokenize(list(own["text"]), list(own["lang"]))
        lines = (
            f"__label__{label} {' '.join(post)}\n" for label, post in zip(own["label"], tokens, strict=True)
        )
        (folder / "train.txt").write_text("".join(lines), "utf-8")
        model = fasttext.train_supervised(
            str(folder / "train.txt"), wordNgrams=2, dim=20, bucket=500_000, thread=1, verbose=0
        )
        model.save_model(str(folder / f"fasttext-{lang}.bin"))


def against_peers(data: Path, count: int, folder: Path) -> pd.DataFrame:
    """Measure every system on the same ``count`` posts of each headline test."""
    tests = {lang: read_source(data, name).query("split == 'test'") for lang, name in TESTS.items()}
    tests = {lang: posts.sample(min(count, len(posts)), random_state=0) for lang, posts in tests.items()}
    mixed = pd.concat(tests.values()).sample(frac=1, random_state=0)
    train_fasttext(data, folder)
    rows = {}
    for system in PEERS:
        sets = {lang: tests[lang] for lang in ONLY.get(system, LANGUAGES)}
        mixes = system not in (*ONLY, *TRANSFORMERS)
        result = time_system(system, sets | {"mixed": mixed} if mixes else sets, folder)
        rates = result["rates"]
        if system in TRANSFORMERS:  # They treat all languages alike, so a second pass would tell nothing.
            rates["mixed"] = len(mixed) / sum(len(tests[lang]) / rates[lang] for lang in LANGUAGES)
        rows[system] = {f"{name}/s": rate for name, rate in rates.items()}
        rows[system] |= {"MB": result["megabytes"], "start-up s": result["start_up"]}
        for lang, posts in sets.items():
            if any(answers := result["answers"][lang]):
                said = [answer or "none" for answer in answers]
                rows[system][f"F1 {lang}"] = f1_score(
                    posts["label"], said, labels=SENTIMENTS, average="macro"
                )
    return pd.DataFrame(rows).T


def distinct_posts(data: Path) -> pd.DataFrame:
    parts = [pd.DataFrame({"text": raw_posts(data, lang), "lang": lang}) for lang in LANGUAGES]
    return pd.concat(parts).drop_duplicates("text").sample(frac=1, random_state=0)


def evenly(posts: pd.DataFrame) -> pd.DataFrame:
    """Return 100,000 posts of each language, shuffled."""
    return posts.groupby("lang").head(100_000).sample(frac=1, random_state=0)


def on_file(words: list[Any], rows: pd.DataFrame, folder: Path, **options: Any) -> Finished:
    """Time an ``msa`` command from one CSV to another, start-up included."""
    rows[["text"]].to_csv(folder / "in.csv", index=False)
    return measure([*MSA, *words, folder / "in.csv", "-o", folder / "out.csv"], **options)


def rate_of(system: str, posts: pd.DataFrame, folder: Path) -> float:
    return time_system(system, {"all": posts}, folder)["rates"]["all"]


def starter_files(posts: pd.DataFrame, folder: Path, earlier: Path | None) -> pd.Series:
    """Time ``msa classify`` on raw posts, against peers on samples of the same posts."""
    even = evenly(posts)
    english = even[even["lang"] == "en"]

    def classify(rows: pd.DataFrame, workers: int = 1) -> Finished:
        return on_file(["classify", "--workers", workers], rows, folder, cores=workers)

    cold = {lang: min(classify(even[even["lang"] == lang][:1]).seconds for _ in "12") for lang in LANGUAGES}
    one, two = classify(even), classify(even, 2)
    rates = {"300,000 mixed posts, posts/s": len(even) / one.seconds}
    if earlier:
        before = on_file(["classify"], even, folder, cwd=earlier)
        rates["times the earlier checkout"] = before.seconds / one.seconds
    return pd.Series(rates | {
        "times XLM-R base in float32": len(even) / one.seconds / rate_of(FLOAT32, even[:600], folder),
        "100,000 English posts, times VADER":
            len(english) / classify(english).seconds / rate_of("VADER", english[:20_000], folder),
        "two workers, times one": one.seconds / two.seconds,
        "MB at 100,000 rows": classify(posts[:100_000]).megabytes,
        "MB at 1,000,000 rows": classify(posts[:1_000_000]).megabytes,
        **{f"one post from a cold command, {lang}, s": seconds for lang, seconds in cold.items()},
    })  # fmt: skip


def compact_files(posts: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Time ``compact`` and themes at the usual size and at ten times that, against XLM-R base."""
    even, rows = evenly(posts), {}
    peers = {name: rate_of(name, even[:600], folder) for name in (FLOAT32, "XLM-R base")}
    for words in (["classify", "--model", "compact", "--emotions"], ["themes"]):
        for count in (USUAL_POSTS, 10 * USUAL_POSTS):
            run = on_file(words, even[:count], folder)
            ratios = {f"times {name}": count / run.seconds / rate for name, rate in peers.items()}
            rows[words[0], count] = {"seconds": run.seconds, "MB": run.megabytes} | ratios
    return pd.DataFrame(rows).T


def plot(table: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 3.4), layout="constrained")
    panels = figure.subplots(1, 3, sharex=True, sharey=True)
    for panel, lang, name in zip(panels, LANGUAGES, ("English", "Japanese", "Chinese"), strict=True):
        for system, (rate, score) in table[[f"{lang}/s", f"F1 {lang}"]].dropna().iterrows():
            ours = system in MODELS
            panel.scatter(rate, score, 60, "#0072B2" if ours else "#888888", zorder=3)
            lift = 7 if system in ("starter", "accurate") else -14
            panel.annotate(system, (rate, score), (0, lift), textcoords="offset points", ha="center")
        panel.axvline(rate := table[f"{lang}/s"]["XLM-R base"], color="#888888", linestyle=":")
        panel.text(rate * 0.6, 0.32, "XLM-R base", rotation=90, color="#666666")
        panel.set(
            title=name, xscale="log", xlabel="posts a second on one core", xlim=(5, 1e5), ylim=(0.3, 0.95)
        )
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("macro-F1")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--posts", default=1000, show_default=True, help="Test posts for each language.")
@click.option("--plot", "picture", type=Path, default="build/speed.png", show_default=True)
@click.option("--only", type=click.Choice(["peers", "files", "compact"]), help="Run one part.")
@click.option("--earlier", type=click.Path(exists=True, path_type=Path), help="A checkout to compare with.")
def main(data: Path, posts: int, picture: Path, only: str | None, earlier: Path | None) -> None:
    """Measure the shipped models against their peers. Use an otherwise idle machine."""
    fetch("FacebookAI/xlm-roberta-base")
    with tempfile.TemporaryDirectory() as folder:
        if only in (None, "peers"):
            table = against_peers(data, posts, Path(folder))
            print(table.round(3).to_string(na_rep=""), end="\n\n", flush=True)
            plot(table, picture)
        if only in (None, "files"):
            print(starter_files(distinct_posts(data), Path(folder), earlier).round(2).to_string(), end="\n\n")
        if only in (None, "compact"):
            print(compact_files(distinct_posts(data), Path(folder)).round(1).to_string())


if __name__ == "__main__":
    main()
