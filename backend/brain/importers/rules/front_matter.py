"""A rule file's header. It is read by line, because `globs: *.ts` is common and is not YAML."""

import re
from typing import NamedTuple

from brain.agents.rule_files import FORMATS
from brain.agents.rule_formats import UNKNOWN_FORMAT, Mode, RuleFormat

_HEADER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_KEY = re.compile(r"([A-Za-z_][\w-]*)[ \t]*[:：](.*)")
_COMMON_KEYS = ("description", "name")
_EVERYTHING = ("*", "**", "**/*", "*.*", "**/*.*", "**/**")


class FrontMatter(NamedTuple):
    """`lines` is the header as it was written. `notices` name what in it has no effect."""

    description: str = ""
    name: str = ""
    type: str = ""
    globs: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    on_request: bool = False
    title: str = ""
    status: str = ""
    notices: tuple[str, ...] = ()


def split_front_matter(text: str, known: RuleFormat = UNKNOWN_FORMAT) -> tuple[FrontMatter, str]:
    """The header and the body. Prose between two rules at the top of a file is body."""
    header = _HEADER.match(text)
    lines = tuple(line for line in header[1].split("\n") if line.strip()) if header else ()
    values: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    current: list[str] = []
    for line in lines:
        if entry := _KEY.fullmatch(line):
            current = values[entry[1].lower()] = [entry[2].strip()]
            spellings[entry[1].lower()] = entry[1]
        elif not line.lstrip().startswith("#"):
            current.append(line.strip())
    has_keys = any(key in values for other in (*FORMATS, known) for key in _keys_of(other))
    is_header = has_keys or all(_KEY.fullmatch(line) and line[0].islower() for line in lines)
    if header is None or not is_header:
        return FrontMatter(on_request=known.default == "request"), text

    scalars = {key: _scalar(value) for key, value in values.items()}
    globs = [g for key in known.glob_keys for line in values.get(key, []) for g in _globs(line)]
    mode, notices = _mode(known, scalars, globs)
    idle = [key for key in values if key not in _keys_of(known)]
    if globs and mode != "files":
        idle += [key for key in known.glob_keys if key in values]
    if any(glob in _EVERYTHING for glob in globs):
        idle = [key for key in idle if key not in known.glob_keys]
        globs = []
    notices += [f"`{spellings[key]}` has no effect here" for key in idle]
    return FrontMatter(
        **{key: scalars.get(key, "") for key in ("description", "name", "type", "title", "status")},
        globs=tuple(globs) if mode == "files" else (),
        lines=lines,
        on_request=mode == "request",
        notices=tuple(notices),
    ), text[header.end() :]


def _keys_of(known: RuleFormat) -> tuple[str, ...]:
    return (*_COMMON_KEYS, *known.glob_keys, known.mode_key, *known.other_keys)


def _mode(known: RuleFormat, scalars: dict[str, str], globs: list[str]) -> tuple[Mode, list[str]]:
    """When the host applies the rule, and what its author may not expect about that."""
    value = scalars.get(known.mode_key, "").partition("#")[0].strip(" \t\"'").lower()
    mode = known.modes.get(value)
    if mode == "files" and not globs:
        return "request", [f"`{known.mode_key}` asks for globs, and there are none"]
    if mode:
        return mode, []
    notices = [f"`{known.mode_key}: {value}` is not known"] if value not in ("", "false") else []
    has_empty_list = "[]" in (scalars.get(key) for key in known.glob_keys)
    is_off = value == "false" or (has_empty_list and known.is_off_with_empty_globs)
    return "files" if globs else "request" if is_off else known.default, notices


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
    items, depth = [""], 0
    for character in line:
        depth += (character == "{") - (character == "}")
        if character in ",、" and depth <= 0:
            items.append("")
        else:
            items[-1] += character
    return [glob for item in items if (glob := item.strip(" \t\"'")) not in ("", "null", "~")]
