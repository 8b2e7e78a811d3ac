"""Whether each host is wired, whether that works, and whether the host makes use of it."""

from collections.abc import Iterator
from contextlib import closing

from brain.agents.host import Host
from brain.agents.registry import HOSTS
from brain.errors import BrainError
from brain.importers.recovery import check_lost
from brain.learn.consent import check_llm
from brain.service import Brain
from brain.service.health import Finding, check_health
from brain.text import local_time
from brain.wiring.config import ConfigFile, HookFile, OwnFile, Plan, is_shared, is_wanted
from brain.wiring.detection import detect_hosts
from brain.wiring.editing import ConfigEditor, Scope
from brain.wiring.install import hosts_wired_in, names_us, private_files
from brain.wiring.probes import probe_hook, probe_server
from brain.wiring.project import Project
from brain.wiring.user import User
from brain.workspace import Workspace

_FOR_EVERY_WORKTREE = "Run `brain init --user` once for every worktree, or `brain init` here."


def check_everything(brain: Brain) -> list[Finding]:
    """What `brain doctor` reports."""
    workspace = brain.workspace
    of_store = [*check_health(brain), *check_lost(brain)]
    if not brain.store.exists and hosts_wired_in(User(workspace.state)):
        detail = "there is no store here, so Brain does nothing in this folder"
        of_store[0] = Finding("warning", "store", detail, "Run `brain init` to make one.")
    return [*of_store, *check_llm(workspace), *check_hosts(workspace)]


def check_hosts(workspace: Workspace) -> Iterator[Finding]:
    with closing(Workspace(workspace.location.project)) as main:
        try:
            findings = list(_check_hosts(Project(workspace), Project(main)))
        except BrainError as error:
            findings = [Finding("failed", "agents", str(error))]
    remedy = f"Run `brain init --agents LIST` with any of {','.join(HOSTS)}."
    # A file that holds both hooks and a server would have its fault told twice.
    yield from dict.fromkeys(findings) or [
        Finding("warning", "agents", "no coding agent is connected", remedy)
    ]


def _check_hosts(project: Project, main: Project) -> Iterator[Finding]:
    """`main` is the project in its main checkout, which it may be itself."""
    user = User(project.workspace.state, project.folder)
    for_user, here = hosts_wired_in(user), hosts_wired_in(project)
    in_main = hosts_wired_in(main) if main.folder != project.folder else []
    installed = detect_hosts()
    for host in HOSTS.values():
        if host in for_user:
            yield from _check_files(user, host, user.plan(host).files)
            # These would be used too. A teammate's entries do nothing, and need not.
            yield from filter(
                None, (_inspect(project, host, f) for f in private_files(project, host))
            )
        elif host in in_main and host.inherits_hooks:
            yield from _check_worktree(project, main, host)
        elif host in here:
            yield from _check_files(project, host, project.plan(host).files)
        else:
            if host in in_main:
                detail = f"{host.title} is connected in {main.folder}, but not in this worktree"
                yield Finding("warning", host.name, detail, _FOR_EVERY_WORKTREE)
            elif host in installed:
                detail = f"{host.title} is installed but not connected"
                yield Finding("warning", host.name, detail, f"Run {project.init_command(host)}.")
            continue
        if project.workspace.layout.exists:
            yield from _check_use(project, host, (user if host in for_user else project).plan(host))


def _check_worktree(project: Project, main: Project, host: Host) -> Iterator[Finding]:
    """The main checkout's hooks serve here, and so do its other files if it is a parent folder."""
    inherited = main.plan(host).files
    for file, in_main in zip(project.plan(host).files, inherited, strict=False):
        is_inherited = isinstance(file, HookFile) or project.folder.is_relative_to(main.folder)
        if names_us(project, file) or not is_wanted(file):
            yield from _check_files(project, host, [file])
        elif is_inherited:
            yield from _check_files(main, host, [in_main])
        else:
            detail = "this worktree has the hooks, but not the memory tools"
            yield Finding("warning", host.name, detail, _FOR_EVERY_WORKTREE)


def _check_files(scope: Scope, host: Host, files: list[ConfigFile]) -> Iterator[Finding]:
    for file in files:
        # Only commands that we compose are run, never what a cloned file says.
        if fault := _inspect(scope, host, file):
            yield fault
        if is_wanted(file) and (fault is None or fault.level == "warning"):
            yield _probe(scope, host, file)


def _check_use(project: Project, host: Host, plan: Plan) -> Iterator[Finding]:
    for step in host.missing_trust(project):
        yield Finding("warning", host.name, "a step is left for you", f"{host.title}: {step}")
    if called := project.workspace.activity.last_calls().get(host.name):
        yield Finding("ok", host.name, f"last called {local_time(called)}")
    else:
        yield Finding("warning", host.name, "has not called yet", f"{host.title}: {plan.next_step}")


def _inspect(scope: Scope, host: Host, file: ConfigFile) -> Finding | None:
    init = scope.init_command(host)

    def failed(fault: str, remedy: str = f"Run {init}.") -> Finding:
        return Finding("failed", host.name, f"{scope.shown(file.path)}: {fault}", remedy)

    try:
        editor = ConfigEditor(scope, file)
        if not is_wanted(file):
            return failed("Brain's entry should be removed") if editor.names_us else None
        if file.requirements.is_verified and editor.objection:
            return failed(editor.objection, f"Fix it, then run {init}.")
        if not editor.is_current:
            return failed(f"Brain's entries are {'out of date' if editor.names_us else 'missing'}")
    except BrainError as error:
        return failed(str(error), f"Fix it, then run {init}.") if is_wanted(file) else None
    is_switched_off = (
        is_shared(file)
        and isinstance(scope, Project)
        and scope.announced_launcher() != scope.launcher.script.as_posix()
    )
    if is_switched_off:
        return failed("its hooks are not switched on in this clone")
    if editor.objection:
        remedy = f"Fix it if {host.title} does not use Brain."
        return failed(editor.objection, remedy)._replace(level="warning")
    return None


def _probe(scope: Scope, host: Host, file: ConfigFile) -> Finding:
    topic = "MCP server"
    try:
        if isinstance(file, HookFile):
            for event in file.hooks:
                topic = f"{event} hook"
                probe_hook(file.command, _payload(scope, host, event), scope.folder)
            detail = f"{len(file.hooks)} hooks answer"
        elif isinstance(file, OwnFile):
            detail = "Brain's file is in place"
            if file.starts_server:
                tools = probe_server(scope.launcher.mcp_server(), scope.folder)
                detail += f", {topic} lists {len(tools)} tools"
            for event in file.events:
                topic = f"{event} hook"
                probe_hook(scope.launcher.hook_command, _payload(scope, host, event), scope.folder)
            detail += f", {len(file.events)} hooks answer" if file.events else ""
        else:
            detail = f"{topic} lists {len(probe_server(file.server or {}, scope.folder))} tools"
    except BrainError as error:
        remedy = f"Run {scope.init_command(host)}. If it still fails, install Brain again."
        return Finding("failed", host.name, f"{topic}: {error}", remedy)
    return Finding("ok", host.name, f"{detail} ({scope.shown(file.path)})")


def _payload(scope: Scope, host: Host, event: str) -> dict[str, object]:
    """One harmless payload that has the fields of every event."""
    return {
        **host.signature,
        "hook_event_name": event,
        "session_id": "brain-doctor",
        "cwd": str(scope.folder),
        "prompt": "How do I run the tests?",
        "tool_name": "Read",
        "tool_input": {"file_path": str(scope.folder / "README.md")},
    }
