"""The shipped ``compact``, as users meet it from Python and from the commands."""

import io
import json
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import msa_core
from msa_core.evaluation.behaviour import pass_rates, run_suite
from msa_core.models.base import RESULT_COLUMNS
from msa_core.models.extras import EMOTION_COLUMNS
from msa_core.models.loading import SHIPPED_COMPACT, shipped_compact
from msa_core.storage import read_header
from tests.tiny_compact import tiny_compact

MIXED = "The pasta was delicious but the waiter was rude"
ROWS = f"text,about\n{MIXED},pasta\n{MIXED},Waiter\n{MIXED},wine\n,pasta\n"


@pytest.fixture(scope="module")
def compact():
    return shipped_compact()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "posts.csv").write_text(ROWS)
    return tmp_path / "posts.csv"


def table(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout), keep_default_na=False)


def test_it_is_small_and_names_its_starter(compact, starter):
    assert SHIPPED_COMPACT.stat().st_size <= 25e6
    assert compact.blend.digest == starter.digest


def test_scoring_imports_no_torch():
    code = "import sys, msa_core; m = msa_core.load('compact', device='cpu')"
    code += "; m.predict(['good', '最悪だ'], emotions=True); m.toward(['good tea'], ['tea'])"
    assert (
        subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"]).returncode == 0
    )


def test_an_answer_is_the_same_in_any_batch_and_after_pickling(compact):
    texts = ["角のうどん屋がうまい", "not my day", "还行吧", "long " * 300]
    alone = pd.concat([compact.predict([text], emotions=True) for text in texts] * 5, ignore_index=True)
    together = pickle.loads(pickle.dumps(compact)).predict(texts * 5, emotions=True)
    pd.testing.assert_frame_equal(together, alone, rtol=0, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "liked", "disliked"),
    [
        (MIXED, "pasta", "waiter"),
        ("音質は最高だけど、ケースがすぐ壊れた", "音質", "ケース"),
        ("房间很舒服，但是早餐太难吃了", "房间", "早餐"),
        ("ノルボのほうがケルバよりずっといい", "ノルボ", "ケルバ"),
        ("诺沃比科巴好用多了", "诺沃", "科巴"),
    ],
)
def test_one_post_praises_one_thing_and_blames_another(compact, text, liked, disliked):
    assert list(compact.toward([text] * 2, [liked, disliked])["sentiment"]) == ["positive", "negative"]


@pytest.mark.parametrize(
    ("text", "sentiment"),
    [
        ("Couldn't be happier with my new kettle", "positive"),
        ("I can't praise our plumber enough", "positive"),
        ("Thanks a lot for losing my parcel again", "negative"),
        ("the new menu is mid tbh", "negative"),
        ("このアプリ神すぎる", "positive"),
        ("対応がサイテーだった", "negative"),
        ("这个耳机yyds", "positive"),
        ("no me gusta nada este hotel", "negative"),
        pytest.param("qz9-" * 200, "neutral", id="junk"),
    ],
)
def test_idioms_irony_slang_and_junk(compact, text, sentiment):
    assert compact.predict([text])["sentiment"][0] == sentiment


def test_each_of_several_opinion_words_is_marked_and_no_comma(compact):
    text = "The new Kelvano earbuds sound amazing, best purchase this year 😍"
    marked = {text[each.start : each.end]: each.weight for each in compact.explain(text)}
    assert {word for word, weight in marked.items() if weight > 0} == {"amazing", "best", "😍"}
    assert "," not in marked
    assert compact.explain("") == []


def test_behaviour(compact):
    assert (pass_rates(run_suite(compact)).mean() >= 0.95).all()


def test_emotions(compact):
    posts = {
        "I am so furious with them": "anger",
        "今日は本当に嬉しい！": "joy",
        "好害怕，吓得睡不着": "fear",
    }
    assert list(compact.predict(list(posts), emotions=True)["emotion"]) == list(posts.values())


def test_vectors_follow_meaning_across_languages(compact):
    english = compact.embed(["They lost my luggage", "The battery drains quickly", "This soup is too salty"])
    others = compact.embed(["荷物をなくされた", "电池耗电很快", "このスープは塩辛すぎる"])
    assert (others @ english.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_classify_adds_the_columns_of_the_contract(msa, file):
    said = table(
        msa("classify", file, "--emotions", "--target", "staff=waiter,cook", "--target-column", "about")
    )
    added = [
        *RESULT_COLUMNS,
        "target_sentiment",
        "target_confidence",
        "toward_staff",
        "emotion",
        *EMOTION_COLUMNS,
    ]
    assert list(said.columns) == ["text", "about", *(f"msa_{name}" for name in added)]
    assert list(said["msa_target_sentiment"]) == ["positive", "negative", "", ""]
    assert list(said["msa_toward_staff"]) == ["negative"] * 3 + [""]
    assert said["msa_model"].str.startswith("compact@").all()


def test_another_model_keeps_the_sentiment_and_says_who_gave_the_rest(msa, file):
    result = msa("classify", file, "--model", "starter", "--target", "pasta")
    assert table(result)[["msa_toward_pasta", "msa_model"]].iloc[0].str[:7].tolist() == ["positiv", "starter"]
    assert "shipped compact" in result.stderr


def test_a_users_own_compact_keeps_its_name_but_not_the_targets(msa, file, home):
    tiny_compact().save(home / "models/compact.safetensors")
    own, shipped = (
        table(msa("classify", file, *flags))["msa_model"][0]
        for flags in (["--model", "compact"], ["--emotions"])
    )
    assert shipped == f"compact@{read_header(SHIPPED_COMPACT).digest[:12]}" != own
    assert own == msa_core.load("compact").identity


def test_workers_give_the_same_answers(msa, file, tmp_path):
    flags = ["classify", str(file), "--emotions", "--target", "pasta", "--target-column", "about"]
    spread = subprocess.run(
        [sys.executable, "-m", "msa_core.cli", *flags, "--workers", "2"], capture_output=True, text=True
    )
    assert spread.stdout.splitlines() == msa(*flags).stdout.splitlines()


def test_a_column_named_target_is_a_label_unless_it_is_named(msa, tmp_path):
    (tmp_path / "a.csv").write_text("text,target\nlovely soup,positive\n")
    (tmp_path / "b.csv").write_text(
        f"text,target,label\n{MIXED},pasta,positive\n{MIXED},waiter,negative\n{MIXED},tea,neutral\n"
    )
    whole = json.loads(msa("evaluate", tmp_path / "a.csv", "--model", "compact", "--json").stdout)
    toward = json.loads(msa("evaluate", tmp_path / "b.csv", "--target-column", "target", "--json").stdout)
    assert (whole["accuracy"], toward["accuracy"], toward["unscored"]) == (1, pytest.approx(2 / 3), 1)


def test_a_missing_target_column_is_named(msa, file):
    result = msa("classify", file, "--target-column", "brand")
    assert result.exit_code == 2 and "no column 'brand'" in result.stderr
