"""The exports of commercial listening tools."""

from msa_core.data.layouts.base import Layout

# Its titles and snippets are cut short.
BRANDWATCH = Layout(
    "Brandwatch",
    signature=("Query Name", "Page Type"),
    columns={
        "text": ("Full Text", "Snippet"),
        "id": ("Resource Id",),
        "time": ("Date",),
        "topic": ("Query Name",),
        "reach": ("Reach (new)", "Reach", "Impressions", "X Followers", "Twitter Followers"),
    },
    withholds_text=True,
)

MELTWATER = Layout(
    "Meltwater",
    signature=("Hit Sentence",),
    columns={
        "text": ("Hit Sentence",),
        "id": ("Tweet Id", "Document ID"),
        "time": ("Date",),
        "topic": ("Input Name",),
        "author": ("Influencer", "Author Handle", "Author Name"),
    },
    withholds_text=True,
)

SPRINKLR = Layout(
    "Sprinklr",
    signature=("UniversalMessageId",),
    columns={
        "text": ("Message",),
        "id": ("UniversalMessageId",),
        "time": ("CreatedTime",),
        "author": ("SenderScreenName", "SenderListedName"),
        "reach": ("Sender Followers Count",),
    },
)

TALKWALKER = Layout(
    "Talkwalker",
    signature=("published", "indexed", "content"),
    columns={
        "text": ("content",),
        "time": ("published",),
        "author": ("extra_author_attributes.short_name", "extra_author_attributes.name"),
    },
    date_order="dmy",
    label_map="-5=negative,0=neutral,5=positive",
    id_in_url=True,
    withholds_text=True,
)
