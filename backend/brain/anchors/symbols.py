"""The symbols of a source text, each with a fingerprint of what its code says."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from brain.anchors.definitions import Definition, SymbolKind, definitions
from brain.anchors.languages import Family, family_of, parse, text_of
from brain.anchors.snippets import Span
from brain.anchors.tokens import CLOSE, OPEN, OWN_NAME, TEXT, tokens
from brain.memory.encoding import normalize_newlines

# Any change to what `tokens` returns for the same code takes a new scheme.
SCHEME = "v1-"

_SELVES = {"self", "this", "cls", "Self"}
_FILLER = {
    *(OPEN, CLOSE, TEXT, *"(){}[].,:!", "...", *_SELVES, "pass", "return", "raise", "throw", "new"),
    *("None", "null", "nil", "undefined", "True", "False", "true", "false", "0", "Ok", "struct"),
    *("NotImplementedError", "Error", "UnsupportedOperationException", "panic", "todo"),
}


class Symbol(NamedTuple):
    """One definition. Overloads and redefinitions share their name and their fingerprint.

    One that `is_trivial` says too little to be recognised elsewhere. One that `is_broken` has a
    syntax error in it.
    """

    name: str
    kind: SymbolKind
    fingerprint: str
    span: Span
    name_span: Span
    is_trivial: bool
    is_broken: bool

    @property
    def line(self) -> int:
        """The line of the name, from 1."""
        return self.name_span.start_line + 1


def symbols_in(path: str, text: str) -> list[Symbol] | None:
    """In the order of the text, or None if the language of `path` is not supported."""
    family = family_of(path)
    return Outline(path, text, family).symbols() if family else None


class Outline:
    """One parsed text."""

    def __init__(self, path: str, text: str, family: Family) -> None:
        self._family = family
        self._source = normalize_newlines(text).encode(errors="replace")
        self._root = parse(path, self._source)
        self._line_starts = [0, *(found.end() for found in re.finditer(b"\n", self._source))]

    def symbols(self) -> list[Symbol]:
        return self._described(definitions(self._root, self._family))

    def names(self) -> list[str]:
        return list(dict.fromkeys(found.name for found in definitions(self._root, self._family)))

    def find(self, name: str) -> Symbol | None:
        """By its qualified name, which may be spelled with `::`."""
        name = name.replace("::", ".").removesuffix("()")
        found = (d for d in definitions(self._root, self._family, name) if d.name == name)
        return next(iter(self._described(found)), None)

    def resolve(self, name: str) -> Symbol | None:
        """Like `find`, but `method` will do for `Class.method` if there is only one."""
        if symbol := self.find(name):
            return symbol
        names = self.completions(name)
        return self.find(names[0]) if len(names) == 1 else None

    def completions(self, name: str) -> list[str]:
        """The qualified names that end in `name`."""
        return [full for full in self.names() if f".{full}".endswith(f".{name}")]

    def errors(self) -> str:
        """A digest of the parts that do not parse; empty if all do."""
        parts = [node.type + "".join(text_of(node).split()) for node in _errors(self._root)]
        return _digest(parts) if parts else ""

    def _described(self, found: Iterable[Definition]) -> list[Symbol]:
        by_name: dict[str, list[Definition]] = {}
        for definition in found:
            by_name.setdefault(definition.name, []).append(definition)
        symbols = []
        for name, group in by_name.items():
            fingerprint = SCHEME + _digest(word for one in group for word in self._words(one))
            is_trivial = all(map(self._is_trivial, group))
            is_broken = any(map(_is_broken, group))
            for one in group:
                span = self._span(one.parts[0], one.parts[-1])
                name_span = self._span(one.name_node, one.name_node)
                symbols.append(
                    Symbol(name, one.kind, fingerprint, span, name_span, is_trivial, is_broken)
                )
        return sorted(symbols, key=lambda symbol: symbol.name_span)

    def _words(self, definition: Definition) -> list[str]:
        """Its tokens without its own name, so that a rename is no change, recursion included."""
        words = tokens(definition.parts, self._family, definition.name_node)
        scope, _, name = definition.name.rpartition(".")
        owners = {*_SELVES, scope.rpartition(".")[2]}
        if receiver := definition.parts[-1].child_by_field_name("receiver"):
            owners.update(re.findall(r"\w+", text_of(receiver))[:1])
        # Within a method, the bare name means something else, except in Java.
        bare_is_own = not scope or self._family == "java"
        for index, word in enumerate(words):
            if word == name:
                is_member = index > 1 and words[index - 1] in (".", "::", "?.")
                is_own = words[index - 2] in owners if is_member else bare_is_own
                if is_own:
                    words[index] = OWN_NAME
        return words

    def _is_trivial(self, definition: Definition) -> bool:
        body = definition.body
        if body and body.end_byte - body.start_byte > 5000:
            return False
        return sum(word not in _FILLER for word in tokens([body] if body else [], self._family)) < 2

    def _span(self, first: Node, last: Node) -> Span:
        return Span(*self._position(first.start_byte), *self._position(last.end_byte))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset) - 1
        return line, len(self._source[self._line_starts[line] : offset].decode(errors="replace"))


def _is_broken(definition: Definition) -> bool:
    # The Python grammar accepts a `def` whose body is not typed yet.
    body = definition.body
    is_unfinished = body is not None and body.start_byte == body.end_byte
    return is_unfinished or any(part.has_error for part in definition.parts)


def _errors(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += inner
        if not inner:
            yield node.parent if node.is_missing and node.parent else node


def _digest(words: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(words).encode(errors="surrogatepass")).hexdigest()[:12]
