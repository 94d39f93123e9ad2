"""Calibrating a newly trained or adapted model."""

from collections.abc import Collection

import pandas as pd

from msa_core.labels import RATINGS, SENTIMENTS
from msa_core.models.base import Model
from msa_core.models.calibration import ANY_LANGUAGE, Calibration

FEWEST_TO_RECALIBRATE = 50

_NEVER = -100.0  # A bias that no logit overcomes.


def calibrate_new(model: Model, train: pd.DataFrame, dev: pd.DataFrame) -> None:
    """Calibrate on ``dev``, and rule out each sentiment that no training post has."""
    model.calibrate(dev)
    fits = model.calibration.by_lang or {ANY_LANGUAGE: [1.0, 0.0, 0.0, 0.0]}
    known = set(train["label"].dropna())
    model.calibration = Calibration(
        {
            lang: [
                scale,
                *(b if name in known else _NEVER for name, b in zip(SENTIMENTS, biases, strict=True)),
            ]
            for lang, (scale, *biases) in fits.items()
        }
    )


def calibrate_adapted(model: Model, parent: Model, train: pd.DataFrame, dev: pd.DataFrame) -> None:
    """Recalibrate only the languages with enough ``dev`` posts of every class; the rest keep the parent's."""
    labelled, rated = _enough(dev, "label", len(SENTIMENTS)), _enough(dev, "rating", len(RATINGS))
    model.calibrate(dev[dev["lang"].isin([*labelled, *rated])])
    taught = set(train["label"].dropna())
    inherited = {
        lang: [
            scale,
            *(
                0.0 if b == _NEVER and name in taught else b
                for name, b in zip(SENTIMENTS, biases, strict=True)
            ),
        ]
        for lang, (scale, *biases) in parent.calibration.by_lang.items()
    }
    model.calibration = Calibration(inherited | _of(model.calibration, labelled))
    model.rating_calibration = Calibration(
        parent.rating_calibration.by_lang | _of(model.rating_calibration, rated)
    )


def _enough(dev: pd.DataFrame, column: str, classes: int) -> list[str]:
    answers = dev.groupby("lang")[column]
    enough = (answers.count() >= FEWEST_TO_RECALIBRATE) & (answers.nunique() == classes)
    return list(enough.index[enough])


def _of(calibration: Calibration, langs: Collection[str]) -> dict[str, list[float]]:
    return {lang: fit for lang, fit in calibration.by_lang.items() if lang in langs}
