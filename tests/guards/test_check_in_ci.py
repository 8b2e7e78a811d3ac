import json

import pytest

from brain.api.commit_messages import check_commit_message
from brain.frontends.cli.check_formats import Annotation, as_github_command
from brain.memory.guard import read_guard
from brain.memory.model import Memory
from support.commands import git, run

SCISSORS = "------------------------ >8 ------------------------"


def block(brain, wording, **keys):
    brain.create(Memory("rule", wording, kind="dont", guard=read_guard(keys | {"level": "block"})))


def test_violations_are_printed_for_github_and_as_sarif(brain, project):
    block(brain, "100% no {eval}", code=r"eval\(")
    (project / "a, 値.py").write_text("x = 1\neval(x)\n")
    printed = run("check", "--format", "github", status=1).stdout
    assert printed == "::error file=a%2C 値.py,line=2,title=rule::100%25 no {eval}\n"
    (sarif,) = json.loads(run("check", "--format", "sarif", status=1).stdout)["runs"]
    place = {"artifactLocation": {"uri": "a%2C%20%E5%80%A4.py"}, "region": {"startLine": 2}}
    assert sarif["results"] == [
        {
            "ruleId": "rule",
            "level": "error",
            "message": {"text": "100% no {{eval}}"},
            "locations": [{"physicalLocation": place}],
        }
    ]


def test_an_annotation_stays_one_command():
    annotation = Annotation("a::b", "note", "one\r\n::error::two")
    assert as_github_command(annotation) == "::notice title=a%3A%3Ab::one%0D%0A::error::two"


@pytest.mark.parametrize(
    ("mark", "data"),
    [
        ("#", b"# WIP\n\nfix: a\n# On branch WIP\n"),
        ("#", f"fix: a\n# {SCISSORS}\n+WIP\n".encode()),
        ("#", f"\ufefffix: a\r\n# {SCISSORS}\r\n+WIP\r\n".encode()),
        (";", b"fix: a\n; WIP\n"),
        ("auto", b"fix: a\n#12\n; WIP\n;\n"),
    ],
)
def test_gits_comments_are_not_part_of_a_message(brain, project, mark, data):
    guards = [{"commit": "WIP"}, {"commit": ".", "unless": "^fix: "}]
    brain.create(Memory("rule", "Tidy messages", kind="dont", guard=read_guard(guards)))
    git(project, "config", "core.commentChar", mark)
    (file := project / "message").write_bytes(data)
    assert check_commit_message(brain.workspace, file) == []
    file.write_bytes(data.replace(b"fix: a", b"fix: WIP"))
    assert len(check_commit_message(brain.workspace, file)) == 1


def test_git_refuses_a_commit_whose_message_is_blocked(brain, project):
    block(brain, "No WIP commits", commit="WIP")
    hook = project / ".git/hooks/commit-msg"
    hook.write_text('#!/bin/sh\nexec brain check --commit-msg "$1"\n')
    hook.chmod(0o755)
    for message in ("WIP", "Start"):
        git(project, "commit", "--allow-empty", "-m", message, check=False)
    assert git(project, "log", "--format=%s") == "Start\n"
    assert "cannot read" in run("check", "--commit-msg", "missing", status=1).stderr
