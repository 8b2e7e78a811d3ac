"""Finding what a syntax tree defines, and under which qualified names."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from brain.anchors.languages import Family, text_of

SymbolKind = Literal["function", "type", "constant"]

_FUNCTIONS = {
    *("function_definition", "function_declaration", "generator_function_declaration"),
    *("function_signature", "function_item", "function_signature_item", "macro_definition"),
    *("method_definition", "method_declaration", "method_signature", "method_elem"),
    *("abstract_method_signature", "constructor_declaration", "compact_constructor_declaration"),
}
_TYPES = {
    *("class_definition", "class_declaration", "abstract_class_declaration", "record_declaration"),
    *("interface_declaration", "enum_declaration", "annotation_type_declaration"),
    *("type_alias_declaration", "type_alias_statement", "type_alias", "type_spec", "type_item"),
    *("struct_item", "enum_item", "union_item", "trait_item", "mod_item", "internal_module"),
}
_BINDINGS = {
    *("assignment", "variable_declarator", "public_field_definition", "field_definition"),
    *("const_spec", "var_spec", "const_item", "static_item", "enum_constant"),
}
# These define something only where their value is a function: `exports.pay = () => {}`.
_PROPERTIES = {"pair", "assignment_expression"}
_DEFINING = _FUNCTIONS | _TYPES | _BINDINGS | _PROPERTIES
_FUNCTION_VALUES = {"arrow_function", "function_expression", "generator_function"}
_ANONYMOUS_SCOPES = _FUNCTION_VALUES | {"func_literal", "lambda_expression", "static_initializer"}
_DECORATIONS = {"decorator", "attribute_item"}
_NAME = re.compile(r"#?[\w$]+(\.[\w$]+)*")


class Definition(NamedTuple):
    """`parts` are the nodes that make it up, decorators first; `body` is what it does or holds."""

    name: str
    kind: SymbolKind
    name_node: Node
    parts: list[Node]
    body: Node | None


def definitions(root: Node, family: Family, wanted: str = "") -> Iterator[Definition]:
    """In the order of the file. With `wanted`, scopes that cannot hold that name are skipped."""
    pending = [(root, "", False)]
    while pending:
        node, scope, is_local = pending.pop()
        sort = node.type
        if sort in _DEFINING and (found := list(_defined_by(node, family, scope, is_local))):
            yield from found
            scope, is_local = f"{found[0].name}.", is_local or found[0].kind == "function"
            if wanted and not wanted.startswith(scope):
                continue
        elif sort == "impl_item":
            scope += _type_name(node.child_by_field_name("type"))
        elif sort in _ANONYMOUS_SCOPES:
            is_local = True
        children = reversed(node.named_children)
        pending += [(child, scope, is_local) for child in children if child.child_count]


def _defined_by(node: Node, family: Family, scope: str, is_local: bool) -> Iterator[Definition]:
    value = _field(node, "value", "right")
    while value and value.type == "parenthesized_expression" and value.named_children:
        value = value.named_children[-1]
    kind: SymbolKind = "type" if node.type in _TYPES else "function"
    body = _field(node, "body")
    if value and value.type in _FUNCTION_VALUES:
        body = _field(value, "body")
    elif node.type in _PROPERTIES or (node.type in _BINDINGS and is_local):
        return
    elif node.type in _BINDINGS:
        kind, body = "constant", value
    elif kind == "type":
        body = body or value or _field(node, "type")
    if receiver := _field(node, "receiver"):
        scope += _type_name(receiver)
    names = [*node.children_by_field_name("name"), _field(node, "left", "property", "key")]
    for name_node in filter(None, names):
        name = text_of(name_node).strip("\"'")
        if kind == "type":
            name = name.partition("[")[0]
        if family == "script":
            name = re.sub(r"^(module\.)?exports\.|^this\.|prototype\.", "", name)
        if _NAME.fullmatch(name):
            yield Definition(scope + name, kind, name_node, _parts(node, family), body)


def _parts(node: Node, family: Family) -> list[Node]:
    parts = [node]
    if family == "java" and node.type == "variable_declarator" and node.parent:
        return [child for child in node.parent.named_children if child.type != node.type] + parts
    before = node.prev_named_sibling
    while before and (before.type in _DECORATIONS or before.type.endswith("comment")):
        if before.type in _DECORATIONS and not text_of(before).startswith("#[doc"):
            parts.insert(0, before)
        before = before.prev_named_sibling
    return parts


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _type_name(node: Node | None) -> str:
    """`Cart.` for Go's `(c *Cart[T])` and Rust's `shop::Cart<T>`."""
    words = re.findall(r"\w+", re.split(r"(?<=\w)[<\[]", text_of(node))[0]) if node else []
    return f"{words[-1]}." if words else ""
