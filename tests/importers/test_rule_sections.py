"""How one rule file becomes memories."""

import pytest
from brain.recall.lookup import stale_among
from hypothesis import given, seed
from hypothesis import strategies as st

from brain.importers.rules.finding import Source
from brain.importers.rules.reading import read_sections
from brain.importers.sources import import_path

GUIDE = """\
# CLAUDE.md

This file provides guidance to Claude Code when working with code in this repository.

## Package manager

- Never use npm. Install with pnpm.

## Releasing

```sh
# Tag first
git tag v1 && git push --tags
```

## Architecture
### Queue

Orders pass through one queue.

<notes>
## Why Postgres

It has transactional DDL.

## Environment variables

`PORT` is 8080.

## 禁止事項

- 本番データベースに直接つながない。

## 1. 命名

- 変数名は英語で書く。
"""


def sections(tmp_path, text, name="CLAUDE.md"):
    (tmp_path / "file").write_bytes(text.encode())
    return read_sections(Source(tmp_path / "file", name))[0]


def test_sections_get_descriptions_and_kinds(tmp_path):
    assert [(m.kind, m.description) for m in sections(tmp_path, GUIDE)] == [
        ("dont", "Package manager: Never use npm"),
        ("snippet", "Releasing"),
        ("knowledge", "Architecture: Queue"),
        ("decision", "Why Postgres: It has transactional DDL"),
        ("config", "Environment variables: PORT is 8080"),
        ("dont", "禁止事項: 本番データベースに直接つながない"),
        ("dont", "命名: 変数名は英語で書く"),
    ]


def test_a_long_file_without_headings_is_cut_between_items(tmp_path):
    items = [f"- Never call legacy_{n} from a request handler.\n  It blocks." for n in range(90)]
    found = sections(tmp_path, "\n".join(items), ".cursorrules")
    assert len(found) == len({memory.description for memory in found}) > 2
    assert "\n".join(memory.content for memory in found) == "\n".join(items)
    assert all(memory.content.startswith("- Never") for memory in found)


@pytest.mark.parametrize(
    ("header", "anchors"),
    [
        ("globs: *.ts, src/**/*.{js,jsx}", ("*.ts", "src/**/*.{js,jsx}")),
        ('globs: ["*.ts", "app/[id]/**"]', ("*.ts", "app/[id]/**")),
        ("globs: app/[id]/**", ("app/[id]/**",)),
        ("paths:\n  - 'src/**' # the app\n  - lib/*.py", ("src/**", "lib/*.py")),
        ("description: a: b\napplyTo: '**/*.py,**/*.pyi'", ("**/*.py", "**/*.pyi")),
        ("applyTo: '**'", ()),
        ("description:\nglobs:\nalwaysApply: false", ()),
        ("globs: *.ts\nalwaysApply: true", ()),
        ("globs: ../other/**, !*.md, *.go", ("*.go",)),
    ],
)
def test_globs_become_anchors(tmp_path, header, anchors):
    (memory,) = sections(tmp_path, f"---\n{header}\n---\nNever use `any`.\n", "types.mdc")
    assert (memory.anchors, memory.content) == (anchors, "Never use `any`.")


def test_a_nested_file_governs_its_folder_and_waits_for_its_files(brain, project):
    rules = project / "web" / ".cursor" / "rules"
    rules.mkdir(parents=True)
    (rules / "types.mdc").write_text("---\nglobs: *.tsx\n---\nNever use `any`.\n")
    (project / "web" / "AGENTS.md").write_text("Never use jQuery.\n")
    created = import_path(brain, project).created
    assert [memory.anchors for memory in created] == [("web/**",), ("web/**/*.tsx",)]
    assert not stale_among(brain, created)


def test_a_secret_reaches_neither_name_nor_description(brain, project):
    token = "ghp_" + "aB3dE5gH7jK9" * 3
    (project / "CLAUDE.md").write_text(f"{'Deploy it ' * 7}with {token} today\n")
    (memory,) = import_path(brain, project / "CLAUDE.md").redacted
    assert "ab3d" not in repr(memory).lower()
    assert import_path(brain, project / "CLAUDE.md").unchanged == 1


LINES = st.one_of(
    st.sampled_from(
        [
            *(
                "",
                "",
                "# A",
                "## A",
                "### 設定",
                "#### Deep",
                "#",
                "---",
                "===",
                "```",
                "~~~",
                "````",
            ),
            *(
                "<!--",
                "<rules>",
                "- item",
                "  ## inside",
                "1. step",
                "> # quote",
                "    code",
            ),
            *("[link]: /target", "Lead-in:", "| a | b |", "word " * 150, "@AGENTS.md", "a\x0cb"),
        ]
    ),
    st.text("ab #-`*:<\t規則。\u2028", max_size=12),
)


@seed(7)
@given(lines=st.lists(LINES, max_size=40), newline=st.sampled_from(["\n", "\r\n"]))
def test_no_line_is_lost_or_repeated(tmp_path, lines, newline):
    def visible(lines):
        return [line.strip() for line in lines if line.strip()]

    found = sections(tmp_path, newline.join(["Rules", *lines]))
    kept = [line for memory in found for line in memory.content.split("\n")]
    assert visible(kept) == visible(["Rules", *lines])
    assert all(memory.description for memory in found)
