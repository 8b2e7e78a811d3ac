"""Headers as people type them."""

import pytest
import yaml

from brain.memory.markdown import parse, render
from brain.memory.model import Guard
from support.commands import run, run_json


def note(header):
    return f"---\n{header}\n---\n\nBody\n"


@pytest.mark.parametrize("key", ["description", "Title"])
@pytest.mark.parametrize(
    "text",
    [
        *("PR #88 made refunds idempotent", "Use # for comments", "#88 is back", "障害 #12 の対応"),
        *("null", "~", "NULL", "[WIP]", "[[Refunds]]", "{id}", "- a dash", "> 5 retries"),
        *("!important is banned", "&str is borrowed", "*.ts only", '"a" and "b" #2', "Note:"),
    ],
)
def test_prose_is_read_as_typed_and_survives_a_rewrite(key, text):
    before = note(f"{key}: {text}\nkind: log # for now")
    memory, problems = parse(before, "n")
    assert (memory.description, memory.kind, problems) == (text, "log", [])
    after = render(memory._replace(kind="decision"), before)
    assert after == note(f"{key}: {text}\nkind: decision  # for now")


@pytest.mark.parametrize(
    ("header", "description"),
    [
        ("description: PR #88  # ask Mei", "PR #88"),
        ("description: 'PR #88' # ask Mei", "PR #88"),
        ("description: PR #88 made\n  refund #2 safe", "PR #88 made refund #2 safe"),
        ("description:\n  # ask Mei\n  PR #88 made\n\n  it safe", "PR #88 made\nit safe"),
        ("description: >- # folded\n  PR #88\n  again", "PR #88 again"),
        ("title: &t Refunds\ndescription: *t", "Refunds"),
        ("description: !!str 12", "12"),
    ],
)
def test_yaml_that_is_meant_keeps_its_meaning(header, description):
    memory, problems = parse(note(header), "n")
    assert (memory.description, problems) == (description, [])


def test_a_new_description_keeps_the_comment_and_none_of_the_old_text():
    before = note("description: PR #88 is safe  # ask Mei")
    after = render(parse(before, "n")[0]._replace(description="PR #89 is"), before)
    assert after == note("description: 'PR #89 is'  # ask Mei")
    assert yaml.safe_load(after.split("---")[1]) == {"description": "PR #89 is"}


def test_null_is_no_value_except_where_it_is_a_word():
    header = "scope: ~\npinned: null\ntags: [null, js]\nguard: {code: undefined, replacement: null}"
    memory, problems = parse(note(header), "n")
    assert (memory.scope, memory.pinned, memory.tags, problems) == ("", False, ("null", "js"), [])
    assert memory.guard == Guard(code="undefined", replacement="null")


@pytest.mark.parametrize("tags", [" [#db, #ci]", "\n  - #db\n  - #ci", " [db, ci] # two"])
def test_hashtags_are_tags(tags):
    assert parse(note(f"tags:{tags}"), "n")[0].tags == ("db", "ci")


@pytest.mark.parametrize(
    ("header", "line", "suggestion"),
    [
        ("gaurd:\n  command: ^npm", 2, "`guard`"),
        ("kind: log\nanchor: a.py", 3, "`anchors`"),
        ("Discription: x", 2, "`description`"),
        ("alias: x", 2, "`aliases`"),
        ("pined: true", 2, "`pinned`"),
        ("on request: true", 2, "`on_request`"),
        ("ｋｉｎｄ: log", 2, "`kind`"),
        ("guard:\ncode: print", 3, "to indent it under `guard:`"),
        ("guard:\n  code: print\nlevel: block", 4, "to indent it under `guard:`"),
        ("kind: dont\ncommand: ^npm", 3, "to indent it under `guard:`"),
        ("kind：dont", 2, "`kind:`"),
        ("kind = dont\ntags: a", 2, "`kind:`"),
        ("guard:\n  code：print", 3, "`code:`"),
        ("guard:\n  comand: ^npm", 2, "`command`"),
        ("guard: {command: ^npm, level: blok}", 2, "`block`"),
        ("kind: decison", 2, "`decision`"),
    ],
)
def test_a_slip_gets_a_suggestion_on_its_line(header, line, suggestion):
    problem = parse(note(header), "n")[1][-1]
    assert problem.message.endswith(f"Did you mean {suggestion}?")
    assert (problem.line, problem.blocking) == (line, False)


def test_a_full_width_colon_is_still_understood():
    assert parse(note("description：本番\nkind：dont"), "n")[0].kind == "dont"


def test_other_tools_keys_are_not_reported():
    keys = (
        "author authors date lastmod draft slug layout categories cssclasses publish permalink id "
        "type status score height tabs projects product versions creator update subtitle summary "
        "path level code command files globs alwaysApply applyTo paths allowed-tools model tools "
        "sidebar_position keywords related links source cover pin toc series project_id"
    )
    header = "\n".join(f"{key}: x" for key in [*keys.split(), "created by", "project lead"])
    assert parse(note(f"{header}\n著者：山田"), "n")[1] == []


def test_list_and_doctor_show_a_suggestion(project):
    run("init")
    (project / ".brain/knowledge").mkdir(exist_ok=True)
    (project / ".brain/knowledge/npm.md").write_text(note("gaurd:\n  command: ^npm"))
    message = "npm.md:2: `gaurd` has no effect. Did you mean `guard`?"
    assert message in run("list").stderr
    assert any(check["detail"].endswith(message) for check in run_json("doctor")["checks"])
