import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from msa_core.data import NamedBytes
from msa_core.embeddings.reading import read_vectors
from msa_core.embeddings.store import open_vectors, save_vectors, vec_bytes, write_vec
from msa_core.embeddings.vectors import Vectors
from msa_core.errors import MsaError

WORDS = ["the", "2024", "nan", "天气", "我们", "非常", "喜欢", "这个", "电影"]
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
VECTORS = Vectors("zh", WORDS, MATRIX)
VEC = vec_bytes(VECTORS)
GLOVE = VEC.partition(b"\n")[2]


def binary(end):
    rows = (word.encode() + b" " + row.tobytes() + end for word, row in zip(WORDS, MATRIX, strict=True))
    return b"9 5\n" + b"".join(rows)


def read(data, **options):
    return read_vectors(NamedBytes("vectors", data), "zh", **options)


FILES = {
    "vec": VEC,
    "glove": GLOVE,
    "tabs": GLOVE.replace(b" ", b"\t"),
    "overstated header": b"2000000 5\n" + GLOVE,
    "notepad": b"\xef\xbb\xbf" + VEC.replace(b"\n", b" \r\n") + b"\r\n",
    "gbk": VEC.decode().encode("gbk"),
    "binary": binary(b""),
    "binary with newlines": binary(b"\n"),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", FILES)
def test_every_layout_gives_the_same_vectors(kind, pack):
    vectors = read(pack(FILES[kind]))
    assert vectors.words == WORDS
    assert np.allclose(vectors.matrix, MATRIX)
    assert read(pack(FILES[kind]), limit=2).words == WORDS[:2]


def test_a_fasttext_model_gives_what_gensim_gives(tmp_path):
    model = FastText([WORDS] * 3, vector_size=6, min_count=1, bucket=200, min_n=2, workers=1, epochs=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    data = (tmp_path / "model.bin").read_bytes()
    vectors = read(gzip.compress(data), limit=7)
    assert vectors.words == model.wv.index_to_key[:7]
    assert np.allclose(vectors.matrix, model.wv.vectors[:7], atol=1e-6)
    with pytest.raises(MsaError, match="cut short"):
        read(data[: len(data) // 2])


def test_a_word_cut_in_mid_character_spoils_no_other():
    vectors = read(VEC + ("哈" * 40).encode()[:98] + b" 1 2 3 4 5\n")
    assert (vectors.words[:-1], vectors.meta["notes"]) == (WORDS, [])
    assert "were read as GB" in read(FILES["gbk"]).meta["notes"][0]


def test_nothing_past_the_cap_is_read():
    assert read(VEC + b"x 1 2 3 4 5\n" * 40 + b"broken line\n", limit=9).words == WORDS


def test_nans_and_repeats_are_left_out_with_a_note():
    vectors = read(b"a 1 2\nb nan 2\na 3 4\nc 5 inf\n. . . 7 8\n")
    assert (vectors.words, vectors.matrix.tolist()) == (["a", ". . ."], [[1, 2], [7, 8]])
    assert [note.split(": ")[1][:10] for note in vectors.meta["notes"]] == ["2 words wi", "1 repeated"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"just some words\nof prose\n", "not a word followed by"),
        (b"3 3\na 1 2 3\nb 1 2\n", "line 3 has 2 numbers, not 3"),
        (b"3 2\na 0.1 0.2 0.3\n", "line 2 has 3 numbers, not 2"),
        (b"a nan nan\n", "Every vector"),
        (binary(b"")[:-7], "cut short"),
        (gzip.compress(VEC)[:-30], "cut short"),
        (b"PK\x03\x04", "zip archive"),
    ],
)
def test_a_bad_file_gets_its_cause(data, cause):
    with pytest.raises(MsaError, match=cause):
        read(data)


def test_gensim_reads_the_export(tmp_path):
    write_vec(Vectors("zh", ["( ^ _ ^ )", *WORDS[1:]], MATRIX), tmp_path / "out.vec")
    back = KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    assert back.index_to_key == ["(_^___^_)", *WORDS[1:]]
    assert np.allclose(back.vectors, MATRIX)


@pytest.mark.parametrize(("compact", "error"), [(False, 0), (True, 0.01)])
def test_stored_vectors_come_back(tmp_path, compact, error):
    save_vectors(VECTORS, tmp_path / "v.safetensors", compact)
    back = open_vectors(tmp_path / "v.safetensors")
    assert (back.lang, back.words) == ("zh", WORDS)
    assert np.abs(back.matrix - MATRIX).max() <= error


@pytest.mark.parametrize(
    ("name", "dimensions", "word"),
    [
        ("en.fasttext.words-short.vec", 300, "the"),
        ("euclidean_vectors.bin", 10, "the"),
        ("glove.twitter.27B.25d.subset.txt", 25, "love"),
        ("test_glove.txt", 50, "the"),
        ("wiki.en.head.vec", 300, "the"),
        ("zh.w2v_model_merge_short.gbk.vec", 300, "的"),
    ],
)
def test_real_files_load(shared, name, dimensions, word):
    vectors = read_vectors(shared / "data" / "vectors" / name, "en")
    assert vectors.dimensions == dimensions
    assert word in vectors.index
