"""The systems that ``scoring.py`` measures. Run as a program, it times one of them in its own process."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Answer = Callable[[list[str], list[str]], Sequence[str | None]]

LANGUAGES = ("en", "ja", "zh")
# fastText's trainer has the same import name as MSA's language identifier, so ``make bench`` keeps it apart.
FASTTEXT = Path(__file__).parents[1] / "build" / "fasttext"
ENOUGH_SECONDS = 2.0  # A quicker pass is repeated.


def shipped(name: str) -> Answer:
    """Return a shipped model that scores bare text, so that language detection is part of the time."""
    import msa_core

    model = msa_core.load(name, "cpu")
    return lambda texts, langs: list(model.predict_columns(texts)["sentiment"])


def xlm_r(dtype: str = "float32") -> Answer:
    """Return XLM-T's architecture as transformers runs it. Its head is untrained, so it gives no answers."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    repo = "FacebookAI/xlm-roberta-base"
    tokenizer = AutoTokenizer.from_pretrained(repo)
    network = AutoModelForSequenceClassification.from_pretrained(
        repo, num_labels=3, use_safetensors=True, dtype=dtype
    ).eval()

    def answer(texts: list[str], langs: list[str]) -> list[None]:
        rows = sorted(tokenizer(texts, truncation=True, max_length=128)["input_ids"], key=len)
        with torch.inference_mode():
            for start in range(0, len(rows), 16):
                network(**tokenizer.pad({"input_ids": rows[start : start + 16]}, return_tensors="pt"))
        return [None] * len(texts)

    return answer


def accurates_precision() -> str:
    from msa_core.models.devices import has_bfloat16, pick_device

    return "bfloat16" if has_bfloat16(pick_device("cpu")) else "float32"


def vader() -> Answer:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    score = SentimentIntensityAnalyzer().polarity_scores
    return lambda texts, langs: [_cut(score(text)["compound"], -0.05, 0.05) for text in texts]


def snownlp() -> Answer:
    from snownlp import SnowNLP

    return lambda texts, langs: [_cut(SnowNLP(text).sentiments, 1 / 3, 2 / 3) for text in texts]


def fasttext_supervised(folder: Path) -> Answer:
    """Return one fastText model per language over MSA's tokens. It is told each post's language."""
    sys.path.insert(0, str(FASTTEXT))
    import fasttext

    from msa_core.preprocessing import Tokenizer

    models = {lang: fasttext.load_model(str(folder / f"fasttext-{lang}.bin")) for lang in LANGUAGES}

    def answer(texts: list[str], langs: list[str]) -> list[str]:
        lines = map(" ".join, Tokenizer().tokenize(texts, langs))
        labels = (models[lang].predict([line])[0][0][0] for line, lang in zip(lines, langs, strict=True))
        return [label.removeprefix("__label__") for label in labels]

    return answer


def _cut(score: float, low: float, high: float) -> str:
    return "negative" if score <= low else "positive" if score >= high else "neutral"


PEERS: dict[str, Callable[[Path], Answer]] = {
    "starter": lambda folder: shipped("starter"),
    "compact": lambda folder: shipped("compact"),
    "accurate": lambda folder: shipped("accurate"),
    "XLM-R base": lambda folder: xlm_r(accurates_precision()),
    "VADER": lambda folder: vader(),
    "SnowNLP": lambda folder: snownlp(),
    "fastText": fasttext_supervised,
}
FLOAT32 = "XLM-R base in float32"
SYSTEMS = PEERS | {FLOAT32: lambda folder: xlm_r()}


def main(system: str, job: Path) -> None:
    """Time ``system`` on each set of posts in ``job``, and print the rates and answers as JSON."""
    sets = json.loads(job.read_bytes())
    started = time.perf_counter()
    answer = SYSTEMS[system](job.parent)
    for posts in sets.values():
        answer(posts["text"][:1], posts["lang"][:1])
    result = {"start_up": time.perf_counter() - started, "rates": {}, "answers": {}}
    for name, posts in sets.items():
        started, done = time.perf_counter(), 0
        while (seconds := time.perf_counter() - started) < ENOUGH_SECONDS:
            result["answers"][name] = answer(posts["text"], posts["lang"])
            done += len(posts["text"])
        result["rates"][name] = done / seconds
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
