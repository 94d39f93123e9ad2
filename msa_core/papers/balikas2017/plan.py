"""How much of the experiment a run covers."""

from dataclasses import dataclass, replace

from msa_core.papers.balikas2017.models.settings import (
    BILSTM_PRESETS,
    LINEAR_PRESETS,
    BiLstmSettings,
    LinearSettings,
)


@dataclass(frozen=True)
class Plan:
    """A run's scope. ``rows`` caps the training tweets (0: all); ``beyond`` is MSA's default network."""

    seeds: int = 10
    rows: int = 0
    network: BiLstmSettings = replace(BILSTM_PRESETS["paper"], search="each")  # noqa: RUF009
    beyond: BiLstmSettings = BILSTM_PRESETS["default"]
    linear: LinearSettings = LINEAR_PRESETS["paper"]


FULL = Plan()
QUICK = Plan(
    seeds=2,
    rows=3000,
    network=replace(FULL.network, folds=2, epochs=15, patience=3),
    linear=replace(FULL.linear, folds=2),
)
