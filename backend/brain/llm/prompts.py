"""Prompts are text files, in which `{{name}}` marks the place of a value."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from brain.errors import InvalidInputError
from brain.llm.interface import LlmError
from brain.memory.encoding import decode
from brain.text import well_formed

_PLACE = re.compile(r"\{\{(\w+)\}\}")
_PACKAGE = Path(__file__).parents[1]
# A wheel has them in the package; an editable install, at the top of the repository.
_SHIPPED = (_PACKAGE / "prompts", _PACKAGE.parent.parent / "prompts")
# JSON may hold these as they are, but they read as line breaks.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def render_prompt(name: str, overrides: Path, /, **values: str) -> str:
    """The prompt `name` with `values` in their places. A file in `overrides` wins over ours."""
    paths = (folder / f"{name}.txt" for folder in (overrides, *_SHIPPED))
    path = next((path for path in paths if path.is_file()), None)
    if path is None:
        raise LlmError(f"the prompt {name}.txt is missing; install Brain again")
    try:
        template = decode(path.read_bytes())
    except (OSError, InvalidInputError) as error:
        raise LlmError(f"cannot read {path}: {error}") from error
    if missing := values.keys() - set(_PLACE.findall(template)):
        raise LlmError(f"{path} must contain {{{{{min(missing)}}}}}")
    return _PLACE.sub(lambda place: values.get(place[1], place[0]), template)


def json_lines(records: Iterable[Mapping[str, object]]) -> str:
    """One record a line, so that no text can pose as another record or as the prompt itself."""
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    return well_formed(lines.translate(_LINE_BREAKS))
