"""Text that is awkward in the ways that real notes are."""

from hypothesis import strategies as st


def joined(pieces, separator="", **sizes):
    return st.lists(st.sampled_from(pieces), **{"max_size": 6, **sizes}).map(separator.join)


WORDS = ("deploy", "pnpm", "本番", "が", "é", "🚀", "no", "null", "1.10", "2026-03-04")
_MARKS = (*":#-'\"[]{},&*!|>%@`\\~?=", ": ", " #", "：", "、", " ", "\u3000", "---", "\t")
PHRASES = joined(WORDS, " ", min_size=1, max_size=3)
LINES = joined(WORDS + _MARKS)
_BLOCKS = ("", "---", "...", "```", "# Title", "key: value", "- item", "    code", "\u2028", "\x85")
BODIES = st.lists(LINES | st.sampled_from(_BLOCKS), max_size=6).map("\n".join)


def json_values(texts=LINES):
    return st.recursive(
        st.none() | st.booleans() | st.integers() | texts,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
        max_leaves=6,
    )
