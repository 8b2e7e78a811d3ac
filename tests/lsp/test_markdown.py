from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from brain.frontends.lsp.markdown import inert_line, inert_text

PIECES = [
    *["[a](command:b)", "![a](https://example.invalid)", "<img src=a>", "<https://a.invalid>"],
    *["[a]: b", "[a]", "# ", "> ", "- ", "---", "|", "*", "&lt;", "\\", "a", "語"],
    *["`", "``", "```", "````", "```sh\n", "~~~", "\n", "\n\n", "\r", " ", "    ", "\t"],
]
HARMLESS = {"paragraph_open", "paragraph_close", "inline", "text", "hardbreak"}
CODE = {"code_inline", "fence"}


def token_types(markdown):
    blocks = MarkdownIt().enable("table").parse(markdown)
    return {token.type for block in blocks for token in [block, *(block.children or [])]}


@given(st.lists(st.sampled_from(PIECES), max_size=15).map("".join))
def test_any_text_renders_as_text_or_code(text):
    assert token_types(inert_text(text)) <= HARMLESS | CODE
    assert token_types(inert_line(text)) <= HARMLESS | CODE


def test_code_and_line_breaks_keep_their_look():
    text = "Use `a_b`,\nnot <a>.\n\n```sh\nmake *\n```\nDone"
    assert MarkdownIt().render(inert_text(text)) == (
        "<p>Use <code>a_b</code>,<br />\nnot &lt;a&gt;.</p>\n"
        '<pre><code class="language-sh">make *\n</code></pre>\n'
        "<p>Done</p>\n"
    )
