"""The ``encoder`` model kind: a small adapter over a base that the hub supplies."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from msa_core.errors import MsaError
from msa_core.languages import LANGUAGES
from msa_core.models.base import FitOptions, Model, Scores
from msa_core.models.encoder.download import fetch, loading
from msa_core.models.encoder.settings import EncoderSettings
from msa_core.models.encoder.text import PieceTokenizer
from msa_core.models.targets import Targets
from msa_core.paths import ASSETS
from msa_core.progress import Reporter, part, silent
from msa_core.storage import SUFFIX, Array

if TYPE_CHECKING:
    import pandas as pd
    import torch

    from msa_core.models.encoder.network import EncoderNetwork

MIN_STEPS = 150  # An adapter needs about this many, so a small set is passed over up to four times.


class EncoderModel(Model):
    """The base is fetched and loaded at the first score, on ``device``.

    ``starter_share`` is the share of the logits that the shipped ``starter`` supplies. The two err
    on different posts, and the starter adds next to nothing to an encoder's time.
    """

    kind = "encoder"

    def __init__(
        self,
        settings: EncoderSettings,
        adapter: dict[str, Array],
        languages: Sequence[str],
        rates: bool,
        starter_share: float = 0.0,
    ) -> None:
        super().__init__(languages)
        self.settings = settings
        self.adapter = adapter
        self.rates = rates
        self.starter_share = starter_share
        self.repo = settings.base
        self.device = "auto"
        self._lock = threading.Lock()
        self._networks: dict[torch.device, tuple[PieceTokenizer, EncoderNetwork]] = {}

    @classmethod
    def fit(cls, train: pd.DataFrame, dev: pd.DataFrame, options: FitOptions) -> Self:
        import torch

        from msa_core.models.devices import pick_device
        from msa_core.models.encoder.finetuning import tune_encoder

        start = options.start_from
        if start is not None and not isinstance(start, EncoderModel):
            raise MsaError(f"'{start.name}' is not an encoder model. Adapt it as the kind '{start.kind}'.")
        passes = min(-(-MIN_STEPS * EncoderSettings.batch_size // max(len(train), 1)), 4)
        settings = options.override(EncoderSettings(epochs=passes))
        if start is not None:
            fresh = replace(start.settings, epochs=min(passes, 2), max_steps=EncoderSettings.max_steps)
            gentle = options.override(replace(fresh, learning_rate=3e-4))
            settings = replace(
                gentle, base=start.repo, rank=start.settings.rank, tuned_layers=start.settings.tuned_layers
            )
        device = pick_device(options.device)
        torch.manual_seed(options.seed)
        tokenizer, network = _open(settings, start.adapter if start else {}, part(options.report, 0, 0.05))
        targets = Targets.from_posts(train, balance=True)
        tune_encoder(
            network, tokenizer(list(train["text"]))[0], targets, settings, device, options.seed,
            options.checkpoint("encoder"), part(options.report, 0.05, 1),
        )  # fmt: skip
        adapter = {
            name: value.detach().cpu().numpy().astype(np.float16) for name, value in network.tuned().items()
        }
        languages = dict.fromkeys([*(start.languages if start else LANGUAGES), *train["lang"]])
        return cls(settings, adapter, list(languages), bool(targets.rating.any() or (start and start.rates)))

    def scores(self, texts: Sequence[str], langs: Sequence[str]) -> Scores:
        from msa_core.models.devices import memory_advice, pick_device
        from msa_core.models.encoder.network import run_sorted

        with self._lock, memory_advice():
            device = pick_device(self.device)
            tokenizer, network = self._loaded(device)
            rows, truncated = tokenizer(texts)
            logits = run_sorted(network, rows, network.padding_id, device)
        if self.starter_share:
            quick = self._starter.scores(texts, langs)
            assert quick.rating is not None
            logits = logits + self.starter_share * (np.hstack([quick.sentiment, quick.rating]) - logits)
        return Scores(logits[:, :3], logits[:, 3:] if self.rates else None, truncated)

    def _loaded(self, device: torch.device) -> tuple[PieceTokenizer, EncoderNetwork]:
        from msa_core.models.devices import has_bfloat16

        if device not in self._networks:
            tokenizer, network = _open(self.settings, self.adapter)
            network.merge()
            if has_bfloat16(device):
                network.halve()
            self._networks = {device: (tokenizer, network.to(device))}
        return self._networks[device]

    @cached_property
    def _starter(self) -> Model:
        from msa_core.models.registry import read_model

        return read_model(ASSETS / "models" / f"starter{SUFFIX}")

    def state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        config = {"settings": asdict(self.settings), "languages": self.languages, "rates": self.rates}
        return {**config, "starter_share": self.starter_share}, self.adapter

    @classmethod
    def from_state(cls, config: dict[str, Any], arrays: dict[str, Array]) -> Self:
        settings = EncoderSettings(**config["settings"])
        return cls(settings, arrays, config["languages"], config["rates"], config["starter_share"])


def _open(
    settings: EncoderSettings, adapter: dict[str, Array], report: Reporter = silent
) -> tuple[PieceTokenizer, EncoderNetwork]:
    folder = fetch(settings.base, report)
    import torch

    from msa_core.models.encoder.network import EncoderNetwork

    with loading(settings.base):
        tokenizer, network = PieceTokenizer(folder, settings.max_tokens), EncoderNetwork(folder, settings)
        if adapter:
            with torch.no_grad():
                for name, value in network.tuned().items():
                    value.copy_(torch.tensor(adapter[name]))
    return tokenizer, network
