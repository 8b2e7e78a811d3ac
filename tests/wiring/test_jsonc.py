import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.errors import InvalidInputError
from brain.wiring.jsonc import Document

VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@given(
    st.dictionaries(st.text(max_size=3), VALUES, min_size=1, max_size=3),
    st.sampled_from([None, 0, 2, "\t"]),
    VALUES,
)
def test_put_gives_plain_json_and_remove_undoes_it(original, indent, value):
    text = json.dumps(original, indent=indent)
    document = Document(text)
    document.put(("added", "list", 0), value)
    assert json.loads(document.text) == {**original, "added": {"list": [value]}}
    document.remove(("added",))
    assert document.text == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // about a\n}',
        '{\n  "a": 1, // about a\n  // "b": 2\n}',
        '{ "a": "http://x" /* }, */ }',
        '{ "a": 1 // about a\n}',
        '{\n  "a": 1  \n}',
        '{\n  "a": 1}',
        '{"a": [\n1\n], "z": 2}',
        "{ // nothing yet\n}",
        '\ufeff// top\r\n{\r\n\t"a": [1,],\r\n}\r\n// end',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    document = Document(text)
    document.put(("b",), {"c": 1})
    assert document.get() == {**Document(text).get(), "b": {"c": 1}}
    document.remove(("b",))
    assert document.text == text


def test_an_addition_follows_the_style_of_the_file():
    document = Document('{\r\n\t"a": 1 // one\r\n}')
    document.put(("b", 0), 2)
    assert document.text == '{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'


def test_a_neighbour_does_not_slide_into_a_comment():
    document = Document('{ // note\n"a": 1, "b": 2}')
    document.remove(("a",))
    assert document.get() == {"b": 2}


@pytest.mark.parametrize(
    "text", ["{", "[]", '{"a" 1}', '{"a": 1 "b": 2}', "{} x", "{,}", '{"a":1,"a":2}', "[" * 5000]
)
def test_malformed_text_is_refused(text):
    with pytest.raises(InvalidInputError):
        Document(text)
