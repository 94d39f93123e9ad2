"""Each export layout, on a post of our own and on the shared samples."""

import datetime as dt
import json

import pandas as pd
import pytest

from msa_core.data import read_posts
from tests.data.files import as_csv, as_xlsx, as_zip, cells, read

TEXT, ID, AT = "Tea & cake <3\n最高", "1800000000000000321", "2025-06-04T15:05:00"
ESCAPED = "Tea &amp; cake &lt;3\n最高"


def table_of(record, **dialect):
    return as_csv([record, record.values()], **dialect)


BRANDWATCH = {
    "Query Name": "Tea", "Date": "2025-06-04 15:05:00.0", "Snippet": "Tea &", "Page Type": "twitter",
    "Author": "mo", "Full Text": TEXT, "Resource Id": ID,
}  # fmt: skip
MELTWATER = {
    "Date": "04-Jun-2025 03:05PM", "Opening Text": "Tea &", "Hit Sentence": TEXT, "Influencer": "mo",
    "Tweet Id": f'"{ID}"', "Time": "3:05 PM",
}  # fmt: skip
TALKWALKER = {
    "url": f"http://twitter.com/mo/status/{ID}", "indexed": "05/06/25 01:00:00",
    "published": "04/06/25 15:05:00", "content_snippet": "Tea &", "content": TEXT, "sentiment": "5",
    "extra_author_attributes.short_name": "mo",
}  # fmt: skip
SPRINKLR = [
    ["UniversalMessageId", "SenderScreenName", "Message", "CreatedTime"],
    [ID, "mo", TEXT, dt.datetime.fromisoformat(AT)],
]
WEIBO = {"id": f"{ID}\t", "bid": "Qx1", "正文": TEXT, "日期": "2025-06-04", "完整日期": AT, "用户昵称": "mo"}
X_ARCHIVE = {
    "id_str": ID, "full_text": ESCAPED, "created_at": "Wed Jun 04 15:05:00 +0000 2025",
    "user": {"screen_name": "mo"},
}  # fmt: skip
X_PAGE = {
    "data": [
        {"id": ID, "text": "Tea…", "note_tweet": {"text": ESCAPED}, "author_id": "9", "created_at": AT + "Z"}
    ],
    "includes": {"users": [{"id": "9", "username": "mo"}], "tweets": [{"id": "1", "text": "quoted"}]},
    "meta": {"result_count": 1},
}
BLUESKY = {
    "uri": ID,
    "author": {"handle": "mo"},
    "record": {"text": TEXT, "createdAt": AT + "Z"},
    "labels": [],
}
MASTODON = {
    "id": ID, "created_at": AT + "Z", "account": {"acct": "mo", "created_at": "2020-01-01T00:00:00Z"},
    "content": '<p>Tea &amp; <a href="https://example.com">cake</a> &lt;3<br />最高</p>',
}  # fmt: skip
FILES = {
    "Brandwatch": ("a.csv", '"Report:","Mentions"\n"Brand:","Tea"\n\n' + table_of(BRANDWATCH)),
    "Meltwater": ("a.csv", table_of(MELTWATER, delimiter="\t").encode("utf-16")),
    "Talkwalker": ("a.csv", table_of(TALKWALKER)),
    "Sprinklr": ("a.xlsx", as_xlsx(Messages=SPRINKLR)),
    "weibo-crawler": ("a.csv", table_of(WEIBO).encode("utf-8-sig")),
    "X archive": ("tweets.js", "window.YTD.tweets.part0 = " + json.dumps([{"tweet": X_ARCHIVE}])),
    "X API": ("a.jsonl", json.dumps(X_PAGE) + '\n{"meta": {"result_count": 0}}\n'),
    "Bluesky": ("a.json", json.dumps({"feed": [{"post": BLUESKY}], "cursor": "x"})),
    "Mastodon": ("a.json", json.dumps([MASTODON])),
}


@pytest.mark.parametrize("layout", FILES)
def test_a_layout_gives_the_whole_plain_post_with_its_id_author_and_time(layout):
    name, content = FILES[layout]
    table = read(content, name)
    assert (table.layout, table.notes) == (layout, ())
    assert (cells(table), cells(table, "id"), cells(table, "author")) == ([TEXT], [ID], ["mo"])
    assert cells(table, "time")[0].isoformat() == AT + ("+00:00" if ".js" in name else "")


NOTE = {"id": ID, "published": AT + "Z", "content": MASTODON["content"], "contentMap": {"en": ""}}
RELATIVES = {
    "X search": {"statuses": [X_ARCHIVE], "search_metadata": {}},
    "X stream": {"data": X_PAGE["data"][0], "matching_rules": [{"id": "1", "tag": "tea"}]},
    "Mastodon archive": {"id": "outbox.json", "orderedItems": [{"object": "a boost"}, {"object": NOTE}]},
    "Reddit": {"data": {"children": [{"data": {"id": ID, "body": TEXT, "created_utc": 1749049500.0}}]}},
    "snscrape": [{"id": int(ID), "rawContent": TEXT, "content": TEXT, "date": AT + "Z"}],
    "MongoDB": [{"id": ID, "text": TEXT, "created_at": {"$date": AT + "Z"}}],
}


@pytest.mark.parametrize("tool", RELATIVES)
def test_json_that_is_like_a_known_layout_is_read_too(tool):
    table = read(json.dumps(RELATIVES[tool]), "a.json")
    assert (cells(table), cells(table, "id")) == ([TEXT], [ID])
    assert cells(table, "time")[0].isoformat() == AT + "+00:00"


def test_a_bluesky_accounts_own_records_are_read():
    uri = "at://did:plc:mo/app.bsky.feed.post/3k"
    table = read(json.dumps({"records": [{"uri": uri, "value": BLUESKY["record"]}]}), "a.json")
    assert (table.layout, cells(table), cells(table, "id")) == ("Bluesky", [TEXT], [uri])


def test_a_repost_that_x_cut_short_is_made_whole():
    repost = {"id": ID, "text": "RT @jo: Tea…", "referenced_tweets": [{"type": "retweeted", "id": "1"}]}
    page = {**X_PAGE, "data": [repost], "includes": {"tweets": [{"id": "1", "text": ESCAPED}]}}
    assert cells(read(json.dumps(page), "a.json")) == [f"RT @jo: {TEXT}"]


@pytest.mark.parametrize("days", [("04/06/25", "30/06/25"), ("25/06/04", "25/06/30")])
def test_talkwalker_writes_the_day_or_the_year_first(days):
    rows = [{**TALKWALKER, "published": day}.values() for day in days]
    assert [f"{time:%F}" for time in cells(read(as_csv([TALKWALKER, *rows])), "time")] == [
        "2025-06-04",
        "2025-06-30",
    ]


def test_a_boost_has_the_text_of_the_boosted_status():
    boost = {**MASTODON, "id": "2", "content": "", "reblog": MASTODON}
    assert cells(read(json.dumps([boost]), "a.json")) == [TEXT]


def test_msa_read_gives_what_is_expected_of_the_shared_exports(msa, shared):
    folder = shared / "cases" / "exports"
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert len(expected) >= 11
    for name, wanted in expected.items():
        rows = [json.loads(line) for line in msa("read", folder / name).stdout.splitlines()]
        assert {f"{key}s": [row[key] for row in rows] for key in ("text", "id", "time")} == wanted, name


SECONDS = 1749049500
X_GRAPH = {
    "rest_id": ID, "core": {"user_results": {"result": {"legacy": {"name": "Mo C", "screen_name": "mo"}}}},
    "legacy": {"full_text": ESCAPED, "created_at": X_ARCHIVE["created_at"]},
}  # fmt: skip
COLLECTED = {
    "X": X_GRAPH,
    "X, long": {
        **X_GRAPH,
        "legacy": {**X_GRAPH["legacy"], "full_text": "Tea…"},
        "note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}},
    },
    "Instagram": {"caption": {"text": TEXT}, "taken_at": SECONDS, "user": {"username": "mo"}},
    "Instagram's graph": {
        "edge_media_to_caption": {"edges": [{"node": {"text": TEXT}}]},
        "taken_at_timestamp": SECONDS,
        "owner": {"username": "mo"},
    },
    "TikTok": {"desc": TEXT, "createTime": SECONDS, "author": {"uniqueId": "mo", "signature": "I like tea"}},
    "TikTok comment": {"text": TEXT, "create_time": SECONDS, "user": {"unique_id": "mo"}},
}
SCRAPED = {
    "MediaCrawler": {
        "note_id": ID, "content": TEXT, "create_time": SECONDS, "last_modify_ts": 1759000000000,
        "nickname": "mo",
    },
    "twitwi": {
        "id": ID, "timestamp_utc": SECONDS, "local_time": "2025-06-04T17:05:00", "user_screen_name": "mo",
        "text": TEXT, "user_name": "Mo C", "user_created_at": "2020-01-01T00:00:00",
    },
    "Google Play": {"reviewId": ID, "userName": "mo", "content": TEXT, "score": 2, "at": AT + "Z"},
}  # fmt: skip


@pytest.mark.parametrize("tool", [*COLLECTED, *SCRAPED])
def test_scrapers_give_the_post_with_its_own_time(tool):
    if tool in SCRAPED:
        table = read(table_of(SCRAPED[tool]))
    else:
        wrapper = {"item_id": ID, "timestamp_collected": 1759000000000, "source_platform": "example.com"}
        table = read(json.dumps({**wrapper, "data": COLLECTED[tool]}), "a.ndjson")
    assert (cells(table), cells(table, "id"), cells(table, "author")) == ([TEXT], [ID], ["mo"])
    assert (cells(table, "time")[0].isoformat(), table.notes) == (AT + "+00:00", ())
    assert cells(table, "rating") == [-1 if tool == "Google Play" else None]


REDDIT = [
    {"title": "Lid sticks", "selftext": "Any fix?", "score": 4},
    {"title": "Best kettle ever", "selftext": "", "score": 5},
    {"title": "Too loud", "selftext": "[removed]", "score": 1},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", as_csv([REDDIT[0], *(post.values() for post in REDDIT)])),
        ("a.json", json.dumps({"data": {"children": [{"kind": "t3", "data": post} for post in REDDIT]}})),
    ],
    ids=["table", "listing"],
)
def test_a_reddit_title_and_body_are_one_post(name, content):
    table = read(content, name)
    assert cells(table) == ["Lid sticks\n\nAny fix?", "Best kettle ever", "Too loud"]
    assert "rating" not in table.columns and "together" in table.notes[0]
    assert cells(read(content, name, text_column=table.columns["text"])) == ["Any fix?", "", "[removed]"]


def test_a_title_that_repeats_the_start_of_the_body_is_not_doubled():
    note = {"note_id": ID, "title": "汤很鲜", "desc": "汤很鲜，还会再来", "last_modify_ts": 1}
    assert cells(read(table_of(note))) == ["汤很鲜，还会再来"]


def test_a_bare_weibo_repost_has_the_text_of_the_original():
    own = ["转发微博 \u200b", "Repost", "说得对", "转发微博"]
    rows = zip("abcd", own, ["汤很鲜"] * 3 + [""], strict=True)
    table = read(as_csv([["bid", "正文", "源微博正文"], *rows]))
    assert cells(table) == ["汤很鲜", "汤很鲜", "说得对", "转发微博"]
    assert table.original["正文"].tolist() == own and "源微博正文" in table.notes[0]


def test_a_repost_of_api_v1_is_whole_and_lacks_the_originals_count():
    original = {**X_ARCHIVE, "retweet_count": 500, "favorite_count": 9}
    repost = {**X_ARCHIVE, "full_text": "RT @mo: Tea…", "retweet_count": 500, "retweeted_status": original}
    for table in (
        read(json.dumps([original, repost]), "a.json"),
        read(pd.json_normalize([original, repost]).to_csv(index=False)),
    ):
        assert (cells(table)[1], cells(table, "engagement")) == (f"RT @mo: {TEXT}", [509, 0])


def test_a_repost_is_known_by_its_text_or_by_a_column():
    post = {"id": ID, "text": "RT @jo: Tea", "public_metrics": {"retweet_count": 500, "like_count": 0}}
    assert cells(read(json.dumps({"data": [post]}), "a.json"), "engagement") == [0]
    table = read("text,is_retweet,retweet_count\nTea,TRUE,500\nTea,FALSE,500\n")
    assert cells(table, "engagement") == [0, 500] and "original's count" in table.notes[0]


def test_an_archives_long_posts_are_made_whole(tmp_path):
    whole = "Tea & cake. " * 30 + "Never again."
    texts = [f"@jo {whole[:270].replace('&', '&amp;')}… https://t.co/x1", "Tea &amp; cake."]
    times = [X_ARCHIVE["created_at"], "Thu Jun 05 10:00:00 +0000 2025"]
    posts = [
        {"tweet": {**X_ARCHIVE, "full_text": a, "created_at": b}} for a, b in zip(texts, times, strict=True)
    ]
    notes = [{"noteTweet": {"noteTweetId": "7", "createdAt": AT + ".000Z", "core": {"text": whole}}}]
    files = {
        "tweets.js": "window.YTD.tweets.part0 = " + json.dumps(posts),
        "note-tweet.js": "window.YTD.note_tweet.part0 = " + json.dumps(notes),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    zipped = read(as_zip({f"data/{name}": content for name, content in files.items()}), "archive.zip")
    assert cells(zipped) == cells(read_posts(tmp_path / "tweets.js")) == [whole, "Tea & cake."]
    assert "note-tweet.js" in read(files["tweets.js"], "tweets.js").notes[0]


def test_rows_that_meltwater_left_without_text_are_explained():
    table = read(as_csv([MELTWATER, MELTWATER.values(), {**MELTWATER, "Hit Sentence": ""}.values()]))
    assert cells(table) == [TEXT, ""]
    assert "no text in 1 of the rows" in table.notes[0] and "Reddit" in table.notes[0]
