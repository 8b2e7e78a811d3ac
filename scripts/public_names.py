"""List the public functions and classes of the `brain` package that Python finds, as JSON.

To record a release, run this with that release's `backend` on PYTHONPATH.
"""

import inspect
import json
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

_PREFIXES = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": ":"}


def parameters_of(value: object) -> list[str] | None:
    """`:name` is keyword-only, and `name=` has a default. None for what cannot be called."""
    try:
        signature = inspect.signature(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    return [
        _PREFIXES.get(p.kind.name, "") + p.name + ("" if p.default is p.empty else "=")
        for p in signature.parameters.values()
    ]


def public_names(module: ModuleType) -> Iterator[tuple[str, list[str] | None]]:
    """What it defines or lists in `__all__`, with the members of each class."""
    for name, value in vars(module).items():
        is_ours = getattr(value, "__module__", None) == module.__name__
        is_offered = is_ours or name in getattr(module, "__all__", ())
        if name.startswith("_") or not (is_offered and callable(value)):
            continue
        yield name, parameters_of(value)
        for member in vars(value) if inspect.isclass(value) and is_ours else ():
            if not member.startswith(("_", "model_")):
                yield f"{name}.{member}", parameters_of(getattr(value, member, None))


def main() -> None:
    package = import_module("brain")
    modules = sorted(found.name for found in pkgutil.walk_packages(package.__path__, "brain."))
    lines = [
        f"{json.dumps(f'{module}:{name}')}: {json.dumps(parameters)}"
        for module in modules
        if not module.endswith("__main__")
        for name, parameters in public_names(import_module(module))
    ]
    print("{\n" + ",\n".join(lines) + "\n}")


if __name__ == "__main__":
    main()
