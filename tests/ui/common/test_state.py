import gc
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Literal
from urllib.parse import parse_qs

import msgspec
import pytest

from msa_core.ui.common import browser_tab
from msa_core.ui.common.browser_tab import Tab, inherit, keep
from msa_core.ui.common.state import State, in_address
from msa_core.ui.common.upload_state import Upload


@dataclass
class Example(State):
    view: Literal["2D", "3D"] = in_address("2D")
    pairs: Annotated[int, msgspec.Meta(ge=1)] = in_address(100)
    maps: list[str] = in_address(["tm"])
    name: str = in_address("starter")
    days: tuple[date, date] | None = in_address(None)
    posts: list[str] = field(default_factory=list)
    upload: Upload = field(default_factory=Upload)


def opened(query, state=None):
    state = state or Example()
    return state, state.read_address(parse_qs(query, keep_blank_values=True))


@pytest.mark.parametrize(
    "choices",
    [
        {"view": "3D", "pairs": 7, "maps": ["tm", "ot"], "name": "日本 & co"},
        {"maps": [], "name": ""},
        {"name": "2024", "days": (date(2025, 3, 1), date(2025, 3, 9))},
    ],
)
def test_an_address_restores_its_choices_and_holds_no_posts(choices):
    address = Example(**choices, posts=["secret"]).address()
    state, refused = opened(address)
    assert {name: getattr(state, name) for name in choices} == choices
    assert "secret" not in address
    assert not refused


def test_a_bad_address_is_named_and_cannot_set_other_fields():
    state, refused = opened("view=4D&pairs=-1&posts=x")
    assert (state.view, state.pairs, state.posts, refused) == ("2D", 100, [], ["view", "pairs"])


def test_a_bookmark_wins_over_memory_but_a_bare_address_does_not():
    assert opened("pairs=5", Example(view="3D"))[0].view == "2D"
    assert opened("", Example(view="3D"))[0].view == "3D"


def test_a_duplicated_tab_goes_its_own_way_and_another_user_gets_nothing():
    first, second, stranger = Tab("ann", states={Example: Example(posts=["a"])}), Tab("ann"), Tab("bo")
    keep(first)
    inherit(second, first.token)
    inherit(stranger, first.token)
    second.states[Example].posts.append("b")
    second.states[Example].upload.confirmed = True
    assert second.states[Example].posts == ["a", "b"]
    assert (first.states[Example].posts, first.states[Example].upload.confirmed) == (["a"], False)
    assert not stranger.states


def test_closed_tabs_are_let_go(monkeypatch):
    monkeypatch.setattr(browser_tab, "MAX_RECENT_TABS", 2)
    tokens = []
    for _ in range(3):
        keep(tab := Tab("", states={Example: Example()}))
        tokens.append(tab.token)
    gc.collect()
    heirs = [Tab("") for _ in tokens]
    for heir, token in zip(heirs, tokens, strict=True):
        inherit(heir, token)
    assert [bool(heir.states) for heir in heirs] == [False, True, True]
