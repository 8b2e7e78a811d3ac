"""What a tool is: lenient arguments, a flat published schema, and a function."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from mcp import types
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from brain.errors import InvalidInputError
from brain.memory.model import KINDS
from brain.text import one_line

if TYPE_CHECKING:
    from brain.api.core import Brain

Json = dict[str, Any]
Effect = Literal["reads", "adds", "changes", "delegates"]

# Some clients ask the user before any call that may be destructive or reach the outside world,
# which are the protocol's defaults. `adds` loses nothing: an earlier version stays in history.
_HINTS: dict[Effect, Json] = {
    "reads": {"read_only_hint": True},
    "adds": {"read_only_hint": False, "destructive_hint": False, "open_world_hint": False},
    "changes": {"read_only_hint": False, "destructive_hint": True},
    "delegates": {"read_only_hint": False, "destructive_hint": False},
}


def from_json_text(value: Any) -> Any:
    """Some clients send a list or an object as JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _as_list(value: Any) -> Any:
    value = from_json_text(value)
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


def choice(*options: str, description: str | None = None) -> Any:
    """Publish `options` as an enum. The core checks the value, with its clearer message."""
    return Field(description=description, json_schema_extra={"enum": list(options)})


Texts = Annotated[list[str], BeforeValidator(_as_list)]
KindName = Annotated[str, choice(*KINDS)]


class Arguments(BaseModel):
    # Building validators on first use keeps them out of the time to `initialize`.
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


@dataclass(frozen=True)
class Tool:
    """`core` tools are the one per job that we register with hosts."""

    name: str
    description: str
    arguments: type[Arguments]
    run: Callable[["Brain", Any], Json]
    effect: Effect
    core: bool

    def call(self, brain: "Brain", given: Json) -> Json:
        try:
            arguments = self.arguments.model_validate(given)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
            raise InvalidInputError(
                f"wrong arguments to {self.name}: {'; '.join(faults)}"
            ) from None
        return self.run(brain, arguments)

    def definition(self) -> types.Tool:
        schema = self.arguments.model_json_schema()
        return types.Tool(
            name=self.name,
            description=self.description,
            input_schema=_flattened(schema, schema.get("$defs", {})),
            annotations=types.ToolAnnotations(**_HINTS[self.effect]),
        )


class ToolSet(list[Tool]):
    def tool(self, effect: Effect, *, core: bool = False) -> Callable[[Any], Any]:
        """Register a function, whose name, docstring and `arguments` type describe the tool."""

        def register(run: Callable[["Brain", Any], Json]) -> Callable[["Brain", Any], Json]:
            description = one_line(run.__doc__ or "")
            arguments = run.__annotations__["arguments"]
            self.append(Tool(run.__name__, description, arguments, run, effect, core))
            return run

        return register


def _flattened(schema: Json, definitions: Json) -> Json:
    """`schema` with one plain type per value and no references, as Copilot and Gemini demand."""
    if options := schema.get("anyOf"):
        schema = options[0] | {key: value for key, value in schema.items() if key != "anyOf"}
    if reference := schema.get("$ref"):
        schema = definitions[reference.rpartition("/")[2]] | schema
    flat: Json = {
        key: schema[key] for key in ("type", "description", "enum", "required") if key in schema
    }
    if "items" in schema:
        flat["items"] = _flattened(schema["items"], definitions)
    if "properties" in schema:
        properties = schema["properties"].items()
        flat["properties"] = {name: _flattened(item, definitions) for name, item in properties}
    return flat
