"""A guard as a tool's argument: a flat schema that every host accepts, read leniently."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, WithJsonSchema

from brain.errors import InvalidInputError
from brain.frontends.mcp.tool import Arguments, Json, from_json_text
from brain.memory.guard import read_guard
from brain.memory.guard_language import EXAMPLE_KEYS, KEYS, TARGETS, Key
from brain.memory.model import Guard


class GuardArgument(Arguments):
    """One guard's keys. The core checks them, with its clearer messages."""

    model_config = ConfigDict(extra="allow")

    def as_mapping(self) -> Json:
        """A host that keeps to the schema can send a list or an example's steps only as text."""
        keys = self.model_dump()
        for name, value in keys.items():
            if name in KEYS and KEYS[name].takes == "globs":
                keys[name] = from_json_text(value)
            elif name in EXAMPLE_KEYS and isinstance(value, list):
                keys[name] = list(map(_as_example, value))
        return keys

    def parsed(self) -> Guard | None:
        """An empty object stands for no guard."""
        return as_guard([self])


def as_guard(given: list[GuardArgument] | None) -> Guard | None:
    maps = [keys for keys in as_maps(given) if any(keys.values())]
    return read_guard(maps if len(maps) > 1 else maps[0]) if maps else None


def as_maps(given: list[GuardArgument] | None) -> list[Json]:
    return [argument.as_mapping() for argument in given or ()]


def _as_example(value: Any) -> Any:
    steps = from_json_text(value)
    is_steps = isinstance(steps, list) and all(isinstance(step, dict) for step in steps)
    return steps if steps and is_steps else value


def _as_list(value: Any) -> Any:
    value = from_json_text(value)
    if isinstance(value, str):
        raise InvalidInputError("a guard is an object, or a list of them")
    return [value] if isinstance(value, dict | GuardArgument) else value


def _schema_of(key: Key) -> Json:
    choices = {"enum": list(key.choices)} if key.choices else {}
    return {"type": "boolean" if key.takes == "true" else "string", **choices}


def _listed(takes: str) -> str:
    return "/".join(key.name for key in TARGETS if key.takes == takes)


_SCHEMA = {
    "type": "object",
    "description": (
        f"Stops one target: {_listed('regex')} (RE2), {_listed('globs')} (glob), syntax (ast-grep) "
        "or finish. Give examples in stops and allows."
    ),
    "properties": {
        **{name: _schema_of(key) for name, key in KEYS.items()},
        **{name: {"type": "array", "items": {"type": "string"}} for name in EXAMPLE_KEYS},
    },
}
GuardField = Annotated[
    list[GuardArgument] | None, BeforeValidator(_as_list), WithJsonSchema(_SCHEMA)
]
