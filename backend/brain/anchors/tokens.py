"""Code as a list of tokens from which everything that a formatter may change is gone.

Fingerprints are made of these tokens and stay in users' files, so the output is frozen: it holds
the source's own words and never a grammar's names, and of the tree's shape only how operators
and Python's blocks nest. tests/anchors pins it for each language.
"""

from collections.abc import Iterable

from tree_sitter import Node

from brain.anchors.languages import Family, text_of
from brain.anchors.literals import number_value, string_delimiters, unescaped

OPEN, CLOSE, OWN_NAME, TEXT = "\1", "\2", "\3", "\4"

Piece = Node | str

_LAYOUT = {"comment", "line_comment", "block_comment", "line_continuation"}
_STRINGS = {
    *("string", "template_string", "string_literal"),
    *("raw_string_literal", "interpreted_string_literal"),
}
_INTERPOLATIONS = {"interpolation", "template_substitution"}
_TUPLES = {"tuple", "tuple_pattern", "expression_list", "pattern_list"}
# Written parentheses are dropped, and these are always bracketed instead: `(a + b) * c` keeps
# its meaning, and `(a * b) + c` equals `a * b + c`.
_GROUPS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "not_operator", "lambda"),
    *("unary_operator", "conditional_expression", "named_expression", "await", "yield"),
    *("binary_expression", "unary_expression", "ternary_expression", "assignment_expression"),
    *("augmented_assignment_expression", "sequence_expression", "await_expression"),
    *("yield_expression", "arrow_function", "as_expression", "satisfies_expression"),
    *("cast_expression", "type_cast_expression", "reference_expression", "range_expression"),
    *("union_type", "intersection_type", "function_type", "conditional_type", "return_statement"),
}
_ASSOCIATIVE = {"and", "or", "&&", "||", "??"}
_OPTIONAL_PARENTHESES = {
    *("parenthesized_expression", "parenthesized_type", "parenthesized_list_splat"),
    *("with_clause", "import_from_statement"),
}
_MEMBER_LISTS = {"object_type", "interface_body"}
_LOOP_HEADERS = {"for_statement", "for_clause", "empty_statement"}
_CLOSERS = {")", "]", "}", ">", "|"}


def tokens(nodes: Iterable[Node], family: Family, name: Node | None = None) -> list[str]:
    """`name` is left out, as OWN_NAME."""
    result: list[str] = []
    pending: list[Piece] = [*nodes]
    pending.reverse()
    while pending:  # No recursion: a long chain of operators is a very deep tree.
        piece = pending.pop()
        if not isinstance(piece, str):
            pending += [OWN_NAME] if piece == name else _pieces(piece, family)[::-1]
        elif piece[:1] == TEXT and result and result[-1][0] == TEXT:
            result[-1] += piece[1:]
        elif piece:
            result.append(piece)
    return result


def _pieces(node: Node, family: Family) -> list[Piece]:
    sort = node.type
    if sort in _LAYOUT or node.is_missing:
        return []
    if sort in _STRINGS and node.is_named:
        return _string(node, family)
    if sort == "jsx_text":
        return [*text_of(node).split()]
    if not node.child_count:
        word = text_of(node)
        is_number = word.removeprefix(".")[:1].isdigit()
        return [number_value(word, has_integers=family != "script") if is_number else word]
    children = _without_separators(node, family)
    if sort in _OPTIONAL_PARENTHESES:
        return [*_bare(children)]
    if special := _BY_FAMILY.get(family):
        pieces = special(node, children)
        if pieces is not None:
            return pieces
    if sort in _GROUPS and not _continues_chain(node):
        return [OPEN, *children, CLOSE]
    return [*children]


def _without_separators(node: Node, family: Family) -> list[Node]:
    sort = node.type
    children = [child for child in node.children if child.type not in _LAYOUT]
    if sort not in _LOOP_HEADERS:
        children = [child for child in children if child.type not in (";", "empty_statement")]
    commas = [index for index, child in enumerate(children) if child.type == ","]
    if sort in _MEMBER_LISTS:
        return [child for child in children if child.type != ","]
    makes_tuple = sort in ("tuple_expression", "tuple_type") and family == "rust"
    makes_tuple |= family == "python" and (sort in _TUPLES or sort == "subscript")
    is_trailing = commas and all(child.type in _CLOSERS for child in children[commas[-1] + 1 :])
    if is_trailing and not (makes_tuple and len(commas) == 1):
        del children[commas[-1]]
    return children


def _python(node: Node, children: list[Node]) -> list[Piece] | None:
    sort = node.type
    if sort == "block":
        return [OPEN, *(child for child in children if not _is_docstring(child)), CLOSE]
    if sort in _TUPLES:
        items = _bare(children)
        is_grouping = len(items) == 1 or _parent_type(node) == "with_item"
        if _parent_type(node) == "with_item" and items and items[-1].type == ",":
            items.pop()
        return [*items] if is_grouping else [OPEN, *items, CLOSE]
    if sort == "argument_list":
        inside = _bare(children)
        if not inside and _parent_type(node) == "class_definition":
            return []
        if len(inside) == 1 and inside[0].type == "generator_expression":
            return [*inside]
    if sort == "format_specifier":
        return ["".join(text_of(node).split()).replace("'", '"')]
    return None


def _script(node: Node, children: list[Node]) -> list[Piece] | None:
    sort = node.type
    if sort == "formal_parameters" and _parent_type(node) == "arrow_function":
        return [*_bare(children)]
    if sort == "arguments" and len(children) == 2 and _parent_type(node) == "new_expression":
        return []
    if sort in ("union_type", "intersection_type") and children[0].type in ("|", "&"):
        return [*children[1:]]
    if sort == "jsx_expression" and text_of(node) in ('{" "}', "{' '}"):
        return []
    return None


def _rust(node: Node, children: list[Node]) -> list[Piece] | None:
    # rustfmt puts braces around an arm or a closure that does not fit its line.
    is_wrapper = node.type == "block" and _parent_type(node) in ("match_arm", "closure_expression")
    return [children[1]] if is_wrapper and len(children) == 3 else None


_BY_FAMILY = {"python": _python, "script": _script, "rust": _rust}


def _string(node: Node, family: Family) -> list[Piece]:
    """Its text and the code within it. `tokens` joins neighbouring texts."""
    source, literal = node.text or b"", text_of(node)
    prefix, opening, closing = string_delimiters(literal)
    if family == "script" and node.parent and node.parent.named_children[0] == node:
        is_key = node.parent.type in ("pair", "pair_pattern", "property_signature")
        if is_key or node.parent.type in ("public_field_definition", "enum_assignment"):
            return [literal[1:-1]]
    is_raw = "r" in prefix or node.type == "raw_string_literal"

    def text(start: int, end: int) -> str:
        written = source[start:end].decode(errors="replace")
        if family == "java" and opening == 3:
            written = "\n".join(line.strip() for line in written.split("\n"))
        if "f" in prefix:
            written = written.replace("{{", "{").replace("}}", "}")
        value = written if is_raw else unescaped(written)
        # Bytes are told from text by a mark that joining and splitting leave alone.
        return TEXT + ("".join(f"\5{letter}" for letter in value) if "b" in prefix else value)

    pieces: list[Piece] = []
    position = opening
    for child in node.named_children:
        if child.type in _INTERPOLATIONS:
            pieces += [text(position, child.start_byte - node.start_byte), child]
            position = child.end_byte - node.start_byte
    return [*pieces, text(position, len(source) - closing)]


def _is_docstring(statement: Node) -> bool:
    while statement.type in ("expression_statement", "parenthesized_expression"):
        if statement.named_child_count != 1:
            return False
        statement = statement.named_children[0]
    return statement.type in ("string", "concatenated_string")


def _continues_chain(node: Node) -> bool:
    """Whether this is the inner part of `a && (b && c)`, which is `a && b && c`."""
    operator = node.child_by_field_name("operator")
    if not operator or operator.type not in _ASSOCIATIVE:
        return False
    outer = node.parent
    while outer and outer.type == "parenthesized_expression":
        outer = outer.parent
    outer_operator = outer.child_by_field_name("operator") if outer else None
    return outer_operator is not None and outer_operator.type == operator.type


def _bare(children: list[Node]) -> list[Node]:
    return [child for child in children if child.type not in ("(", ")")]


def _parent_type(node: Node) -> str:
    return node.parent.type if node.parent else ""
