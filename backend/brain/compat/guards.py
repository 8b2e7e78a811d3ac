"""Guard functions that the engine's targets have superseded."""

from collections.abc import Iterable
from pathlib import Path

from brain.guards.engine import Guards, Violation
from brain.guards.project_facts import ProjectFacts
from brain.workspace import Workspace


def check_removal(workspace: Workspace, guards: Guards, removed: Iterable[Path]) -> list[Violation]:
    spelled_out = [glob.strip("/").removesuffix("/**") for glob in guards.protected]
    facts = ProjectFacts(workspace)
    paths = (path for folder in removed for path in facts.files_in(str(folder), spelled_out))
    return [violation for path in paths for violation in guards.in_change_of(path)]
