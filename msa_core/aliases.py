"""The import hook that keeps every old name in :mod:`msa_core.moves` working."""

import functools
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

Table = Mapping[str, str]


class Aliases:
    """Find the modules of ``package`` that moved, and add old names to those that still exist."""

    def __init__(self, package: str, modules: Table, names: Table, members: Table, arguments: Table) -> None:
        self.package = package
        self.modules = {f"{package}.{old}": f"{package}.{new}" for old, new in modules.items()}
        self.names, self.members, self.arguments = map(self._by_module, (names, members, arguments))

    def _by_module(self, table: Table) -> dict[str, dict[str, str]]:
        grouped: dict[str, dict[str, str]] = {}
        for key, new in table.items():
            module, _, old = key.partition(":")
            grouped.setdefault(f"{self.package}.{module}", {})[old] = new
        return grouped

    def install(self) -> None:
        """Put the hook ahead of Python's own finders."""
        sys.meta_path.insert(0, self)

    def new_path(self, module: str) -> str | None:
        """Return where a module went, by its own line or its nearest package's; None if it stayed."""
        old = module
        while old and old not in self.modules:
            old = old.rpartition(".")[0]
        return self.modules[old] + module.removeprefix(old) if old else None

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        """Return how to load a module that the table names, and None for any other."""
        if not name.startswith(f"{self.package}."):
            return None
        if new := self.new_path(name):
            found = importlib.util.find_spec(new)
            if found is None:
                return None
            is_package = found.submodule_search_locations is not None
            loader: Any = _MovedLoader(self, new)
            return ModuleSpec(name, loader, is_package=is_package)
        if name in self.names or name in self.members or name in self.arguments:
            finders = (each for each in sys.meta_path if not isinstance(each, Aliases))
            spec = next(filter(None, (each.find_spec(name, path) for each in finders)), None)
            if spec is not None:
                loader = _ExtendingLoader(self, spec.loader)
                spec.loader = loader
            return spec
        return None

    def add_names(self, module: ModuleType, successor: ModuleType | None = None) -> None:
        """Let a module read and set its old names, and any name of its ``successor``, where they are now."""
        moved = self.names.get(module.__name__, {})
        replaced: dict[str, list[Any]] = {}

        def home(name: str) -> tuple[ModuleType, str] | None:
            if name in moved:
                path, _, new = moved[name].partition(":")
                return importlib.import_module(f"{self.package}.{path}"), new
            return (successor, name) if successor and not name.startswith("__") else None

        class Aliased(ModuleType):
            def __getattr__(_, name: str) -> Any:
                if name == "__all__":
                    return [each for each in dir(module) if not each.startswith("_")]
                if name.isidentifier() and f"{module.__name__}.{name}" in self.modules:
                    return importlib.import_module(f"{module.__name__}.{name}")
                if (found := home(name)) is None or not hasattr(*found):
                    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
                value = getattr(*found)
                if inspect.ismodule(value) and value.__name__ == f"{found[0].__name__}.{name}":
                    return importlib.import_module(f"{module.__name__}.{name}")
                return value

            def __setattr__(_, name: str, value: Any) -> None:
                is_submodule = value is sys.modules.get(f"{module.__name__}.{name}", module)
                if not is_submodule and (found := home(name)) and hasattr(*found):
                    replaced.setdefault(name, []).append(getattr(*found))
                    setattr(*found, value)
                else:
                    vars(module)[name] = value

            def __delattr__(_, name: str) -> None:
                if replaced.get(name) and (found := home(name)):  # How a mock undoes its patch.
                    setattr(*found, replaced[name].pop())
                else:
                    ModuleType.__delattr__(module, name)

            def __dir__(_) -> list[str]:
                return sorted({*vars(module), *moved, *(dir(successor) if successor else ())})

        module.__class__ = Aliased

    def extend(self, module: ModuleType) -> None:
        """Add old argument, member and top-level names to a module that has just run."""
        renamed: dict[str, dict[str, str]] = {}
        for key, new in self.arguments.get(module.__name__, {}).items():
            function, _, old = key.removesuffix(")").partition("(")
            renamed.setdefault(function, {})[old] = new
        for function, arguments in renamed.items():
            owner, _, name = function.rpartition(".")
            if owner:
                _for_subclasses(getattr(module, owner), functools.partial(_accept, name, arguments))
            else:
                _accept(name, arguments, module)
        for key, new in self.members.get(module.__name__, {}).items():
            owner, _, old = key.partition(".")
            _for_subclasses(getattr(module, owner), functools.partial(_alias_member, old, new))
        if module.__name__ in self.names:
            self.add_names(module)


class _MovedLoader:
    """Load an old module path as a view of the module that succeeded it."""

    def __init__(self, aliases: Aliases, new: str) -> None:
        self.aliases, self.new = aliases, new

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        successor = importlib.import_module(self.new)
        module.__doc__, module.__file__ = successor.__doc__, successor.__file__
        self.aliases.add_names(module, successor)

    def get_code(self, name: str) -> CodeType:
        """Return what ``python -m`` runs."""
        run = f"__import__('runpy').run_module({self.new!r}, run_name='__main__', alter_sys=True)"
        return compile(run, name, "exec")


class _ExtendingLoader:
    """Load a module with its own loader, then add its old names."""

    def __init__(self, aliases: Aliases, loader: Any) -> None:
        self.aliases, self.loader = aliases, loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self.loader.exec_module(module)
        self.aliases.extend(module)


class _Attribute:
    """An old name for a field, an instance attribute or a class constant."""

    def __init__(self, new: str) -> None:
        self.new = new

    def __get__(self, instance: Any, owner: type) -> Any:
        return getattr(owner if instance is None else instance, self.new)

    def __set__(self, instance: Any, value: Any) -> None:
        setattr(instance, self.new, value)


def _for_subclasses(cls: Any, change: Callable[[Any], None]) -> None:
    """Apply ``change`` to a class and to every subclass, those defined later included."""
    earlier = vars(cls).get("__init_subclass__")

    def on_subclass(subclass: Any, **options: Any) -> None:
        (earlier.__get__(None, subclass) if earlier else super(cls, subclass).__init_subclass__)(**options)
        change(subclass)

    cls.__init_subclass__ = classmethod(on_subclass)
    family = [cls]
    for each in family:
        change(each)
        family += each.__subclasses__()


def _alias_member(old: str, new: str, cls: Any) -> None:
    """Give a member both names, so that a caller and a subclass may each use either."""
    own = vars(cls)
    if old in own and new not in own:
        setattr(cls, new, own[old])
    if inspect.isroutine(own.get(new)) and not isinstance(own[new], functools.cached_property):
        setattr(cls, old, own[new])
    elif not inspect.isroutine(inspect.getattr_static(cls, old, None)):
        setattr(cls, old, own[new] if isinstance(own.get(new), property) else _Attribute(new))
    _accept("__init__", {old: new}, cls)


def _accept(name: str, renamed: Table, owner: Any) -> None:
    """Let the function ``name`` of a module or class take old keywords. Its signature shows those."""
    member = vars(owner).get(name)
    function: Any = getattr(member, "__func__", member)
    if not callable(function):
        return
    signature = inspect.signature(function)
    old_names = {new: old for old, new in renamed.items() if new in signature.parameters}
    if not old_names:
        return

    @functools.wraps(function)
    def accepting(*args: Any, **kwargs: Any) -> Any:
        for new, old in old_names.items():
            if old in kwargs:
                kwargs[new] = kwargs.pop(old)
        return function(*args, **kwargs)

    shown = [each.replace(name=old_names.get(each.name, each.name)) for each in signature.parameters.values()]
    vars(accepting)["__signature__"] = signature.replace(parameters=shown)
    setattr(owner, name, accepting if member is function else type(member)(accepting))
