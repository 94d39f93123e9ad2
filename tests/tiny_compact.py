"""A compact model of the toy world's words, with random weights, small enough to train in a blink."""

import string
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from msa_core.models.compact.model import CompactModel
from msa_core.models.compact.pieces import MAX_PIECES, PieceTokenizer
from msa_core.models.compact.weights import quantised, with_packed_words
from tests.toy import FRAMES, OPINIONS, THINGS

WIDTH, HEADS = 32, 2
_FOLDER = tempfile.TemporaryDirectory()


def toy_vocabulary():
    spaced = [f"▁{word}" for word in [*OPINIONS["en"], *THINGS["en"], "the", "and", "are", "is", "but"]]
    words = [word for lang in ("ja", "zh") for word in OPINIONS[lang] + THINGS[lang]]
    letters = sorted({*"▁", *string.ascii_letters, *FRAMES["ja"], *FRAMES["zh"]} - {*"{}"})
    pieces = dict.fromkeys(["<s>", "<pad>", "</s>", "<unk>", *spaced, *words, *letters])
    return [(piece, -5.0) for piece in pieces]


def random_weights(pieces, layers=2, seed=0):
    rng = np.random.default_rng(seed)
    linear = {"post_head": (14, WIDTH), "target_head": (3, WIDTH), "meaning_head": (WIDTH, 2 * WIDTH)}
    norms = ["norm"]
    for layer in range(layers):
        shapes = {"qkv": (3 * WIDTH, WIDTH), "out": (WIDTH, WIDTH), "up": (64, WIDTH), "down": (WIDTH, 64)}
        linear |= {f"layers.{layer}.{name}": shape for name, shape in shapes.items()}
        norms += [f"layers.{layer}.attention_norm", f"layers.{layer}.output_norm"]
    weights = {
        "words.weight": rng.normal(size=(pieces, WIDTH)),
        "positions.weight": rng.normal(0, 0.5, (MAX_PIECES, WIDTH)),
    }
    for name, shape in linear.items():
        weights |= {f"{name}.weight": rng.normal(0, 0.1, shape), f"{name}.bias": rng.normal(0, 0.1, shape[0])}
    for name in norms:
        weights |= {f"{name}.weight": rng.normal(1, 0.1, WIDTH), f"{name}.bias": rng.normal(0, 0.1, WIDTH)}
    return weights


def tiny_compact():
    vocabulary = toy_vocabulary()
    arrays = with_packed_words(quantised(random_weights(len(vocabulary))))
    return CompactModel(PieceTokenizer.from_vocabulary(vocabulary), arrays, HEADS, OPINIONS)


@cache
def tiny_settings():
    """The settings with which the kind ``compact`` trains from the tiny model."""
    path = Path(_FOLDER.name, "tiny.safetensors")
    tiny_compact().save(path)
    return {"base": str(path), "learning_rate": 0.004, "epochs": 5}
