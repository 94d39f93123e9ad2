"""What the Explore page remembers."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from msa_core.alignment.encoder_spaces import DEFAULT_WORDS as DEFAULT_ENCODED_WORDS
from msa_core.embeddings.projection import LayoutSettings
from msa_core.exploration.points import DEFAULT_WORDS
from msa_core.ui.common.state import State, in_address
from msa_core.ui.common.upload_state import Upload

# No item can have these names, which hold a colon.
PAPER_MAPS = ":tm-and-ot"
SAMPLE, UPLOAD, PASTED = ":sample", ":upload", ":pasted"
MAX_NEIGHBOURS, MAX_SEED = 100, 2**31 - 1

_LAYOUT_FIELDS = ("space", "show", "words", "posts", "view", "neighbours", "min_distance", "seed")


@dataclass
class EncoderSpaceState(State):
    """The form that builds an encoder space, and the job that it last started."""

    upload: Upload | None = None
    lang: str | None = None
    stored: list[str] = field(default_factory=list)
    limit: int = DEFAULT_ENCODED_WORDS
    name: str = ""
    job: str = ""

    @property
    def begun(self) -> bool:
        """Return whether the form holds any words, or has started a job."""
        return bool(self.upload or self.stored or self.job)


@dataclass
class ExploreState(State):
    """The space, the points and how they are drawn. ``layout`` is the key of the listed layout on show."""

    space: str = in_address(PAPER_MAPS)
    show: Literal["Words", "Posts"] = in_address("Words")
    colour: Literal["Language", "Sentiment"] = in_address("Language")
    model: str = in_address("starter")
    view: Literal["2D", "3D"] = in_address("2D")
    projection: Literal["UMAP", "PCA"] = in_address("UMAP")
    words: int = in_address(DEFAULT_WORDS)
    posts: str = in_address(SAMPLE)
    neighbours: Annotated[int, Meta(ge=2, le=MAX_NEIGHBOURS)] = in_address(LayoutSettings.neighbours)
    min_distance: Annotated[float, Meta(ge=0, le=1)] = in_address(LayoutSettings.min_distance)
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = in_address(LayoutSettings.seed)
    retrieval: str = in_address("cosine")
    layout: str | None = None
    links: int = 40
    word: str = "delicious"
    word_lang: str = ""
    upload: Upload | None = None
    pasted: str = ""
    separator: str = "auto"
    encoder: EncoderSpaceState = field(default_factory=EncoderSpaceState)

    @property
    def settings(self) -> LayoutSettings:
        """Return UMAP's settings."""
        return LayoutSettings(int(self.view[0]), self.neighbours, self.min_distance, self.seed)

    def layout_choices(self) -> dict[str, Any]:
        """Return the choices that decide which UMAP layout is drawn."""
        unused = "posts" if self.show == "Words" else "words"
        return {name: getattr(self, name) for name in _LAYOUT_FIELDS if name != unused}

    def open_layout(self, choices: dict[str, Any]) -> None:
        """Go back to the :meth:`layout_choices` of a fitted layout."""
        vars(self).update({name: choices[name] for name in _LAYOUT_FIELDS if name in choices})
        self.projection = "UMAP"
