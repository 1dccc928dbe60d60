"""Methods from the user's own files, reloaded when a file is edited."""

import hashlib
import os
import sys
import threading
import traceback
import types
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cbir.errors import CbirError
from cbir.methods import registry

# In the environment, so that the dashboard's process inherits it.
_VARIABLE = "CBIR_PLUGINS"


@dataclass(frozen=True)
class _Loaded:
    source: bytes | None
    names: tuple[str, ...] = ()
    problem: str | None = None


_loaded: dict[Path, _Loaded] = {}
_loading = threading.RLock()


def add_plugin_files(files: Iterable[str | os.PathLike[str]]) -> None:
    """Have ``load_plugins`` read these files, here and in child processes."""
    paths = [Path(file).expanduser().resolve() for file in files]
    for path in paths:
        if not path.is_file():
            raise CbirError(f"There is no plugin file {path}.")
    if paths:
        os.environ[_VARIABLE] = os.pathsep.join(map(str, [*_plugin_files(), *paths]))


def load_plugins() -> list[str]:
    """Bring the plugin files' methods up to date. Returns a message for each broken file."""
    return list(filter(None, (_refreshed(path).problem for path in _plugin_files())))


def load_plugin(file: str | os.PathLike[str]) -> tuple[str, ...]:
    """Run a Python file and register the methods that it defines. Returns their names."""
    loaded = _refreshed(Path(file).expanduser().resolve())
    if loaded.problem:
        raise CbirError(loaded.problem)
    return loaded.names


def _plugin_files() -> list[Path]:
    named = filter(None, os.environ.get(_VARIABLE, "").split(os.pathsep))
    return list(dict.fromkeys(Path(name).resolve() for name in named))


def _refreshed(path: Path) -> _Loaded:
    with _loading:
        before, source = _loaded.get(path, _Loaded(None)), None
        try:
            source = path.read_bytes()
            if source == before.source:
                return before
            after = _Loaded(source, _register_methods(path, source))
        except (Exception, SystemExit) as error:
            problem = f"Plugin {path.name} was not loaded: {_cause(error, path)}"
            after = _Loaded(source, problem=problem)
        for name in set(before.names) - set(after.names):
            registry.unregister(name)
        _loaded[path] = after
        return after


def _register_methods(path: Path, source: bytes) -> tuple[str, ...]:
    from cbir.methods.base import Ranker

    digest = hashlib.sha256(source).hexdigest()[:16]
    # Compiled from the bytes: Python's bytecode cache misses an edit within the same second.
    module = types.ModuleType(f"cbir_plugin_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]  # so that Dask sends the classes by value
    defined = {
        value.name: value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Ranker)
        and value.__module__ == module.__name__
        and "name" in vars(value)
    }
    if not defined:
        raise CbirError('it defines no subclass of cbir.Method with a name, as in name = "mine".')
    taken = {n: other for other, loaded in _loaded.items() if other != path for n in loaded.names}
    for name, method_class in defined.items():
        if name in taken:
            raise CbirError(f"{taken[name].name} already defines a method named {name}.")
        registry.check_registrable(method_class)
    for method_class in defined.values():
        method_class.code_digest = digest
        registry.register(method_class)
    return tuple(defined)


def _cause(error: BaseException, path: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == str(path)]
    kind = "" if isinstance(error, CbirError) else f"{type(error).__name__}: "
    return f"{''.join(lines[-1:])}{kind}{error}"
