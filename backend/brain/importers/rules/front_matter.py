"""A rule file's header. It is read by line, because `globs: *.ts` is common and is not YAML."""

import re
from typing import NamedTuple

_HEADER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*:(.*)")
_GLOB_KEYS = ("globs", "applyto", "paths")
_KNOWN_KEYS = (*_GLOB_KEYS, "alwaysapply", "description", "name", "type")
_EVERYTHING = ("*", "**", "**/*", "*.*", "**/*.*", "**/**")


class FrontMatter(NamedTuple):
    """`lines` is the header as it was written."""

    description: str = ""
    name: str = ""
    type: str = ""
    globs: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """The header and the body. Prose between two rules at the top of a file is body."""
    header = _HEADER.match(text)
    if header is None:
        return FrontMatter(), text
    lines = tuple(line for line in header[1].split("\n") if line.strip())
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if entry := _KEY.fullmatch(line):
            current = values[entry[1].lower()] = [entry[2].strip()]
        elif not line.lstrip().startswith("#"):
            current.append(line.strip())
    if lines and values.keys().isdisjoint(_KNOWN_KEYS):
        return FrontMatter(), text

    description, name, kind, always = (
        _scalar(values.get(key, [])) for key in ("description", "name", "type", "alwaysapply")
    )
    globs = [glob for key in _GLOB_KEYS for line in values.get(key, []) for glob in _globs(line)]
    if always.lower().startswith("true") or any(glob in _EVERYTHING for glob in globs):
        globs = []
    return FrontMatter(description, name, kind, tuple(globs), lines), text[header.end() :]


def _scalar(lines: list[str]) -> str:
    text = re.sub(r"^[>|][+-]?(?: |$)", "", " ".join(lines)).strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _globs(line: str) -> list[str]:
    line = re.sub(r"^-\s+|(?:^|\s)#.*", "", line).strip()
    # Only a list's own brackets go: `app/[id]/**` keeps its pair.
    if line.startswith("[") and ("]" not in line or line.endswith("]")):
        line = line[1:].removesuffix("]")
    elif line.count("]") > line.count("["):
        line = line.removesuffix("]")
    items = (item.strip(" \t\"'") for item in re.split(r"[,、](?![^{}]*\})", line))
    return [item for item in items if item not in ("", "null", "~")]
