"""YAML in which every scalar is text, so `1.10`, `no` and `2026-03-04` stay as typed."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

import yaml

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 20
_MAX_VALUES = 20_000
_NULLS = {"~", "null", "Null", "NULL"}
# A guard may well replace `undefined` with `null`.
_KEYS_OF_CODE = ("replacement",)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?")


class OversizedYamlError(yaml.YAMLError):
    """Nesting or aliases make the document far larger than its text."""


def load(text: str) -> Value:
    """The value of `text`. Raises `yaml.YAMLError`."""
    events = yaml.parse(text, Loader=_LOADER)
    builder = _Builder(events)
    values = [builder.build(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    return values[0] if values else ""


def dump_entry(key: str, value: Any) -> list[str]:
    """The lines of one top-level entry, quoted so that any YAML reader sees the same text."""
    if key in ("created", "updated") and _ISO_MOMENT.fullmatch(value):
        return [f"{key}: {value}"]
    short_list = key in ("tags", "aliases")
    text = yaml.dump(
        {key: value},
        Dumper=_IndentingDumper,
        allow_unicode=True,
        default_flow_style=None if short_list else False,
        sort_keys=False,
        width=1 << 30,
    )
    return text.rstrip("\n").split("\n")


def comments_in(lines: list[str]) -> dict[int, str]:
    """The comment on each line that has one, by line index."""
    try:
        tokens = list(yaml.scan("\n".join(lines), Loader=yaml.BaseLoader))
    except yaml.YAMLError:
        return {}
    scalars = [
        range(token.start_mark.index, token.end_mark.index)
        for token in tokens
        if isinstance(token, yaml.ScalarToken)
    ]
    comments, offset = {}, 0
    for index, line in enumerate(lines):
        for mark in re.finditer(r"(?<!\S)#", line):
            if not any(offset + mark.start() in scalar for scalar in scalars):
                comments[index] = line[mark.start() :]
                break
        offset += len(line) + 1
    return comments


class _Builder:
    """Builds values from parser events, counting what each alias would expand to."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchored: dict[str, tuple[Value, int]] = {}
        self._size = 0

    def build(self, event: yaml.NodeEvent, depth: int, *, nullable: bool = True) -> Value:
        """Only where it is `nullable` does `null` mean no value. In a list it is a word."""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                raise yaml.YAMLError(f"undefined alias *{event.anchor}")
            value, size = self._anchored[event.anchor]
            self._count(size, depth)
            return value
        size_before = self._size
        if isinstance(event, yaml.ScalarEvent):
            self._count(1 + len(event.value) // 100, depth)
            value = "" if nullable and not event.style and event.value in _NULLS else event.value
        else:
            self._count(1, depth)
            is_map = isinstance(event, yaml.MappingStartEvent)
            value = items = self._children(depth + 1, is_map=is_map)
            if is_map:
                value = dict(zip(map(str, items[::2]), items[1::2], strict=True))
        if event.anchor:
            self._anchored[event.anchor] = (value, self._size - size_before)
        return value

    def _children(self, depth: int, *, is_map: bool) -> list[Value]:
        children: list[Value] = []
        while isinstance(event := next(self._events), yaml.NodeEvent):
            is_value = is_map and len(children) % 2 == 1
            nullable = is_value and children[-1] not in _KEYS_OF_CODE
            children.append(self.build(event, depth, nullable=nullable))
        return children

    def _count(self, size: int, depth: int) -> None:
        self._size += size
        if self._size > _MAX_VALUES or depth > _MAX_DEPTH:
            raise OversizedYamlError("its YAML aliases or nesting expand to too many values")


class _IndentingDumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # YAML takes these for line breaks, and keeps them only as escapes.
        needs_escapes = re.search("[\x85\u2028\u2029]", value)
        return super().represent_scalar(tag, value, '"' if needs_escapes else style)
