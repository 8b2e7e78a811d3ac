"""Running the project's own copy of Claude Code against a scripted API.

A `claude` on PATH is never used: it is the developer's, with their account and their settings.
"""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass

from support.commands import stub_program
from support.environment import TOOLS
from support.programs import unavailable

_INSTALLED = TOOLS / "claude-code" / "node_modules" / ".bin" / "claude"


@dataclass(frozen=True)
class Run:
    """One `claude -p`: the JSON that it printed, and what it sent to the model."""

    result: dict
    requests: list


def quiet_variables(url, temporary_folder):
    """What keeps the client to the API at `url`, and to a folder of its own."""
    temporary_folder.mkdir(parents=True, mode=0o700)
    return {
        "ANTHROPIC_API_KEY": "dummy-key",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_MAX_RETRIES": "0",
        **dict.fromkeys(("CLAUDE_CODE_TMPDIR", "TMPDIR", "XDG_RUNTIME_DIR"), str(temporary_folder)),
        "SHELL": "/bin/bash",
    }


class ClaudeCode:
    def __init__(self, api, folder):
        """`folder` is a throwaway place for the client's settings and transcripts."""
        self.program = shutil.which(_INSTALLED) or unavailable(
            "Claude Code is not installed in .tools; see `make doctor`"
        )
        self.api = api
        self.folder = folder
        (folder / "config").mkdir(parents=True, mode=0o700)
        self.variables = quiet_variables(api.url, folder / "tmp")
        self.variables["CLAUDE_CONFIG_DIR"] = str(folder / "config")

    def run(self, prompt, *replies, resume=None, allow=(), arguments=(), cwd=None, status=0):
        """Send `prompt`, with `replies` as the model's turns; `resume` is an earlier `Run`.

        Without `replies`, the API answers as it was last told to.
        """
        if replies:
            self.api.play(*replies)
        command = [self.program, "-p", "--output-format", "json", "--permission-mode", "dontAsk"]
        if resume:
            command += ["--resume", resume.result["session_id"]]
        if allow:
            command += ["--allowedTools", ",".join(allow)]
        already_sent = len(self.api.requests)
        finished = subprocess.run(
            [*command, *arguments],
            input=prompt,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            # The `home` fixture has left only a throwaway HOME and BRAIN_HOME in here.
            env={**os.environ, **self.variables},
            timeout=120,
        )
        assert finished.returncode == status, finished.stdout + finished.stderr
        return Run(json.loads(finished.stdout), self.api.requests[already_sent:])

    def put_on_path(self, monkeypatch):
        """Make this client the `claude` that Brain finds.

        The wrapper carries the variables, so it reaches the scripted API even when its
        caller passes on none.
        """
        settings = [f"{name}={value}" for name, value in self.variables.items()]
        command = shlex.join(["env", f"HOME={os.environ['HOME']}", *settings, str(self.program)])
        stub_program(self.folder / "bin", "claude", f'exec {command} "$@"', monkeypatch)
