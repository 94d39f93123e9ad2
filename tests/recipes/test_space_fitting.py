import gzip

import numpy as np

from msa_core.embeddings.vectors import Vectors
from msa_core.recipes.word_pairs import companions, gather_evidence


def vocabulary(lang, words):
    return Vectors(lang, words, np.zeros((len(words), 2)))


def test_parallel_sentences_reveal_translations():
    sentences = [("the dog", "这 狗"), ("the cat", "这 猫"), ("dog cat", "猫 狗")] * 2
    _, found = companions(sentences, vocabulary("en", ["cat", "dog"]), vocabulary("zh", ["狗", "猫"]))
    assert sorted(found) == [("cat", "猫"), ("dog", "狗")]


def test_no_test_word_is_in_a_fitted_pair(tmp_path):
    muse = tmp_path / "dictionaries" / "muse"
    muse.mkdir(parents=True)
    (muse / "zh-en.0-5000.txt").write_text("狗 dog\n猫 kitten\n", "utf-8")
    (muse / "zh-en.5000-6500.txt").write_text("貓 cat\n", "utf-8")
    (muse.parent / "en-zh.wiktionary.tsv").write_text("cat\t猫\ndog\t狗\n", "utf-8")
    (tmp_path / "parallel").mkdir()
    (tmp_path / "parallel" / "en-zh.tsv.gz").write_bytes(gzip.compress(("cat\t猫\ndog\t狗\n" * 3).encode()))
    english, chinese = vocabulary("en", ["cat", "dog", "kitten"]), vocabulary("zh", ["狗", "猫"])
    evidence = gather_evidence(tmp_path, english, chinese)
    assert evidence.listed == evidence.packaged == evidence.found == [("dog", "狗")]
