"""The registry entries of the papers' 19 baseline kinds, whose code is in ``msa_core.papers``."""

from msa_core.models.kind import Kind

_LU = "msa_core.papers.lu2018.baselines"
_BALIKAS = "msa_core.papers.balikas2017.models"

_INTO_ENGLISH = "in English first (by a word-for-word gloss, a hub model or your own translations)"

LU_KINDS: dict[str, Kind] = {
    "svm": Kind(
        f"{_LU}.linear:SvmModel",
        "SVM on n-grams",
        "One linear SVM on the words and word pairs of all languages together. Trains in seconds.",
    ),
    "naive-bayes": Kind(
        f"{_LU}.linear:NaiveBayesModel",
        "Naive Bayes on n-grams",
        "Counts the words and word pairs of all languages together. The simplest baseline.",
    ),
    "svm-per-language": Kind(
        f"{_LU}.per_language:SvmPerLanguage",
        "SVM per language",
        "A separate linear SVM for each language in your posts.",
    ),
    "cnn-per-language": Kind(
        f"{_LU}.per_language:CnnPerLanguage",
        "CNN per language",
        "A separate CNN for each language in your posts; nothing is shared between them.",
        needs_space=True,
        rates=True,
    ),
    "translated-svm": Kind(
        f"{_LU}.translated:TranslatedSvm",
        "SVM on English versions",
        f"Puts every post {_INTO_ENGLISH}, then one SVM reads them all.",
    ),
    "translated-svm-per-language": Kind(
        f"{_LU}.translated:TranslatedSvmPerLanguage",
        "SVM per language on English versions",
        f"Puts every post {_INTO_ENGLISH}; each original language has its own SVM.",
    ),
    "translated-cnn": Kind(
        f"{_LU}.translated:TranslatedCnn",
        "CNN on English versions",
        f"Puts every post {_INTO_ENGLISH}, then one CNN reads them with English vectors.",
        needs_space=True,
        rates=True,
    ),
}

# The linear classifiers, by the last part of their kinds' names.
CLASSIFIERS = {
    "svm": "one-vs-rest SVM",
    "svm-cs": "Crammer-Singer SVM",
    "logistic": "one-vs-rest logistic regression",
    "maxent": "MaxEnt",
}


def _kind(target: str, title: str, description: str, needs_space: bool = True) -> Kind:
    return Kind(f"{_BALIKAS}.{target}", title, description, needs_space=needs_space, rates=True)


def _nbow_kind(classifier: str, plus: bool) -> Kind:
    return _kind(
        f"nbow:Nbow{'Plus' * plus}{classifier.title().replace('-', '')}",
        f"Mean vector{' and lexicons' * plus}, {CLASSIFIERS[classifier]}",
        f"A linear baseline on the mean of a post's word vectors{', its punctuation and lexicons' * plus}.",
    )


BALIKAS_KINDS: dict[str, Kind] = {
    "bilstm-multitask": _kind(
        "bilstm:MultitaskBiLstm",
        "Multitask biLSTM",
        "Learns sentiment and five-point strength together, from words, punctuation and lexicons.",
    ),
    "bilstm-search": _kind(
        "bilstm:SearchedBiLstm",
        "Multitask biLSTM, tuned",
        "The same after a five-fold search for its dropout, size and task share. Up to 20 times slower.",
    ),
    "bilstm": _kind(
        "bilstm:SingleTaskBiLstm",
        "Single-task biLSTM",
        "Learns from five-point ratings alone, or from labels if there are no ratings.",
    ),
    **{f"nbow-{name}": _nbow_kind(name, plus=False) for name in CLASSIFIERS},
    **{f"nbow-plus-{name}": _nbow_kind(name, plus=True) for name in CLASSIFIERS},
    "twise-like": _kind(
        "twise:TwiseLike",
        "N-grams and lexicons",
        "The nearest equivalent of TwiSe, the SemEval-2016 five-point winner. Needs no word vectors.",
        needs_space=False,
    ),
}
