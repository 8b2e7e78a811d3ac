"""Connecting hosts to a project, and disconnecting them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from brain.agents.host import Host
from brain.agents.registry import HOSTS
from brain.errors import BrainError
from brain.wiring.config import ConfigFile, Plan, is_shared, is_wanted
from brain.wiring.editing import Action, ConfigEditor, was_wired
from brain.wiring.launcher import GIT_SETTING
from brain.wiring.project import Project
from brain.workspace import Workspace


class Change(NamedTuple):
    """`note` is what the user should know about it: for `skipped` and `left`, the reason."""

    action: Action
    path: Path
    note: str = ""


class Report(NamedTuple):
    """`next_steps` gives, by host title, what is left for the user to do."""

    changes: list[Change]
    next_steps: dict[str, str]


def wire(workspace: Workspace, hosts: Iterable[Host]) -> Report:
    """Add our hooks and MCP entries. A file that cannot be edited never stops the others."""
    project = Project(workspace)
    plans: dict[str, Plan] = {host.title: host.plan(project) for host in hosts}
    report = Report([], {})
    if plans and project.launcher.install():
        report.changes.append(Change("updated", Path(project.launcher.script), "starts Brain"))
    for title, plan in plans.items():
        changes = [
            _attempt(_add if is_wanted(file) else _withdraw, project, file) for file in plan.files
        ]
        report.changes.extend(change for change in changes if change.action != "unchanged")
        if any(change.action == "skipped" for change in changes):
            report.next_steps[title] = "fix the files listed above, and run `brain init` again."
        else:
            report.next_steps[title] = " ".join([plan.next_step, *_warnings(project, plan.files)])
    if any(is_shared(file) for plan in plans.values() for file in plan.files):
        report.changes.extend(_announce(project, announced=True))
    return report


def unwire(workspace: Workspace) -> list[Change]:
    """Take our entries out of every host's files. The launcher stays, for other projects."""
    project = Project(workspace)
    files = [file for host in HOSTS.values() for file in host.plan(project).files]
    # In reverse, so that a folder is empty by the time the file that it was made for goes.
    changes = [_attempt(_withdraw, project, file) for file in reversed(files)]
    changes += _announce(project, announced=False)
    return [change for change in changes if change.action not in ("unchanged", "left")]


def wired_hosts(workspace: Workspace) -> list[Host]:
    """The hosts that this user has wired to the project, or whose files name us anyway."""
    project = Project(workspace)
    return [
        host
        for host in HOSTS.values()
        if any(_is_wired(project, file) for file in host.plan(project).files)
    ]


def _warnings(project: Project, files: list[ConfigFile]) -> Iterator[str]:
    for file in filter(is_wanted, files):
        if objection := ConfigEditor(project, file).objection:
            yield f"Check {project.shown(file.path)}: {objection}."


def _is_wired(project: Project, file: ConfigFile) -> bool:
    try:
        return was_wired(project, file) or ConfigEditor(project, file).names_us
    except BrainError:
        return False


def _attempt(
    edit: Callable[[Project, ConfigFile], Change], project: Project, file: ConfigFile
) -> Change:
    try:
        return edit(project, file)
    except (BrainError, OSError) as error:
        is_our_concern = edit is _add or was_wired(project, file)
        return Change("skipped" if is_our_concern else "left", file.path, str(error))


def _add(project: Project, file: ConfigFile) -> Change:
    editor = ConfigEditor(project, file)
    if file.requirements.is_verified and editor.objection:
        return Change("skipped", file.path, editor.objection)
    action = editor.add()
    if is_shared(file):
        return Change(action, file.path, "safe to commit: does nothing where Brain is not set up")
    if editor.hide() and action != "created":
        return Change("updated", file.path, "now hidden from git, as it names this machine's paths")
    if file.per_user:
        return Change(action, file.path, "your own server entry for this project")
    return Change(action, file.path)


def _withdraw(project: Project, file: ConfigFile) -> Change:
    return Change(ConfigEditor(project, file).withdraw(), file.path)


def _announce(project: Project, *, announced: bool) -> list[Change]:
    if project.checkout and project.announce_launcher(announced=announced):
        return [Change("updated", project.checkout.common_dir / "config", GIT_SETTING)]
    return []
