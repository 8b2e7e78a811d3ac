"""Reading a guard, and refusing one that could lock its user out."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from brain.errors import InvalidInputError
from brain.memory.globs import glob_matches
from brain.memory.model import Guard
from brain.memory.spelling import did_you_mean

_MAX_PATTERN_CHARACTERS = 1000
_MAX_GLOBS = 50
# A guard that stops most of these stops everything.
_ORDINARY_TEXTS = ("ls -la", "git status", "cd src", "echo 1", "make test", "x = f(y)", "pwd")
_ORDINARY_PATHS = ("README.md", "src/main.py", "a/b/c.ts", "lib/x.go", "docs/z.txt", "Makefile")


def read_guard(value: Any) -> Guard:
    """A guard from its header or tool form. Raises InvalidInputError."""
    if not isinstance(value, Mapping):
        raise InvalidInputError("a guard is a map with `command`, `code` or `path`")
    given = {str(key).lower(): item for key, item in value.items() if item is not None}
    if unknown := sorted(given.keys() - set(Guard._fields)):
        raise InvalidInputError(
            f"a guard has no key `{unknown[0]}`; use {', '.join(Guard._fields)}"
            + did_you_mean(unknown[0], Guard._fields)
        )
    level = _text(given, "level").strip().lower() or "remind"
    if level not in ("remind", "block"):
        raise InvalidInputError(
            f"a guard's level is remind or block, not {level[:40]!r}"
            + did_you_mean(level, ("remind", "block"))
        )
    guard = Guard(
        command=_text(given, "command"),
        code=_text(given, "code"),
        files=_globs(given, "files"),
        replacement=_text(given, "replacement") if "replacement" in given else None,
        path=_globs(given, "path"),
        level="block" if level == "block" else "remind",
    )
    _check(guard)
    return guard


def guard_as_mapping(guard: Guard) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in guard._asdict().items():
        if isinstance(value, tuple):
            value = value[0] if len(value) == 1 else list(value)
        if value or (key == "replacement" and value is not None):
            mapping[key] = value
    return mapping


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    """RE2, whose time is linear in the text whatever the pattern. `^` and `$` match at lines."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 1 << 20
    try:
        return re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if error.args else "it is too large"
        raise InvalidInputError(
            f"the guard's pattern is invalid: {cause.replace('(?m)', '')[:100]} "
            "(RE2 has no look-around and no back-references)"
        ) from None


def _check(guard: Guard) -> None:
    if sum(map(bool, (guard.command, guard.code, guard.path))) != 1:
        raise InvalidInputError("a guard needs exactly one of `command`, `code` and `path`")
    if not guard.code and (guard.files or guard.replacement):
        raise InvalidInputError("a guard's `files` and `replacement` go with `code`")
    if guard.path:
        stopped = [any(glob_matches(glob, p) for glob in guard.path) for p in _ORDINARY_PATHS]
    else:
        pattern = compile_pattern(guard.command or guard.code)
        matches_empty_text = pattern.search("") is not None
        stopped = [matches_empty_text or bool(pattern.search(text)) for text in _ORDINARY_TEXTS]
    if sum(stopped) >= len(stopped) - 2:
        raise InvalidInputError("the guard matches nearly everything; make it narrower")


def _text(given: dict[str, Any], key: str) -> str:
    value = given.get(key, "")
    if not isinstance(value, str) or len(value) > _MAX_PATTERN_CHARACTERS:
        raise InvalidInputError(
            f"a guard's `{key}` is quoted text of at most {_MAX_PATTERN_CHARACTERS} characters"
        )
    return value


def _globs(given: dict[str, Any], key: str) -> tuple[str, ...]:
    value = given.get(key, [])
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > _MAX_GLOBS:
        raise InvalidInputError(f"a guard's `{key}` lists at most {_MAX_GLOBS} globs")
    return tuple(glob for item in items if (glob := _text({key: item}, key).strip()))
