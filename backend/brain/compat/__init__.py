"""Keeps released Python names importable after they have moved or been superseded.

`moved.py` lists them. A superseded function's code lives in this package too. Nothing else in
Brain imports these names, and new ones are offered only in `brain.api`.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from brain.compat.moved import MOVED


def install() -> None:
    """Every start of Brain comes here, so nothing that is listed is loaded until it is used."""
    sys.meta_path.insert(0, _Finder())


class _Finder:
    """Supplies a listed module that is gone, and adds the listed names to one that remains."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # A folder that holds only stale bytecode has none.
            spec.loader = _SourceLoader(name, spec.origin)
            return spec
        is_package = any(other.startswith(f"{name}.") for other in MOVED)
        return ModuleSpec(name, _EmptyLoader(), is_package=is_package)  # type: ignore[arg-type]


class _SourceLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_moved_names(module)


class _EmptyLoader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _add_moved_names(module)


def _add_moved_names(module: ModuleType) -> None:
    places = MOVED[module.__name__]

    def look_up(name: str) -> object:
        if name.startswith("_") or not (place := places.get(name) or places.get("*")):
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        home, _, new_name = place.partition(":")
        return getattr(import_module(home), new_name or name)

    vars(module)["__getattr__"] = look_up
