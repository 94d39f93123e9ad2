"""Encoder and hub models, on a tiny BERT made here. Only the tests marked ``hub`` download."""

import numpy as np
import pytest
import torch

import msa_core
from msa_core.errors import MsaError
from msa_core.models.base import FitOptions
from msa_core.models.encoder import download
from msa_core.models.encoder.hub import label_ratings
from msa_core.models.encoder.model import EncoderModel
from tests.toy import toy_posts


@pytest.fixture
def exact(monkeypatch):
    monkeypatch.setenv("MSA_FLOAT32", "1")


def tiny_bert(folder, labels=("a", "b")):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertForSequenceClassification

    words = sorted({word for text in toy_posts()["text"] for word in text.split() if word.isascii()})
    vocabulary = {word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 2)])
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=32, id2label=dict(enumerate(labels)), initializer_range=0.2,
    )  # fmt: skip
    network = BertForSequenceClassification(config).eval()
    network.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return network, tokenizer


def test_an_adapter_learns_both_heads_and_reopens(tmp_path, exact):
    tiny_bert(tmp_path)
    posts = toy_posts(900).query("lang == 'en'")
    settings = {"base": str(tmp_path), "epochs": 15, "learning_rate": 0.01, "max_tokens": 16}
    model = EncoderModel.fit(posts, posts[:0], FitOptions(settings=settings))
    model.save(tmp_path / "mine.safetensors")
    reopened = msa_core.load(tmp_path / "mine.safetensors")

    test = toy_posts(90, 1).query("lang == 'en'")
    result = reopened.predict(test["text"])
    assert (result["sentiment"] == test["label"]).all()
    assert (result["rating"] == test["rating"]).mean() > 0.9
    assert all("lora" in name or name.startswith("heads") for name in model.adapter)
    mixed = reopened.predict([test["text"].iloc[0], "the good " * 50])
    assert list(mixed["status"]) == ["ok", "truncated"]
    assert mixed["confidence"][0] == pytest.approx(result["confidence"].iloc[0], abs=1e-5)

    adapted = EncoderModel.fit(posts[:32], posts[:0], FitOptions(start_from=reopened))
    assert (adapted.predict(test["text"])["sentiment"] == test["label"]).all()


def test_adapting_does_not_stop_where_the_first_training_was_told_to(tmp_path, exact):
    tiny_bert(tmp_path)
    posts, steps = toy_posts(600).query("lang == 'en'")[:96], []
    start = EncoderModel.fit(posts, posts[:0], FitOptions(settings={"base": str(tmp_path), "max_steps": 1}))
    options = FitOptions(start_from=start, report=lambda share, message="", **_: steps.append(message))
    EncoderModel.fit(posts, posts[:0], options)
    assert steps[-1] == "Step 6 of 6"


def test_a_hub_classifier_s_labels_are_mapped_by_name(tmp_path, exact):
    network, tokenizer = tiny_bert(tmp_path, ["POSITIVE", "Negative", "neu"])
    own = (
        network(torch.tensor([tokenizer.encode("the good phone").ids])).logits.softmax(1)[0].detach().numpy()
    )
    result = msa_core.load(f"hf:{tmp_path}").predict(["the good phone"])
    np.testing.assert_allclose(result[["p_positive", "p_negative", "p_neutral"]].iloc[0], own, atol=1e-5)
    assert result["rating"].isna().all()


def test_bfloat16_learns_and_scores_much_as_float32_does(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    tiny_bert(tmp_path)
    posts = toy_posts(600).query("lang == 'en'")
    settings = {"base": str(tmp_path), "epochs": 12, "learning_rate": 0.01}
    model = EncoderModel.fit(posts, posts[:0], FitOptions(settings=settings, device="cpu"))
    quick = model.predict(posts["text"])
    monkeypatch.setenv("MSA_FLOAT32", "1")
    exact = EncoderModel.from_state(*model.state()).predict(posts["text"])
    assert (quick["sentiment"] == posts["label"]).mean() > 0.95
    assert 0 < (quick["confidence"] - exact["confidence"]).abs().max() < 0.05


def test_labels_that_name_no_sentiment_are_refused():
    assert label_ratings("x", ["1 star", "3 stars", "Very_Positive"]).tolist() == [-2, 0, 2]
    with pytest.raises(MsaError, match="LABEL_0"):
        label_ratings("x", ["LABEL_0", "LABEL_1"])


def test_offline_it_points_to_the_starter(monkeypatch, tmp_path):
    from huggingface_hub import HfApi, constants

    def unreachable(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(HfApi, "model_info", unreachable)
    with pytest.raises(MsaError, match=r"offline.*'starter'"):
        msa_core.load("accurate").predict(["good"])


def test_accurate_was_calibrated_with_this_starter(starter):
    assert msa_core.load("accurate").card["starter"] == starter.digest


@pytest.mark.hub
def test_accurate_reads_three_languages():
    model = msa_core.load("accurate")
    result = model.predict(["I would gladly stay here again", "二度と行かない店", "会议定于周三举行"])
    assert list(result["sentiment"]) == ["positive", "negative", "neutral"]
    assert download.missing_bytes(model.repo) == 0


@pytest.mark.hub
def test_a_real_hub_classifier():
    model = msa_core.load("hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    assert list(model.predict(["a lovely film", "a dreadful film"])["sentiment"]) == ["positive", "negative"]
