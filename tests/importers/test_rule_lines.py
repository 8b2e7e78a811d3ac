"""An imported section as its single rules."""

import pytest

from brain.memory.model import Memory
from brain.memory.rule_lines import rule_lines

SECTIONS = {
    "a file of one line": ("Tabs for indentation", [("Tabs for indentation", "")]),
    "items take their heading": (
        "## Do NOT\n\n- Use Prettier\n* `git stash`\n",
        [("Use Prettier", "Do NOT"), ("`git stash`", "Do NOT")],
    ),
    "a lead-in ends with its list": (
        "## Tools\n\nDo NOT:\n- use Prettier\n\nAlways:\n1. use oxfmt\n\nKeep it short.",
        [("use Prettier", "Do NOT:"), ("use oxfmt", "Always:"), ("Keep it short.", "Tools")],
    ),
    "nested items": (
        "## Git\n- Never:\n  - **History**\n    - rebase main\n- Use `gh`",
        [("rebase main", "Never:"), ("Use `gh`", "Git")],
    ),
    "a rule does not negate its details": (
        "## Tools\n- Never run npm.\n  - Use pnpm",
        [("Never run npm.", "Tools"), ("Use pnpm", "Tools")],
    ),
    "a wrapped item": ("- Never push\n  to main", [("Never push to main", "")]),
    "prose": (
        "The app has two parts. Never call `eval`. `dist/` is generated. Do not edit it.",
        [("Never call `eval`.", ""), ("`dist/` is generated. Do not edit it.", "")],
    ),
    "one rule a line": ("Use pnpm\nNever use yarn", [("Use pnpm", ""), ("Never use yarn", "")]),
    "table rows": (
        "| Don't | Do |\n|---|---|\n| `npm` | `pnpm` |\n\n| Port | Of |\n|-|-|\n| 80 | web |",
        [("Don't: `npm`; Do: `pnpm`", "")],
    ),
    "commands after a lead-in": (
        "Before committing, run:\n\n```sh\n$ make lint  # fast\nmake test\n```",
        [("Before committing, run: `make lint` and `make test`", "")],
    ),
    "examples of both ways": (
        "Always go through `uv`:\n```sh\nuv run x\n# Bad\npython x\n```",
        [("Always go through `uv`:", "")],
    ),
    "facts and listings": (
        "## Layout\nIt is a monorepo.\n- `src/` - the code\n- `make test`: run the tests\n"
        "```\n- never/\n```",
        [],
    ),
    "Japanese": (
        "## 開発\nこれは管理画面です。npm は使わないこと。\n\n禁止事項：\n・main への push",
        [("npm は使わないこと。", "開発"), ("main への push", "禁止事項：")],
    ),
}


@pytest.mark.parametrize(("content", "expected"), SECTIONS.values(), ids=SECTIONS)
def test_a_section_is_split_into_its_rules(content, expected):
    assert rule_lines(Memory("a", content=content, imported_from="CLAUDE.md#§a")) == expected


def test_a_later_part_of_a_long_section_keeps_its_heading():
    part = Memory("a", "Do NOT: Use Prettier", "- Use Prettier", imported_from="CLAUDE.md#§a")
    assert rule_lines(part) == [("Use Prettier", "Do NOT")]


def test_any_other_memory_is_one_rule_or_none():
    assert rule_lines(Memory("a", "No yarn", "- a\n- b", "dont")) == [("No yarn", "")]
    assert rule_lines(Memory("a", "The port is 80")) == []
