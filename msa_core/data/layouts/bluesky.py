"""Bluesky's search and feed replies. A post's id is its ``at://`` address."""

from typing import Any

from msa_core.data.layouts.base import Layout, Record


def _is_post(value: Any) -> bool:
    return isinstance(value, dict) and "uri" in value and isinstance(value.get("record"), dict)


def _unpack(value: Record) -> list[Record] | None:
    if "/app.bsky.feed.post/" in str(value.get("uri")) and isinstance(value.get("value"), dict):
        return [_post({"uri": value["uri"], "record": value["value"]})]  # From an account's own records.
    items = value.get("posts") or value.get("feed") or [value]
    if not isinstance(items, list) or not isinstance(items[0], dict):
        return None
    if not _is_post(items[0].get("post", items[0])):
        return None
    return [_post(item.get("post", item)) for item in items]


def _post(post: Record) -> Record:
    """Add the link and the language, which is left to detection if the post lists several."""
    langs = post["record"].get("langs") or []
    author, _, key = post["uri"].removeprefix("at://").partition("/app.bsky.feed.post/")
    link = f"https://bsky.app/profile/{author}/post/{key}" if key else None
    return {**post, "lang": langs[0] if len(langs) == 1 else None, "url": link}


BLUESKY = Layout(
    "Bluesky",
    signature=("uri", "record.text"),
    columns={
        "text": ("record.text",),
        "id": ("uri",),
        "time": ("record.createdAt", "indexedAt"),
        "label": (),  # Its labels are moderators' flags.
        "author": ("author.handle",),
    },
    unpack=_unpack,
)
