"""The whole reproduction: inputs, runs, tables and claims."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from msa_core.alignment.space import Space
from msa_core.papers.balikas2017 import inputs
from msa_core.papers.balikas2017.claims import claims
from msa_core.papers.balikas2017.corpus import Corpus
from msa_core.papers.balikas2017.models.inputs import describe_vectors
from msa_core.papers.balikas2017.models.search import search_record
from msa_core.papers.balikas2017.models.settings import BiLstmSettings
from msa_core.papers.balikas2017.systems import FULL, QUICK, Experiment, Plan, described, search_errors
from msa_core.papers.balikas2017.tables import Row, outcomes, table_rows
from msa_core.papers.runs import RunTasks, fingerprint, run_missing
from msa_core.progress import Reporter, part, silent


def reproduce(
    data: Path,
    quick: bool,
    seed: int,
    device: str,
    folder: Path,
    report: Reporter = silent,
    run_tasks: RunTasks = map,
    *,
    vectors: Mapping[str, str] | None = None,
    plan: Plan | None = None,
) -> dict[str, Any]:
    """Run the experiment, and return its ``rows``, ``claims`` and ``method``.

    Runs in ``folder`` are reused.
    """
    plan = plan or (QUICK if quick else FULL)
    report(0.0, "Reading the tweets, vectors and lexicons")
    tweets = inputs.read_tweets(data, plan.rows, seed)
    words, name = inputs.english_vectors(data, vectors or {})
    space, sizes = Space({"en": words}), {plan.network.dimensions, plan.beyond.dimensions}
    corpus = Corpus.of(tweets, space, inputs.lexicon_names(data), sizes, plan.linear.dimensions)
    folder /= fingerprint({"seed": seed}, corpus.arrays() | {"vectors": words.matrix})

    experiment = Experiment(corpus, plan, seed, device)
    linear, networks, beyond = experiment.linear(), experiment.networks(), experiment.beyond()
    search = experiment.search()
    by_seed = zip(*(each.runs for each in networks), strict=True)
    tasks = list(chain(*by_seed, *(each.runs for each in linear), beyond.runs, *search.values()))
    results = run_missing(tasks, folder, part(report, 0.02, 1), run_tasks)

    errors = search_errors(search, results)
    found = outcomes([*linear, *networks, beyond], results, corpus.ratings)
    rows, origin = list(table_rows(found, corpus.ratings)), f"{name} ({describe_vectors(space)})"
    seconds = sum(result.seconds for result in results.values())
    return {
        "rows": rows,
        "claims": claims(found, corpus.ratings),
        "method": _method(corpus, plan, rows, origin, tweets.repeats, errors),
        "vectors": origin,
        "search": search_record(errors),
        "quick": quick,
        "seed": seed,
        "runs": {"done": len(results), "planned": len(tasks), "cpu_seconds": seconds},
    }


def _method(
    corpus: Corpus,
    plan: Plan,
    rows: list[Row],
    vectors: str,
    repeats: int,
    errors: Mapping[BiLstmSettings, float],
) -> str:
    counts = sorted({row["seeds"] for row in rows}) or [0]
    seeds = str(counts[0]) if len(counts) == 1 else f"{counts[0]} to {counts[-1]}"
    dimensions = corpus.tables[plan.network.dimensions].shape[1]
    search = "is not finished"
    if errors:
        best = min(errors, key=errors.__getitem__)
        search = f"gives those MAEᴹ {errors[plan.network]:.3f}"
        search += ", the least" if best == plan.network else f", and {described(best)} {errors[best]:.3f}"
    return (
        f"SemEval-2016, {seeds} seeds a system. Networks train on {len(corpus.train.inputs):,} tweets of "
        f"train and dev ({repeats} that recur in a later split are left out), stop early on "
        f"{len(corpus.devtest.inputs):,} of devtest, and are scored on {len(corpus.test):,} of test. They "
        f"have {described(plan.network)}; a {plan.network.folds}-fold search on the training tweets "
        f"{search}. Linear baselines are fitted on all but test, with C from {plan.linear.folds} folds. "
        f"Vectors: {vectors}, used at {dimensions} dimensions; they cover "
        f"{corpus.coverage:.0%} of the test's words. {corpus.test.features.shape[1]} extra features, with "
        f"the lexicons {', '.join(corpus.lexicons) or 'of none'}. The paper's scores are those of its "
        "authors' notebook, with GloVe tweet vectors. The sd is over seeds; intervals are 95%, over seeds "
        "and tweets; tests are paired on both."
    )
