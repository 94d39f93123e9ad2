"""Zeeschuimer's JSON Lines: each platform's own object under ``data``, beside the time of collection."""

from typing import Any

from msa_core.data.layouts.base import Layout, Record
from msa_core.data.layouts.mastodon import plain_text
from msa_core.data.layouts.x import graph_text

# Where X, Instagram, Threads, TikTok, Douyin, Weibo and others keep each field. The first that is there wins.
_PATHS = {
    "text": "caption.text edge_media_to_caption.edges.0.node.text commentary.text.text text_raw desc text",
    "created_at": "legacy.created_at taken_at taken_at_timestamp createTime create_time created_at",
    "author": "core.user_results.result.core.screen_name core.user_results.result.legacy.screen_name "
    "user.screen_name user.username owner.username author.uniqueId user.unique_id account.acct "
    "author.nickname user.nickname author",
    "lang": "legacy.lang",
    "likes": "legacy.favorite_count like_count edge_media_preview_like.count stats.diggCount "
    "statistics.digg_count digg_count attitudes_count",
    "replies": "legacy.reply_count comment_count edge_media_to_comment.count stats.commentCount "
    "statistics.comment_count comments_count",
    "reposts": "legacy.retweet_count stats.shareCount statistics.share_count reposts_count",
    "views": "views.count play_count stats.playCount",
}


def _unpack(value: Record) -> list[Record] | None:
    post = value.get("data")
    if "timestamp_collected" not in value or not isinstance(post, dict):
        return None
    found = {"id": value.get("item_id") or post.get("id")}
    for field, paths in _PATHS.items():
        cells = (_at(post, path) for path in paths.split())
        found[field] = next((cell for cell in cells if isinstance(cell, str | int | float)), None)
    if _at(post, "legacy.full_text") is not None:
        found["text"] = graph_text(post)
    elif found["text"] is None and isinstance(post.get("content"), str):
        found["text"] = plain_text(post["content"])
    return [{**value, **{field: cell for field, cell in found.items() if cell is not None}}]


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(value, list):
            value = value[0] if value and key == "0" else None
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


ZEESCHUIMER = Layout("Zeeschuimer", signature=("timestamp_collected", "source_platform"), unpack=_unpack)
