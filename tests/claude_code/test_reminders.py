"""A reminder reaches the model through real Claude Code, in time for the work."""

from support.commands import git, run
from support.scripted_api import ToolCall

RULE = "Explain in each commit message why the change was made"


def test_a_commit_rule_is_said_again_before_the_model_writes_the_commit(claude, project):
    (project / "CLAUDE.md").write_text(f"# Working here\n\n- {RULE}\n")
    run("init", "--agents", "claude", "--yes")
    git(project, "config", "user.name", "Ada")
    git(project, "config", "user.email", "ada@example.com")
    status = ToolCall("Bash", {"command": "git status --short"})
    commit = ToolCall("Bash", {"command": "git add CLAUDE.md && git commit -m 'Share the rules'"})

    requests = claude.run("Wrap up.", status, commit, "Done.", allow=["Bash"]).requests

    # The client loads CLAUDE.md itself. The second request is the one that the commit answers.
    assert [request.text.count(RULE) for request in requests] == [1, 2, 2]
    assert not requests[-1].tool_results[-1].is_error
