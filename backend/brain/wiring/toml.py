"""Editing one table of a TOML file, so that every byte we do not mean to change stays."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from brain.errors import InvalidInputError
from brain.wiring.jsonc import Keys

_BOM = "\ufeff"


class TomlDocument:
    """`remove` undoes `put`.

    A table is added and cut as plain text where that is seen to have the right meaning, because
    tomlkit moves blank lines, and drops the comments that follow a table along with it.
    """

    def __init__(self, text: str) -> None:
        self._mark = _BOM if text.startswith(_BOM) else ""
        self._body = text.removeprefix(_BOM)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._values = _parse(self._body).unwrap()

    @property
    def text(self) -> str:
        return self._mark + self._body

    def get(self, keys: Keys = ()) -> Any:
        value: Any = self._values
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def put(self, keys: Keys, table: Mapping[str, Any]) -> None:
        """Set the given values in the table at `keys`. Its other values stay."""
        for depth in range(1, len(keys)):
            if not isinstance(self.get(keys[:depth]), dict | None):
                raise InvalidInputError(f'"{keys[depth - 1]}" is not a table')
        block = tomlkit.dumps(_nested(keys, table)).replace("\n", self._newline)
        if self._body:
            is_ended = self._body.endswith("\n")
            block = self._newline + (block if is_ended else block.rstrip())
        self._change(lambda root: _merge(root, _nested(keys, table)), self._body + block)

    def remove(self, keys: Keys) -> None:
        def delete(table: Any) -> None:
            for key in keys[:-1]:
                table = table[key]
            del table[keys[-1]]

        name = re.escape(".".join(map(str, keys)))
        block = rf"^\[{name}(?:\.[^\n]*)?\]\r?(?:\n[ \t]*[^\s#\[][^\n]*)*"
        cuts = (rf"(?:^\r?\n)?{block}\n|\r?\n{block}\Z", rf"{block}\n?")
        self._change(delete, *(re.sub(cut, "", self._body, flags=re.MULTILINE) for cut in cuts))

    def _change(self, edit: Callable[[Any], None], *shortcuts: str) -> None:
        wanted = _parse(self._body).unwrap()
        edit(wanted)
        if wanted == self._values:
            return
        document = _parse(self._body)
        with suppress(TOMLKitError, ValueError):
            edit(document)
        for text in (*shortcuts, document.as_string()):
            with suppress(InvalidInputError):
                values = _parse(text).unwrap()
                if values != self._values and _pruned(values) == _pruned(wanted):
                    self._body, self._values = text, values
                    return
        raise InvalidInputError("its tables are laid out in a way that Brain cannot edit safely")


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise InvalidInputError(f"not valid TOML ({error})") from None


def _nested(keys: Keys, table: Mapping[str, Any]) -> dict[str, Any]:
    return {str(keys[0]): _nested(keys[1:], table)} if keys else dict(table)


def _merge(target: Any, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(target.get(key), dict):
            _merge(target[key], value)
        elif target.get(key) != value:
            target[key] = value


def _pruned(values: Mapping[str, Any]) -> dict[str, Any]:
    """A table that was only implied goes when its last child does."""
    return {key: value for key, value in values.items() if value != {}}
