"""Brain objects to a settings file exactly when real Claude Code runs no hook from it."""

import json

import pytest

from brain.wiring import HOSTS
from brain.wiring.editing import ConfigEditor
from brain.wiring.project import Project


@pytest.mark.parametrize(
    ("template", "is_read"),
    [
        ("\ufeff{HOOKS}", True),
        ('{HOOKS, "note": "a // b, ] NaN"}', True),
        ("{HOOKS,}", False),
        ("// mine\n{HOOKS}", False),
        ('{HOOKS, "note": NaN}', False),
        ('{HOOKS, "disableAllHooks": true}', False),
        ('{HOOKS, "permissions": []}', False),
        *(
            (f'{{HOOKS, "permissions": {{"{k}": "Bash"}}}}', False)
            for k in ("allow", "ask", "deny")
        ),
        ('{HOOKS, "env": []}', False),
        ('{HOOKS, "model": 3}', False),
        ('{HOOKS, "includeCoAuthoredBy": "false"}', False),
        ('{HOOKS, "enableAllProjectMcpServers": "true"}', False),
    ],
)
def test_brain_and_the_client_agree_on_a_settings_file(claude, brain, project, template, is_read):
    wired = Project(brain.workspace)
    file = HOSTS["claude"].plan(wired).files[0]
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "touch fired"}]}]}
    file.path.parent.mkdir()
    file.path.write_bytes(template.replace("HOOKS", f'"hooks": {json.dumps(hooks)}').encode())
    claude.run("Good morning.", "Hello.")
    assert (project / "fired").exists() == is_read
    assert (not ConfigEditor(wired, file).objection) == is_read
