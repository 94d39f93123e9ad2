"""Each sort of line in the table of moves, on an invented package."""

import dataclasses
import inspect
import pickle
import subprocess
import sys

import pytest

FILES = {
    "__init__.py": """
from msa_core.aliases import Aliases
Aliases(
    "shop",
    {"old": "new", "old.single": "tools", "older": "old.single"},
    {"old.single:weigh": "new.scales:measure", "tools:MOST": "tools:MAX"},
    {"tools:Box.chances": "probabilities", "tools:Box.things": "items", "tools:Box.doubt": "low"},
    {"tools:cut(most)": "limit", "tools:Box.probabilities(thing)": "item", "tools:Box.of(thing)": "item"},
).install()
""",
    "new/__init__.py": "",
    "new/scales.py": "def measure(): return 3",
    "tools.py": """
from dataclasses import dataclass
MAX = 2
def cut(text, limit=None): return text[: limit or MAX]
@dataclass(frozen=True)
class Box:
    items: int
    def probabilities(self, item): return item
    def answer(self): return self.probabilities(1)
    @classmethod
    def of(cls, item): return cls(item)
    @property
    def low(self): return self.items < 2
class Crate(Box):
    def probabilities(self, item): return -item
if __name__ == "__main__":
    print("ran")
""",
}


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "shop" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "shop"]:
        del sys.modules[name]


def test_a_moved_module_gives_the_same_objects_however_it_is_imported():
    import shop.new.scales
    import shop.old.scales
    from shop import older, tools
    from shop.old import scales, single

    assert scales is shop.old.scales and scales.measure is shop.new.scales.measure
    assert single.Box is older.Box is tools.Box
    assert single.weigh is older.weigh is scales.measure
    starred = {}
    exec("from shop.old.single import *", starred)
    assert {"weigh", "cut", "MOST"} <= starred.keys()
    assert pickle.loads(b"cshop.old.single\nBox\n.") is tools.Box
    with pytest.raises(ModuleNotFoundError):
        import shop.old.absent
    with pytest.raises(ImportError):
        from shop.old.single import absent  # noqa: F401


def test_setting_an_old_name_reaches_the_code(monkeypatch):
    from shop.tools import cut

    with monkeypatch.context() as patch:
        patch.setattr("shop.old.single.MOST", 3)
        patch.setattr("shop.old.single.MOST", 1)
        assert cut("abc") == "a"
    assert cut("abc") == "ab"


def test_renamed_arguments_fields_and_methods_answer_to_both_names():
    from shop.tools import Box, Crate, cut

    assert cut("abc", most=1) == cut("abc", limit=1) == "a"
    assert list(inspect.signature(cut).parameters) == ["text", "most"]
    box = Box(things=1)
    assert box == Box(items=1) == Box.of(thing=1) and (box.things, box.doubt) == (1, True)
    assert dataclasses.replace(box, things=5).items == 5
    assert (box.chances(thing=2), Crate(1).chances(thing=2)) == (2, -2)


def test_a_subclass_may_override_a_method_by_its_old_name():
    from shop.tools import Box

    class Mine(Box):
        def chances(self, thing):
            return super().chances(thing) + 10

    assert Mine(1).answer() == 11


def test_a_moved_module_runs_as_a_script(tmp_path):
    assert (
        subprocess.check_output([sys.executable, "-m", "shop.old.single"], cwd=tmp_path, text=True) == "ran\n"
    )
