"""Bytes become text in one place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.anchors.sources import as_text
from brain.memory.encoding import decode

CODE = "def total(orders):\n    return sum(order.price for order in orders if order.is_paid)\n"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_comes_back_exactly(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("text", ["// £5\n", "§§§", "ÃƒÂ©", "\x1b[31mred\x1b(B", "+AGE-"])
def test_utf8_that_resembles_another_encoding_is_still_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize("comment", ["支払い済みの注文だけを合計する", "テスト用の設定"])
def test_one_japanese_comment_in_a_source_file_is_read(encoding, comment):
    text = f"# {comment}\n{CODE * 20}"
    assert as_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1251", "gbk", "koi8_r", "euc_kr"])
@pytest.mark.parametrize("repeats", [1, 2, 50])
def test_code_in_an_unknown_encoding_can_still_be_searched(encoding, repeats):
    data = f"# Ошибка в заказе\n{CODE * repeats}".encode(encoding)
    assert CODE in decode(data, lenient=True)


def test_a_binary_file_is_not_source():
    assert as_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") is None
