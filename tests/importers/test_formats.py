"""A rule file means what it means to its host."""

import pytest

from brain.agents.rule_text import included_names, without_comments
from brain.importers.rules.export import export_rules
from brain.importers.rules.finding import project_sources
from brain.importers.rules.saving import import_rules
from brain.importers.sources import import_path
from brain.memory.globs import glob_matches
from support.hooks import Claude, Cursor, send

RULE = "Never use moment for dates."
REQUEST = "on request"


@pytest.fixture
def imported(brain, write):
    def write_and_import(files):
        write(files)
        return import_rules(brain, project_sources(brain.workspace))

    return write_and_import


@pytest.mark.parametrize(
    ("name", "header", "applies"),
    [
        (".cursor/rules/a.mdc", "alwaysApply: false", REQUEST),
        (".cursor/rules/a.mdc", "description: Dates\nglobs: []", REQUEST),
        (".cursor/rules/a.mdc", "", REQUEST),
        (".cursor/rules/a.mdc", "alwaysApply: true # all", ()),
        (".cursor/rules/a.mdc", "alwaysApply: false\nglobs: **/*", ()),
        (".cursor/rules/a.mdc", "globs: *.{js,{ts,tsx}}, a/*", ("*.{js,{ts,tsx}}", "a/*")),
        (".claude/rules/a.md", r"paths: app/\[slug\]/**", ("app/[slug]/**",)),
        (".claude/rules/a.md", r'paths: ["app/\\(shop\\)/**"]', ("app/(shop)/**",)),
        (".claude/rules/a.md", "globs: *.ts", ()),
        (".github/instructions/a.instructions.md", "description: Dates", REQUEST),
        (".clinerules", "", ()),
        (".clinerules/a.txt", "", ()),
        (".clinerules/web/a.md", "paths:\n  - web/**", ("web/**",)),
        (".clinerules/a.md", "paths: []", REQUEST),
        (".windsurfrules", "", ()),
        (".windsurf/rules/a.md", "trigger: always_on\nglobs: *.ts", ()),
        (".windsurf/rules/a.md", "trigger: model_decision", REQUEST),
        (".windsurf/rules/a.md", "trigger: manual\nglobs: *.ts", REQUEST),
        ("web/.windsurf/rules/a.md", "trigger: glob\nglobs: *.ts", ("web/**/*.ts",)),
        (".kiro/steering/a.md", "", ()),
        (".kiro/steering/a.md", "inclusion: manual", REQUEST),
        (".kiro/steering/a.md", "inclusion: fileMatch", REQUEST),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: ["*.ts"]', ("*.ts",)),
        ("api/GEMINI.md", "", ("api/**",)),
        (".serena/memories/style/dates.md", "", REQUEST),
    ],
)
def test_a_rule_applies_where_its_host_applies_it(imported, name, header, applies):
    (memory,) = imported({name: f"---\n{header}\n---\n{RULE}" if header else RULE}).created
    assert (memory.content, REQUEST if memory.on_request else memory.anchors) == (RULE, applies)


@pytest.mark.parametrize(
    ("glob", "path", "matches"),
    [
        ("*.{js,{ts,tsx}}", "web/a.tsx", True),
        ("*.{js,{ts,tsx}}", "web/a.jsx", False),
        (r"app/\[slug\]/**", "app/[slug]/page.tsx", True),
        (r"app/\[slug\]/**", "app/s/page.tsx", False),
        ("pages/[id].*", "pages/[id].vue", True),
        ("*.[jt]s", "a.ts", True),
        (r"src\**\*.ts", "src/a/b.ts", True),
    ],
)
def test_globs_match_as_hosts_read_them(glob, path, matches):
    assert glob_matches(glob, path) == matches


def test_a_rule_on_request_is_only_searchable(brain, project, imported):
    fact = "Never verify refund webhooks without the signing secret of the ledger, in pay.py."
    imported({".cursor/rules/refunds.mdc": f"---\nalwaysApply: false\n---\n{fact}"})
    claude, read = Claude(project), {"file_path": str(project / "pay.py")}
    told = [
        claude.context("SessionStart"),
        claude.context("UserPromptSubmit", prompt="verify refund webhooks ledger signing secret"),
        claude.context("PostToolUse", tool_name="Read", tool_input=read),
    ]
    assert "webhooks" not in "".join(told)
    assert export_rules(brain).memories == []
    assert brain.search("refund webhooks")[0].memory.content == fact
    brain.update("refunds", pinned=True)
    assert fact in Claude(project, "s2").context("SessionStart")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- a\n<!-- - b -->\n- <!-- c -->\n- d <!-- e -->", "- a\n- d"),
        ("a\n\n<!--\n## Old\n\n```\nb\n-->\nc", "a\n\nc"),
        ("<!-- a <!-- b --> c", "c"),
        ("```html\n<!-- a -->\n```\n`<!--` b `-->`", None),
        ("Like so:\n\n    <!-- a -->\n", None),
        ("Keep the <!-- marker --> in place.", None),
        ("a <!-- never closed\n\nb -->", None),
    ],
)
def test_comments_are_off_except_in_code(text, left):
    assert without_comments(text) == (left or text)


def test_includes_are_found_as_claude_code_finds_them():
    text = (
        "@a.md, **@b.md** @house\\ style.md @c.md#part (@no.md) me@no.md ``@no.md``\n"
        "x <!-- @no.md --> y\n~~~\n@no.md\n~~~\nCode:\n\n    @no.md\n\n- item\n\n    @d.txt"
    )
    assert included_names(text) == ["a.md", "b.md", "house style.md", "c.md", "d.txt"]


def test_what_is_commented_out_is_neither_told_nor_exported(brain, project, imported):
    text = f"{RULE}\n\n<!--\nNever use lodash.\n@old.md\n-->\n"
    imported({"CLAUDE.md": text, "old.md": "Never use axios."})
    export_rules(brain)
    exported = (project / "AGENTS.md").read_text()
    assert [word in exported for word in ("moment", "lodash", "axios")] == [True, False, False]


@pytest.mark.parametrize("name", ["CLAUDE.md", "GEMINI.md"])
def test_a_file_that_two_packages_include_governs_both(brain, imported, name):
    include = "@../house\\ style.md"
    imported({f"api/{name}": include, f"web/{name}": include, "house style.md": RULE})
    assert brain.get("house-style").anchors == ("api/**", "web/**")
    imported({name: "@./house\\ style.md"})
    assert brain.get("house-style").anchors == ()


def test_an_include_is_told_where_claude_code_skips_it(project, imported):
    imported({"CLAUDE.md": "@dates.md", "dates.md": RULE, "web/app.ts": ""})

    def is_told(started_in, session):
        event = Claude(project / "web", session).payload("SessionStart")
        return RULE in str(send(event, {"CLAUDE_PROJECT_DIR": str(started_in)}))

    assert (is_told(project / "web", "s1"), is_told(project, "s2")) == (True, False)


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("# Use Kafka\n\n## Status\n\nAccepted\n\n## Context\n\nWe rejected SQS.", "Use Kafka"),
        ("# Use Kafka\n## Status\nAccepted\n\nSupersedes [1. Rejected jobs](1.md)", "Use Kafka"),
        ("# Use Kafka\n\n## Status\n\nSuperceded by [3. SQS](3.md)", "Superseded: Use Kafka"),
        ("# Use Kafka\n## Status\nAccepted\n\nSuperseded by ADR 3", "Superseded: Use Kafka"),
        ('---\nstatus: "rejected"\n---\n# Use Kafka\n\nNo.', "Rejected: Use Kafka"),
        ("# Use Kafka\n\n* **Status:** deprecated", "Deprecated: Use Kafka"),
        ("# Use Kafka\n\n| Status | Proposed |", "Proposed: Use Kafka"),
        ("# Kafka を使う\n\n## ステータス\n\n却下", "Rejected: Kafka を使う"),
    ],
)
def test_a_decision_record_is_one_decision_with_its_status(imported, text, description):
    (memory,) = imported({"docs/adr/0002-use-kafka.md": text}).created
    assert (memory.kind, memory.description, memory.anchors) == ("decision", description, ())
    assert memory.on_request == (":" in description)


def test_a_folder_of_decision_records_leaves_its_scaffold_out(brain, project, write):
    names = ("0001-use-kafka.md", "README.md", "adr-template.md")
    write({f"docs/decisions/{name}": f"# {name}\n\nText." for name in names})
    report = import_path(brain, project / "docs" / "decisions")
    assert [memory.name for memory in report.created] == ["0001-use-kafka"]
    assert [problem.path.rpartition("/")[2] for problem in report.problems] == list(names[1:])


def test_what_is_passed_over_or_has_no_effect_is_named(project, imported):
    report = imported(
        {
            "CLAUDE.md": "See @package.json and @gone.md, and install @types/node.",
            "package.json": "{}",
            ".claude/rules/a.md": "---\nalwaysApply: false\n---\nNever use a.",
            ".clinerules/b.md": "Never use b.",
            ".clinerules/workflows/release.md": "Never use the workflow.",
            ".windsurf/rules/c.md": "---\ntrigger: alway\n---\nNever use c.",
        }
    )
    assert sorted(f"{problem.path}: {problem.message}" for problem in report.problems) == [
        ".claude/rules/a.md: `alwaysApply` has no effect here",
        ".clinerules/workflows/release.md: passed over: it is not a rule or a record",
        ".windsurf/rules/c.md: `trigger: alway` is not known",
        "CLAUDE.md: @gone.md is passed over: there is no such file",
        "CLAUDE.md: @package.json is passed over: it is not prose",
    ]
    assert "workflow" not in Cursor(project).context("sessionStart")
