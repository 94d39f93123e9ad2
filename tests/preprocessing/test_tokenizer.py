import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msa_core.errors import MsaError
from msa_core.preprocessing import Tokenizer, display_token
from msa_core.preprocessing.corpus_filter import filter_corpus

DEFAULT, PAPER = Tokenizer(), Tokenizer("paper")
PIECES = [
    *"aBéßΣİ1０ .,!?()[]:;=@#^_-<>/\\'’&\n\t\0…ｶﾞー〜あいア漢這说",
    *"\u0301\u200d\ufe0f\ue000\ud800أَـ한\u1100\u1161",
    *[
        "http://a.b/c",
        "HTTPS://x",
        "http",
        "www.ab",
        "pic.twitter.com/a",
        "t.co/x",
        "@名前",
        "#GoTeam",
        "&amp;",
        "&#10;",
    ],
    *[
        "(^_^)",
        "（Ｔ＿Ｔ）",
        "ヽ(´▽`)/",
        ":-)",
        "xD",
        "orz",
        "OTL",
        "QAQ",
        "T_T",
        "-_-",
        "[哈哈]",
        "👍🏽",
        "❤️",
        "🇯🇵",
        "‼",
    ],
    *["sooo", "すごーーい", "don't", "   "],
]
posts = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)
langs = st.sampled_from(["en", "ja", "zh", "ar"])


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("Yay ☀️ 👋🏿 🧑‍🚀", "en", ["yay", "EMOJI_2600", "EMOJI_1F44B", "EMOJI_1F9D1_200D_1F680"]),
        ("✔️done", "en", ["EMOJI_2714", "done"]),
        ("Order:Pending :P", "en", ["order", ":", "pending", ":P"]),
        ("at 10:30 (see p.3)", "en", ["at", "10", ":", "30", "(", "see", "p", ".", "3", ")"]),
        ("I can’t &amp;amp; won't &lt;3", "en", ["i", "can't", "&", "won't", "<3"]),
        ("Noooooo!!!! 1000", "en", ["noo", "!!", "1000"]),
        ("@pat_1 mail a@b.c", "en", ["USER", "mail", "a", "@", "b", ".", "c"]),
        ("#NeverAgain", "en", ["#", "never", "again"]),
        ("a\0b", "en", ["a", "b"]),
        ("見てhttps://example.org/x9。素敵", "ja", ["見", "て", "URL", "。", "素敵"]),
        ("@taro最悪だ", "ja", ["USER", "最悪", "だ"]),
        ("ｶﾒﾗがすごーーい（＾＿＾）", "ja", ["カメラ", "が", "すごい", "(^_^)"]),
        ("僕のゲーム\0終了", "ja", ["僕", "の", "ゲーム", "終了"]),
        ("電腦壞了[淚]", "zh", ["电脑", "坏", "了", "[泪]"]),
        ("@小明:不高兴", "zh", ["USER", ":", "不", "高兴"]),
        ("أَهْلاً", "ar", ["اهلا"]),
    ],
)
def test_tokens(text, lang, expected):
    assert DEFAULT.tokens(text, lang) == expected


def test_only_the_paper_preset_folds_faces():
    assert DEFAULT.tokens("(^_^) (T_T) :(", "ja") == ["(^_^)", "(T_T)", ":("]
    assert PAPER.tokens("(^_^) (T_T) :( [哈哈] #GoTeam", "ja") == [*["EMOTICON"] * 4, "#goteam"]


def test_spans_point_into_the_original():
    text = "&quot;ｶﾞｯｶﾘ&quot; すごーーい👍🏽"
    assert [text[t.start : t.end] for t in DEFAULT.spans(text, "ja")] == [
        "&quot;",
        "ｶﾞｯｶﾘ",
        "&quot;",
        "すごーーい",
        "👍🏽",
    ]


@given(posts, langs, st.sampled_from([DEFAULT, PAPER]))
def test_spans_are_the_tokens_in_order(text, lang, tokenizer):
    spans = tokenizer.spans(text, lang)
    assert [token.text for token in spans] == tokenizer.tokens(text, lang)
    assert all(0 <= token.start < token.end <= len(text) for token in spans)
    assert [token.start for token in spans] == sorted(token.start for token in spans)
    assert all(token.text.split() == [token.text] and "\ufe0f" not in token.text for token in spans)


@given(st.lists(posts, min_size=1, max_size=20), langs)
def test_many_posts_at_once_give_the_same_tokens(texts, lang):
    assert DEFAULT._in_bulk(texts, lang) == [DEFAULT.tokens(text, lang) for text in texts]


def test_real_posts_at_once_give_the_same_tokens(shared):
    from msa_core.recipes.corpus import read_source

    for name in ("ja_wrime", "zh_smp2020_virus", "multi_umsab"):
        rows = read_source(shared / "data", name).sample(1500, random_state=0)
        texts, codes = list(rows["text"]), list(rows["lang"])
        assert DEFAULT.tokenize(texts, codes) == list(map(DEFAULT.tokens, texts, codes))


def test_huge_japanese_text_is_cut_up_for_mecab():
    assert DEFAULT.tokens("猫 " * 100_000, "ja") == ["猫"] * 100_000


def test_threads_share_the_tagger():
    texts = ["駅の近くの店", "ひどい天気だった"] * 4
    results = {}
    threads = [
        threading.Thread(
            target=lambda n=n: results.update(
                {n: {tuple(DEFAULT.tokens(texts[n], "ja")) for _ in range(200)}}
            )
        )
        for n in range(len(texts))
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == {n: {tuple(DEFAULT.tokens(text, "ja"))} for n, text in enumerate(texts)}


def test_jieba_can_be_chosen():
    assert Tokenizer(chinese_segmenter="jieba").tokens("我们喜欢音乐[心]", "zh") == [
        "我们",
        "喜欢",
        "音乐",
        "[心]",
    ]
    with pytest.raises(MsaError, match="rjieba or jieba"):
        Tokenizer(chinese_segmenter="nlpir")


def test_emoji_tokens_display_as_emoji():
    assert [display_token(token) for token in ("EMOJI_2764", "EMOJI_X", "good")] == ["❤", "EMOJI_X", "good"]


def test_corpus_filter():
    others = [f"post {n}" for n in range(10)]
    raw = ["a", "RT @x: a", "", "a", "转发微博", *others, "a"]
    assert list(filter_corpus(raw)) == ["a", *others, "a"]


def test_the_command_prints_a_list_a_line(msa):
    assert msa("tokenize", input="Good :)\n\n最悪だ\n").stdout.splitlines() == [
        '["good", ":)"]',
        "[]",
        '["最悪", "だ"]',
    ]
    assert msa("tokenize", "--lang", "klingon", input="a").exit_code == 2
