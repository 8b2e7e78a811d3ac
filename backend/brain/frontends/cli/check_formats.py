"""What `brain check` found, as GitHub Actions annotations and as SARIF 2.1.0."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from brain import __version__

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"}


class Annotation(NamedTuple):
    """`name` is the memory's. `path` starts at the repository's root; a commit message has none."""

    name: str
    level: Literal["error", "warning", "note"]
    message: str
    path: str = ""
    line: int = 1


def as_github_command(annotation: Annotation) -> str:
    name, level, message, path, line = annotation
    properties = {"file": path, "line": str(line), "title": name} if path else {"title": name}
    listed = ",".join(f"{k}={_escaped(v, _PROPERTY_ESCAPES)}" for k, v in properties.items())
    command = "notice" if level == "note" else level
    return f"::{command} {listed}::{_escaped(message, _MESSAGE_ESCAPES)}"


def as_sarif(annotations: Sequence[Annotation]) -> dict[str, Any]:
    rules = [{"id": name} for name in dict.fromkeys(found.name for found in annotations)]
    driver = {"name": "Brain", "version": __version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(map(_result, annotations))}],
    }


def _result(annotation: Annotation) -> dict[str, Any]:
    name, level, message, path, line = annotation
    place = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
        "region": {"startLine": line},
    }
    return {
        "ruleId": name,
        "level": level,
        # In SARIF, braces mark placeholders and brackets mark links.
        "message": {"text": _escaped(message, {"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"})},
        "locations": [{"physicalLocation": place}] if path else [],
    }


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))
