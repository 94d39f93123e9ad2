"""The scores that Lu et al. (PACLIC 32, 2018) published, on their MDSU corpus."""

MAIN, GRID, ZERO_SHOT, ANGLE_TABLE = "Accuracy", "Accuracy against K", "Zero-shot transfer", "Cosine shift"

PAIRS = (1000, 2000, 3000, 4000, 5000)
MAPS = {"ot": "OT", "tm": "TM", "ot-ln": "OT+LN", "ot-ln-mc": "OT+LN&MC"}

ACCURACY = {
    "svm-per-language": 0.545,
    "translated-svm-per-language": 0.545,
    "translated-svm": 0.530,
    "svm": 0.538,
    "naive-bayes": 0.564,
    "cnn-per-language": 0.581,
    "translated-cnn": 0.564,
    "none": 0.573,
} | {
    f"{method}/{pairs}": figure
    for method, figures in {
        "tm": (0.585, 0.578, 0.580, 0.577, 0.574),
        "ot": (0.598, 0.582, 0.588, 0.590, 0.587),
        "ot-ln": (0.532, 0.547, 0.548, 0.542, 0.542),
        "ot-ln-mc": (0.569, 0.559, 0.562, 0.563, 0.568),
    }.items()
    for pairs, figure in zip(PAIRS, figures, strict=True)
}
ACCURACY_BY_LANG = {
    "svm-per-language": {"en": 0.529, "ja": 0.596, "zh": 0.509},
    "cnn-per-language": {"en": 0.578, "ja": 0.610, "zh": 0.553},
}
ANGLES = {("none", "ja"): 85.2, ("none", "zh"): 89.3} | {
    (f"{method}/{pairs}", lang): figure
    for (method, lang), figures in {
        ("tm", "ja"): (52.7, 50.0, 48.9, 48.3, 47.9),
        ("tm", "zh"): (52.7, 50.1, 49.0, 48.4, 48.0),
        ("ot", "ja"): (64.8, 63.9, 63.6, 63.4, 63.3),
        ("ot", "zh"): (61.5, 60.5, 60.0, 59.8, 59.6),
    }.items()
    for pairs, figure in zip(PAIRS, figures, strict=True)
}
