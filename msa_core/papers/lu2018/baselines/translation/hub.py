"""Machine translation by a sequence-to-sequence model from the Hugging Face hub."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from msa_core.errors import MsaError
from msa_core.languages import language_name
from msa_core.models.batching import sorted_batches
from msa_core.papers.lu2018.baselines.translation.base import Translator
from msa_core.progress import Reporter, silent
from msa_core.storage import Array

DEFAULT_MODEL = "Helsinki-NLP/opus-mt-{lang}-en"
_OPUS_GROUPS = {"pt": "ROMANCE"}  # Languages that have no opus-mt model of their own.
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.{}-]*")
_BATCH_POSTS = 16
_MAX_TOKENS = 256


class HubTranslator(Translator):
    """A hub translation model. ``{lang}`` in its name stands for each post's language.

    Weights are read from safetensors only, and no code from the hub is run.
    """

    source = "hf"

    def __init__(self, model: str, device: str = "auto") -> None:
        if not _HUB_NAME.fullmatch(model):
            raise MsaError(f"'{model}' is not the name of a model on the hub.", "Write it as hf:OWNER/NAME.")
        self.model = model
        self.device = device

    @property
    def name(self) -> str:
        return f"MT by {self.model.replace('{lang}', '*')}"

    def model_for(self, lang: str) -> str:
        """Return the hub name of the model that translates this language."""
        return self.model.replace(
            "{lang}", _OPUS_GROUPS.get(lang, lang) if self.model == DEFAULT_MODEL else lang
        )

    def translate(self, texts: Sequence[str], lang: str, report: Reporter = silent) -> list[str]:
        from msa_core.models.devices import memory_advice

        tokenizer, network = _load(self.model_for(lang), self.device)
        name = language_name(lang)
        prompt = f"translate {name} to English: " if "t5" in network.config.model_type else ""
        english = [""] * len(texts)
        batches = sorted_batches(np.array([len(text) for text in texts]), _BATCH_POSTS)
        for number, rows in enumerate(batches):
            report(number / len(batches), f"Translating from {name}")
            inputs = tokenizer(
                [prompt + texts[row].encode(errors="replace").decode() for row in rows],
                padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt",
            ).to(network.device)  # fmt: skip
            with memory_advice():
                ids = network.generate(
                    input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"],
                    max_length=_MAX_TOKENS, num_beams=1, do_sample=False,
                )  # fmt: skip
            for row, text in zip(rows, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True):
                english[row] = text
        return english

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        return {"model": self.model}, {}

    @classmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        return cls(config["model"])


@lru_cache(maxsize=4)
def _load(name: str, device: str) -> tuple[Any, Any]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from msa_core.models.devices import pick_device

    place = pick_device(device)
    try:
        network = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise MsaError(
            f"Could not load the translation model {name}: {cause}",
            "Check its name and your connection, or choose the source gloss, which works offline.",
        ) from error
    return tokenizer, network.to(place).eval()
