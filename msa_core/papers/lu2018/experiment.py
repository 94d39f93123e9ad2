"""The whole reproduction: inputs, runs, tables and claims."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from msa_core.alignment.aligner import Aligner
from msa_core.data import ReadOptions
from msa_core.languages import language_name
from msa_core.models.cnn.settings import PRESETS
from msa_core.models.loading import wants_gpu
from msa_core.papers.lu2018 import inputs
from msa_core.papers.lu2018.baselines.translation import make_translator
from msa_core.papers.lu2018.baselines.translation.base import ENGLISH, Translator
from msa_core.papers.lu2018.baselines.translation.hub import HubTranslator
from msa_core.papers.lu2018.claims import claims
from msa_core.papers.lu2018.corpus import Corpus
from msa_core.papers.lu2018.paper import FULL, GRID, MAIN, QUICK, Plan
from msa_core.papers.lu2018.systems import Experiment
from msa_core.papers.lu2018.tables import Row, accuracy_rows, angle_rows, outcomes
from msa_core.papers.lu2018.tasks import folds_together
from msa_core.papers.runs import RunTasks, Task, fingerprint, run_missing
from msa_core.progress import Reporter, part, silent
from msa_core.storage import Array, pack_strings, unpack_strings

_TRANSLATED_AT_ONCE = 256


def reproduce(
    data: Path,
    quick: bool,
    seed: int,
    device: str,
    folder: Path,
    report: Reporter = silent,
    run_tasks: RunTasks = map,
    *,
    corpus: Path | None = None,
    reading: ReadOptions | None = None,
    vectors: Mapping[str, str] | None = None,
    translation: str = "auto",
    grid_folds: int | None = None,
    plan: Plan | None = None,
) -> dict[str, Any]:
    """Run the experiment, and return its ``rows``, ``claims`` and ``method``.

    Runs in ``folder`` are reused.
    """
    plan = plan or (QUICK if quick else FULL)
    plan = replace(plan, grid_folds=grid_folds or plan.grid_folds)
    report(0.0, "Reading the posts, vectors and dictionaries")
    path = inputs.corpus_path(data, corpus)
    posts = inputs.read_corpus(path, reading, plan, seed)
    others = sorted(set(posts["lang"]) - {ENGLISH})
    words = {lang: inputs.vectors_for(lang, vectors or {}) for lang in (ENGLISH, *others)}
    dictionaries = {lang: inputs.dictionary_for(lang, data) for lang in others}
    pairs = {lang: entries for lang, (entries, _) in dictionaries.items()}
    aligners = {lang: Aligner(words[ENGLISH], words[lang], pairs[lang], seed) for lang in others}
    translator = make_translator(translation, posts, words[ENGLISH].index, device, pairs)
    english = _english(translator, posts, folder, part(report, 0.01, 0.03))
    report(0.03, "Fitting the maps")
    numbers = Corpus.of(posts, english, translator.name, aligners, plan.pairs, seed)

    experiment = Experiment(numbers, plan, seed, device)
    settings = {"folds": plan.folds, "seed": seed, "cnn": asdict(PRESETS["paper"]) | {"epochs": plan.epochs}}
    given = numbers.original.arrays() | {"classes": numbers.classes}
    given |= {f"pivots/{lang}": aligner.pivots.train for lang, aligner in aligners.items()}
    tasks = experiment.tasks()
    if run_tasks is map and wants_gpu(device):  # On a CPU the folds are quicker apart.
        run_tasks = folds_together
    results = run_missing(tasks, folder / fingerprint(settings, given), part(report, 0.05, 1), run_tasks)

    found = outcomes(experiment.systems, results, numbers.classes)
    shifts = list(angle_rows(numbers))
    rows = [*accuracy_rows(found, numbers, f"ot/{plan.pairs[0]}"), *shifts]
    pivots = " and ".join(dict.fromkeys(name for _, name in dictionaries.values()))
    notes = [note for aligner in aligners.values() for note in aligner.notes("ot", plan.pairs[-1])]
    return {
        "rows": rows,
        "claims": claims(found, shifts, plan.pairs, translator.name),
        "method": " ".join([_method(path.name, numbers, plan, rows, pivots), *notes]),
        "quick": quick,
        "seed": seed,
        "runs": {
            "done": len(results),
            "planned": len(tasks),
            "cpu_seconds": sum(r.seconds for r in results.values()),
        },
    }


def _english(translator: Translator, posts: pd.DataFrame, folder: Path, report: Reporter) -> list[str]:
    """Translate the posts into English. A translation model is slow, so each batch is stored."""
    texts, langs = list(posts["text"]), list(posts["lang"])
    if not isinstance(translator, HubTranslator):
        return translator.to_english(texts, langs, report)

    def translated(rows: slice) -> dict[str, Array]:
        return {"english": pack_strings(translator.to_english(texts[rows], langs[rows]))}

    tasks = [
        Task(f"translating from post {start + 1}", translated, (slice(start, start + _TRANSLATED_AT_ONCE),))
        for start in range(0, len(texts), _TRANSLATED_AT_ONCE)
    ]
    done = run_missing(
        tasks, folder / fingerprint({"model": translator.model, "posts": [texts, langs]}), report
    )
    return [text for result in done.values() for text in unpack_strings(result.arrays["english"])]


def _method(name: str, corpus: Corpus, plan: Plan, rows: list[Row], pivots: str) -> str:
    def folds(table: str) -> str:
        counts = sorted({row["folds"] for row in rows if row["table"] == table}) or [0]
        return str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"

    covered = ", ".join(f"{share:.0%} in {language_name(lang)}" for lang, share in corpus.coverage.items())
    return (
        f"{len(corpus.classes):,} posts of {name}, in {plan.folds} folds stratified by language and class, "
        f"the same for every system. Folds run: {folds(MAIN)} for the main systems, {folds(GRID)} for K "
        f"above {plan.pairs[0]}. The paper's preprocessing and CNN, with frozen vectors and at most "
        f"{plan.epochs} epochs. Words with a vector: {covered}. Pivot pairs from {pivots}; English "
        f"versions: {corpus.english.source}. Intervals are 95%, over posts; tests are paired on posts."
    )
