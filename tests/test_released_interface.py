"""All that the first release offered still works. Add a line to msa_core/moves.py; keep the snapshot."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

from msa_core import moves
from tests.fixtures.interface import flag_lines, members, signature

ROOT = Path(__file__).parents[1]
RELEASED = (ROOT / "tests/fixtures/interface-1.txt").read_text().splitlines()


def arguments_of(text):
    """Return the positional names in order, then all names, the required ones, and the stars."""
    found = ast.parse(f"def f{text}: ...").body[0].args
    positional = [each.arg for each in (*found.posonlyargs, *found.args)]
    keywords = dict(zip((each.arg for each in found.kwonlyargs), found.kw_defaults, strict=True))
    required = {*positional[: len(positional) - len(found.defaults)]}
    required |= {name for name, default in keywords.items() if default is None}
    stars = {star for star in ("vararg", "kwarg") if getattr(found, star)}
    return positional, {*positional, *keywords}, required, stars


def fault(line):
    path, bracket, arguments = line.partition("(")
    module, _, name = path.partition(":")
    owner, _, member = name.partition(".")
    try:
        value = importlib.import_module(module)
        value = getattr(value, owner) if owner else value
    except (ImportError, AttributeError) as error:
        return str(error)
    if member and not hasattr(value, member) and member not in members(value):
        return "the member is gone"
    if not bracket:
        return None
    now = signature(getattr(value, member) if member else value)
    (order, names, required, stars), was = arguments_of(now or "()"), arguments_of(bracket + arguments)
    if order[: len(was[0])] != was[0] or not (was[1] <= names and required <= was[2] and was[3] <= stars):
        return f"it now takes {now}"
    return None


def test_every_released_module_name_and_argument_still_works():
    faults = [f"{line}: {why}" for line in RELEASED if line.startswith("msa_core") and (why := fault(line))]
    assert not faults, "\n".join(faults)


def test_every_released_command_and_flag_is_still_in_the_help():
    assert {line for line in RELEASED if not line.startswith("msa_core")} <= set(flag_lines())


def test_every_line_of_the_table_leads_somewhere():
    for new in [*moves.MODULES.values(), *moves.NAMES.values()]:
        resolve_name(f"msa_core.{new}")
    for key, new in moves.MEMBERS.items():
        assert new in members(resolve_name(f"msa_core.{key.rpartition('.')[0]}")), key
    for key, new in moves.ARGUMENTS.items():
        code = inspect.unwrap(resolve_name(f"msa_core.{key.partition('(')[0]}")).__code__
        assert new in code.co_varnames, key


def test_the_project_itself_imports_no_old_path():
    old = re.compile(rf"(?:from|import) msa_core\.(?:{'|'.join(map(re.escape, moves.MODULES))})\b")
    files = [file for folder in ("msa_core", "pages", "benchmarks") for file in (ROOT / folder).rglob("*.py")]
    assert [file for file in files if old.search(file.read_text("utf-8"))] == []


def test_an_old_path_imports_first_in_a_fresh_process():
    code = "from msa_core.workflows import loading; print(loading.load_model('starter').name)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "starter\n"
