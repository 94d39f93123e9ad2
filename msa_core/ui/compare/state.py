"""What the Compare page remembers."""

from dataclasses import dataclass, field

from msa_core.ui.common.posts_choice import PostsChoice
from msa_core.ui.common.state import State, in_address


@dataclass
class CompareState(State):
    """The open tab, the runs and what is shown of them, and the form that scores more.

    Until the user has chosen ``runs``, those on the newest run's posts are shown.
    """

    tab: str = in_address("Shipped models")
    test: str = in_address("headline")
    runs: list[str] = in_address([])
    runs_chosen: bool = False
    lang: str = in_address("all")
    measure: str = ""
    scale: str = ""
    rerun: bool = False
    posts: PostsChoice = field(default_factory=lambda: PostsChoice("compare-posts"))
    split: str = "test"
    models: list[str] = field(default_factory=lambda: ["starter"])
    hub: str = ""
    watched: set[str] = field(default_factory=set)
