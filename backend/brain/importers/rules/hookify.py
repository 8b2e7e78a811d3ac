"""A rule of the hookify plugin: a header that says what to match, and a message."""

import re
from collections import defaultdict
from itertools import product
from typing import Any

from brain.errors import InvalidInputError
from brain.importers.rules.front_matter import FrontMatter
from brain.memory.guard import read_guard
from brain.memory.markdown import tidy_content
from brain.memory.model import Guard, Memory
from brain.memory.names import slugify
from brain.memory.secrets import redact
from brain.text import capitalized

Keys = dict[str, str]

# What a guard calls each field that hookify can test.
_FIELDS = {
    "command": "command",
    "new_text": "code",
    "new_string": "code",
    "content": "code",
    "file_path": "path",
}
_EVENTS = {"bash": "command", "file": "new_text", "all": "content"}  # What a bare `pattern` tests.
_TOOLS = {"*", "Bash", "Edit", "Write", "MultiEdit"}
_OPERATORS = {
    "contains": "{}",
    "not_contains": "{}",
    "equals": "^{}$",
    "starts_with": "^{}",
    "ends_with": "{}$",
}
_ACROSS_COMMANDS = r"(?<![(|^])(?:\\\||\[\|\]|\\?&\\?&|>)(?![^\[]*\])"
_LITERAL = r"(?:[\w/ @-]|\\[^\w*?\[\]{}])"
_PIECE = rf"\((?:\?:)?(?:{_LITERAL}|\|)+\)\??|{_LITERAL}\??|(?<=/)\.\*"


def read_hookify(file_name: str, header: FrontMatter, body: str) -> tuple[Memory, list[str]]:
    """The rule as one memory, and what about it could not be kept."""
    keys, conditions = _read_header(header.lines)
    name = redact(keys.get("name") or file_name.split(".")[-3]).text
    description = capitalized(name.replace("-", " "))
    memory = Memory(slugify(name), description, tidy_content(body) or description)
    if keys.get("enabled", "").lower() == "false":
        return memory._replace(on_request=True), []
    try:
        memory = memory._replace(guard=_guard(keys, conditions))
    except InvalidInputError as error:
        return memory, [f"it has no guard: {error}"]
    advice = "it stops once in a conversation; to always stop, use `brain guard NAME --level block`"
    return memory, [advice] if keys.get("action") == "block" else []


def _read_header(lines: tuple[str, ...]) -> tuple[Keys, list[Keys]]:
    """By line, as hookify does: its patterns are often not valid YAML."""
    keys: Keys = {}
    conditions: list[Keys] = []
    for line in lines:
        if not (entry := re.fullmatch(r"(\s*-\s+|\s*)(\w+):(.*)", line)):
            continue
        if "-" in entry[1]:
            conditions.append({})
        (conditions[-1] if entry[1] and conditions else keys)[entry[2]] = _unquoted(entry[3])
    return keys, conditions


def _unquoted(value: str) -> str:
    value = value.strip()
    if re.fullmatch(r'"(?:[^\\]|\\[\\"])*"', value):
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value[1:-1] if re.fullmatch(r"""(["']).*\1""", value) else value


def _guard(keys: Keys, conditions: list[Keys]) -> Guard:
    event = keys.get("event", "all")
    if event not in _EVENTS:
        raise InvalidInputError(f"`event: {event}` cannot be expressed")
    if not _TOOLS.issuperset(keys.get("tool_matcher", "*").split("|")):
        raise InvalidInputError(f"`tool_matcher: {keys['tool_matcher']}` cannot be expressed")
    tests: dict[str, list[str]] = defaultdict(list)
    for condition in conditions or [{"field": _EVENTS[event], "pattern": keys.get("pattern", "")}]:
        key, pattern = _test(condition)
        tests[key].append(pattern)
    if any(len(patterns) > 1 for key, patterns in tests.items() if key != "unless"):
        raise InvalidInputError("two conditions on one field cannot be expressed")
    if any(re.search(_ACROSS_COMMANDS, pattern) for pattern in tests.get("command", ())):
        raise InvalidInputError(
            "a pattern across a pipe, `&&` or a redirection cannot be expressed"
        )
    guard: dict[str, Any] = {key: "|".join(patterns) for key, patterns in tests.items()}
    if "path" in guard:
        guard["files" if "code" in guard else "path"] = _globs(guard.pop("path"))
    return read_guard(guard)


def _test(condition: Keys) -> tuple[str, str]:
    """A guard's key, and the regular expression for it."""
    field, operator = condition.get("field", ""), condition.get("operator", "regex_match")
    if not (pattern := condition.get("pattern")):
        raise InvalidInputError("it has no pattern")
    is_known = field in _FIELDS and operator in ("regex_match", *_OPERATORS)
    if not is_known or (field, operator) == ("file_path", "not_contains"):
        raise InvalidInputError(f"`{operator}` on `{field}` cannot be expressed")
    if operator in _OPERATORS:
        pattern = _OPERATORS[operator].format(re.sub(r"([^\w\s/-])", r"\\\1", pattern))
    elif field != "file_path":
        pattern = f"(?i){pattern}"
    return "unless" if operator == "not_contains" else _FIELDS[field], pattern


def _globs(pattern: str) -> list[str]:
    """For a regular expression of plain text, alternatives and optional parts."""
    globs = []
    for branch in re.split(r"\|(?![^(]*\))", pattern):
        core = branch.removeprefix("^").removeprefix(".*").removesuffix("$").removesuffix(".*")
        pieces = re.findall(_PIECE, core)
        choices = list(map(_spellings, pieces))
        if not core or "".join(pieces) != core or sum(map(len, choices)) > len(choices) + 10:
            raise InvalidInputError(f"the pattern `{pattern}` cannot be expressed as globs")
        start = "/" if re.match(r"\^(?!\.\*)", branch) else "**/*"
        end = "" if re.search(r"(?<!\.\*)\$$", branch) else "*"
        globs += ["".join([start, *spelling, end]) for spelling in product(*choices)]
    return [re.sub(r"/\*$", "/**", glob.replace("**/*/", "**/")) for glob in globs]


def _spellings(piece: str) -> list[str]:
    if piece == ".*":
        return ["**/*"]
    is_optional = piece.endswith("?")
    text = re.sub(r"^\((?:\?:)?(.*)\)$", r"\1", piece.removesuffix("?"))
    return [*text.replace("\\", "").split("|"), *[""] * is_optional]
