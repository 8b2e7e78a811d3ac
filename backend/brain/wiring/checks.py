"""Whether each host is wired, whether that works, and whether the host makes use of it."""

from collections.abc import Iterator

from brain.agents.host import Host
from brain.agents.registry import HOSTS
from brain.errors import BrainError
from brain.importers.recovery import check_lost
from brain.learn.consent import check_llm
from brain.service import Brain
from brain.service.health import Finding, check_health
from brain.text import local_time
from brain.wiring.config import ConfigFile, HookFile, OwnFile, is_shared, is_wanted
from brain.wiring.detection import detect_hosts
from brain.wiring.editing import ConfigEditor
from brain.wiring.install import wired_hosts
from brain.wiring.probes import probe_hook, probe_server
from brain.wiring.project import Project
from brain.workspace import Workspace


def check_everything(brain: Brain) -> list[Finding]:
    """What `brain doctor` reports."""
    of_store = [*check_health(brain), *check_lost(brain)]
    return [*of_store, *check_llm(brain.workspace), *check_hosts(brain.workspace)]


def check_hosts(workspace: Workspace) -> Iterator[Finding]:
    try:
        wired = wired_hosts(workspace)
        for host in wired:
            yield from _check_host(Project(workspace), host)
    except BrainError as error:
        yield Finding("failed", "agents", str(error))
        return
    unwired = [host for host in detect_hosts() if host not in wired]
    for host in unwired:
        detail = f"{host.title} is installed but not connected"
        yield Finding("warning", host.name, detail, f"Run {_init(host)}.")
    if not wired and not unwired:
        remedy = f"Run `brain init --agents LIST` with any of {','.join(HOSTS)}."
        yield Finding("warning", "agents", "no coding agent is connected", remedy)


def _check_host(project: Project, host: Host) -> Iterator[Finding]:
    files, next_step = host.plan(project)
    for file in files:
        # Only commands that we compose are run, never what a cloned file says.
        if fault := _inspect(project, host, file):
            yield fault
        if is_wanted(file) and (fault is None or fault.level == "warning"):
            yield _probe(project, host, file)
    for step in host.missing_trust(project):
        yield Finding("warning", host.name, "a trust step is missing", f"{host.title}: {step}")
    if called := project.workspace.activity.last_calls().get(host.name):
        yield Finding("ok", host.name, f"last called {local_time(called)}")
    else:
        yield Finding("warning", host.name, "has not called yet", f"{host.title}: {next_step}")


def _inspect(project: Project, host: Host, file: ConfigFile) -> Finding | None:
    def failed(fault: str, remedy: str = f"Run {_init(host)}.") -> Finding:
        return Finding("failed", host.name, f"{project.shown(file.path)}: {fault}", remedy)

    try:
        editor = ConfigEditor(project, file)
        if not is_wanted(file):
            return failed("Brain's entry should be removed") if editor.names_us else None
        if file.requirements.is_verified and editor.objection:
            return failed(editor.objection, f"Fix it, then run {_init(host)}.")
        if not editor.is_current:
            return failed(f"Brain's entries are {'out of date' if editor.names_us else 'missing'}")
    except BrainError as error:
        return failed(str(error), f"Fix it, then run {_init(host)}.") if is_wanted(file) else None
    if is_shared(file) and project.announced_launcher() != project.launcher.script.as_posix():
        return failed("its hooks are not switched on in this clone")
    if editor.objection:
        remedy = f"Fix it if {host.title} does not use Brain."
        return failed(editor.objection, remedy)._replace(level="warning")
    return None


def _probe(project: Project, host: Host, file: ConfigFile) -> Finding:
    topic = "MCP server"
    try:
        if isinstance(file, HookFile):
            for event in file.hooks:
                topic = f"{event} hook"
                probe_hook(file.command, _payload(project, host, event), project.folder)
            detail = f"{len(file.hooks)} hooks answer"
        elif isinstance(file, OwnFile):
            detail = "Brain's file is in place"
        else:
            detail = f"{topic} lists {len(probe_server(file.server or {}, project.folder))} tools"
    except BrainError as error:
        remedy = f"Run {_init(host)}. If it still fails, install Brain again."
        return Finding("failed", host.name, f"{topic}: {error}", remedy)
    return Finding("ok", host.name, f"{detail} ({project.shown(file.path)})")


def _payload(project: Project, host: Host, event: str) -> dict[str, object]:
    """One harmless payload that has the fields of every event."""
    return {
        **host.signature,
        "hook_event_name": event,
        "session_id": "brain-doctor",
        "cwd": str(project.folder),
        "prompt": "How do I run the tests?",
        "tool_name": "Read",
        "tool_input": {"file_path": str(project.folder / "README.md")},
    }


def _init(host: Host) -> str:
    return f"`brain init --agents {host.name}`"
