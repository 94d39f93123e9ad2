"""The whole recipe of ``compact``, at toy size: invented data, and a tiny teacher and student."""

import gzip
import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from msa_core.labels import EMOTIONS
from msa_core.models.blend import Blend
from msa_core.models.compact.outputs import EMOTION, SENTIMENT
from msa_core.models.registry import read_model
from msa_core.paths import ASSETS
from msa_core.recipes import corpus
from msa_core.recipes.compact import assistant, build, plans, rows, variants
from tests.tiny_compact import HEADS, WIDTH, toy_vocabulary
from tests.toy import OPINIONS, THINGS, toy_posts

LEAKED = "the phone and the phone are bad, truly"


def toy_source(name, seed):
    posts = toy_posts(90, seed)
    posts = posts if name.startswith("multi") else posts[posts["lang"] == name[:2]]
    lang = "es" if name == "multi_umsab" else posts["lang"]
    splits = ["train", "train", "train", "train", "dev", "test"] * (len(posts) // 6)
    marks = [f"、{seed}{'k' * row}" for row in range(len(posts))]
    return posts.assign(text=posts["text"] + marks, lang=lang, split=splits)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in (
        "labelled",
        "targets",
        "emotions",
        "themes",
        "lexicons",
        "unlabelled",
        "parallel",
        "dictionaries",
    ):
        (folder / name).mkdir()
    labelled = [*corpus.SOURCES, *rows.FURTHER_SOURCES, "en_semeval2016_5pt", "en_semeval2017_test"]
    for seed, name in enumerate(labelled):
        posts = toy_source(name, seed)
        if name == "en_airline":
            posts.loc[posts.index[0], "text"] = f"@pat {LEAKED.upper()}!"
        posts.to_csv(folder / f"labelled/{name}.csv", index=False)
    for seed, name in enumerate(rows.TARGET_SOURCES, 30):
        posts = toy_source(name, seed)
        targets = [
            next(thing for thing in THINGS[row.lang] if thing in row.text) for row in posts.itertuples()
        ]
        starts = list(map(str.index, posts["text"], targets))
        posts.drop(columns="rating").assign(target=targets, start=starts).to_csv(
            folder / f"targets/{name}.csv", index=False
        )
    for seed, name in enumerate(rows.EMOTION_SOURCES, 40):
        posts = toy_source(name, seed)
        felt = dict.fromkeys(EMOTIONS, 0) | {"joy": (posts["rating"] > 0).astype(int)}
        posts[["text", "lang", "split"]].assign(**felt).to_csv(folder / f"emotions/{name}.csv", index=False)
    (folder / "themes/en.csv").write_text(f'text,lang,theme,split\n"{LEAKED}",en,a,test\n')
    (folder / "lexicons/ja_kaomoji.tsv").write_text("(^^)\t1\n(;;)\t-1\n")
    raw = toy_posts(300, 99)
    for lang, names in corpus.LEXICONS.items():
        for name in names:
            lines = (f"{word}\t{step}\n" for step, word in enumerate(OPINIONS[lang]))
            (folder / f"lexicons/{name}.tsv").write_text("".join(lines), "utf-8")
        own, english = (raw["text"][raw["lang"] == each] for each in (lang, "en"))
        (folder / f"unlabelled/{lang}.txt.gz").write_bytes(gzip.compress("\n".join(own).encode()))
        pairs = "\n".join(map("{}\t{}".format, english, own))
        (folder / f"parallel/en-{lang}.tsv.gz").write_bytes(gzip.compress(pairs.encode()))
        words = "\n".join(map("{}\t{}".format, THINGS["en"], THINGS[lang]))
        (folder / f"dictionaries/en-{lang}.wiktionary.tsv").write_text(words, "utf-8")
    return folder


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    from transformers import BertConfig, BertModel

    folder, vocabulary = tmp_path_factory.mktemp("base"), toy_vocabulary()
    torch.manual_seed(0)
    shape = {
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "intermediate_size": 64,
        "num_hidden_layers": 3,
    }
    BertModel(BertConfig(vocab_size=len(vocabulary), **shape)).save_pretrained(folder)
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    sizes = {"pieces": 110, "rounds": 0.004, "taught": 0.002, "student_batch": 16, "dropped": (1,), "rank": 2}
    return replace(plans.FULL, teacher=str(folder), student=str(folder), layers=2, **sizes)


def test_the_recipe_builds_a_model_and_resumes(data, plan, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/starter.safetensors").write_bytes(
        (ASSETS / "models/starter.safetensors").read_bytes()
    )
    first = build.CompactBuild(data, tmp_path / "work", plan, "cpu")
    first.write(tmp_path)
    model = read_model(tmp_path / "models/compact.safetensors")
    assert sum(name.endswith("qkv.codes") for name in model.arrays) == 2
    assert model.blend.digest == read_model(tmp_path / "models/starter.safetensors").digest
    assert model.predict(["the hotel is good"], emotions=True, targets="hotel").notna().all(axis=None)
    assert not any(rows.text_key(LEAKED) == key for key in first.train["text"].map(rows.text_key))
    assert not first.held_out & set(first.student_rows(model.blend)["text"].map(rows.text_key))
    taught = first.starter_rows()
    assert set(taught["lang"]) == {"en", "ja", "zh"}
    assert taught.filter(like="p_").sum(axis=1).tolist() == pytest.approx([2] * len(taught), abs=1e-4)

    monkeypatch.setattr(build, "train_stage", None)
    monkeypatch.setattr(build, "tuned_teacher", None)
    first.write(tmp_path)
    assert read_model(tmp_path / "models/compact.safetensors").digest == model.digest


def test_without_a_large_teacher_a_translation_learns_from_its_english(
    data, plan, starter, tmp_path, monkeypatch
):
    monkeypatch.setattr(assistant, "accurate_encoder", lambda device: starter)
    small = build.CompactBuild(data, tmp_path, replace(plan, teacher=""), "cpu")
    taught = assistant.taught_by_accurate(small)
    translations, raw = taught.dropna(subset="original"), taught[taught["source"] == "raw/ja"]
    for posts, texts, lang in ((translations, "original", "en"), (raw, "text", "ja")):
        wanted = starter.scores(list(posts[texts]), [lang] * len(posts)).sentiment
        assert np.stack(posts["teacher"])[:, SENTIMENT] == pytest.approx(wanted, abs=1e-4)
    assert np.isfinite(np.stack(translations["teacher"])).all()
    assert np.isnan(np.stack(raw["teacher"])[:, EMOTION]).all()

    passed_on = small.student_rows(Blend.of("starter", 0.5)).dropna(subset="teacher")
    assert {"raw/ja", "parallel/zh"} <= set(passed_on["source"])
    assert np.isfinite(np.stack(passed_on["teacher"])).all()


def test_a_template_marks_each_of_its_targets(data):
    posts = rows.target_template_rows(data, rows.task_rows(data), 300)
    assert set(posts["lang"]) == {"en", "ja", "zh"}
    assert not posts["text"].str.contains(r"[⟦⟧{}|]").any()
    assert all(row.text[start:end].strip() for row in posts.itertuples() for start, end, *_ in row.spans)
    beaten = posts[posts["text"].str.contains("吊打| beats .+ hands down")]
    assert len(beaten)
    assert {tuple(span[2] for span in spans) for spans in beaten["spans"]} == {("positive", "negative")}


def test_an_idiom_takes_the_label_of_its_target(data):
    posts = rows.idiom_rows(data, rows.task_rows(data), 300).set_index("text")
    praise, blame = (posts[posts.index.str.contains(words)] for words in ("highly enough", "had enough of"))
    assert praise["p_positive"].min() > 0.9 and blame["p_negative"].min() > 0.9
    assert not posts.index.str.contains("this enough|it enough").any()


def test_the_written_posts_have_well_formed_answers():
    posts = rows.written_rows()
    assert len(posts) > 9000
    assert posts["rating"].between(-2, 2).all()
    assert not posts["text"].str.contains("[⟦⟧]").any()
    assert all(row.text[start:end].strip() for row in posts.itertuples() for start, end, *_ in row.spans)


def test_spans_follow_their_targets_into_new_posts():
    posts = pd.DataFrame(
        {"text": ["tea is fine", "my old lamp broke"], "lang": "en", "source": "s"}
        | {"spans": [[(0, 3, "positive", "s")], [(3, 11, "negative", "s")]]}
    )
    for make in (variants.renamed_targets, variants.joined_targets):
        made = make(pd.concat([posts] * 5), random.Random(0))
        assert {row.text[a:b] for row in made.itertuples() for a, b, *_ in row.spans} == {"tea", "old lamp"}
