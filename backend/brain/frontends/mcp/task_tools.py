"""The tools that queue tasks and look after them. None of them runs or permits anything."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from brain.api.core import Brain
from brain.errors import InvalidInputError
from brain.frontends import task_views
from brain.frontends.mcp.tool import Arguments, Json, ToolSet, choice, from_json_text
from brain.tasks.queue import ACTIONS, Queue
from brain.tasks.standards import questions_for

TOOLS = ToolSet()

_RECENT = 20


class Submit(Arguments):
    why: str
    what: str
    done: str = Field(description="How to tell that it is done")
    project: str = Field(description="Its name, or . for this one")
    check: str = Field("", description="A shell command that succeeds once it is done")


@TOOLS.tool("delegates", core=True)
def task_submit(brain: Brain, arguments: Submit) -> Json:
    """Queue work that the user wants done later, unattended, on a branch of its own."""
    if not arguments.project.strip():
        raise InvalidInputError("a task's `project` cannot be empty")
    with Queue() as queue:
        project = queue.projects.named(arguments.project, brain.workspace.folder)
        asked = arguments.model_dump(exclude={"project"})
        task = queue.submit(project, **asked, here=brain.workspace.folder)
        message = "Queued. It runs when the user runs `brain task run`, or on their schedule."
        if queue.projects.needs_approval(task):
            message += f" For the schedule, the user must run `brain task approve {task.short_id}`."
    return {"success": True, "taskId": task.id, "message": message}


class Status(Arguments):
    project: str = ""


@TOOLS.tool("reads", core=True)
def task_status(brain: Brain, arguments: Status) -> Json:
    """Counts of tasks, and the newest ones."""
    with Queue() as queue:
        tasks = queue.tasks()
        if name := arguments.project.strip():
            here = queue.projects.at(brain.workspace.folder)
            name = str(here.folder) if name in (".", here.name) else name
            tasks = [task for task in tasks if name in (task.project, str(task.folder))]
        recent = [task_views.brief(task, queue) for task in reversed(tasks[-_RECENT:])]
    return {"summary": task_views.summary(tasks), "recentTasks": recent}


class Actions(Arguments):
    mode: Annotated[str, choice("list", "resolve")] = "list"
    task_id: str = Field("", alias="taskId")
    action: Annotated[str, choice(*ACTIONS)] = ""
    note: str = ""


@TOOLS.tool("changes", core=True)
def task_action_list(brain: Brain, arguments: Actions) -> Json:
    """List the tasks that wait for the user, or resolve one as they say."""
    with Queue() as queue:
        if arguments.mode == "resolve":
            if not arguments.task_id:
                raise InvalidInputError("resolving needs `taskId` and `action`")
            task = queue.resolve(arguments.task_id, arguments.action, arguments.note)
            return {"success": True, "message": f"Task {task.id} is {task.status}."}
        if arguments.mode != "list":
            raise InvalidInputError("the mode must be list or resolve")
        items: dict[str, list[Json]] = {}
        for task in queue.tasks(statuses=("human-required",)):
            items.setdefault(task.project, []).append(task_views.action_item(task))
    # Existing clients expect a list when there is nothing, and an object otherwise.
    return {"items": items} if items else {"message": "No task waits for you.", "items": []}


def _as_answers(value: Any) -> Any:
    if not isinstance(value := from_json_text(value), dict):
        return value
    return {k: ", ".join(map(str, v)) if isinstance(v, list) else v for k, v in value.items()}


class Init(Arguments):
    mode: Annotated[str, choice("generate", "save")]
    name: str = Field(alias="projectName")
    path: str = Field("", alias="projectPath")
    about: str = Field("", alias="initialInfo")
    answers: Annotated[dict[str, str], BeforeValidator(_as_answers)] = Field(default_factory=dict)


@TOOLS.tool("changes", core=True)
def project_init(brain: Brain, arguments: Init) -> Json:
    """Generate questions on a project's standards for tasks, or save the user's answers by key."""
    if not arguments.name.strip():
        raise InvalidInputError("`projectName` cannot be empty")
    if arguments.mode == "generate":
        questions = questions_for(brain.workspace, arguments.name, arguments.about)
        return {"questions": list(map(task_views.question, questions))}
    if arguments.mode != "save":
        raise InvalidInputError("the mode must be generate or save")
    if not (folder := Path(arguments.path).expanduser()).is_absolute():
        raise InvalidInputError("saving needs `projectPath`, the project's absolute path")
    with Queue() as queue:
        project = queue.projects.register(folder, arguments.name, arguments.answers)
    message = f"Saved the standards of {project.name}."
    return {"success": True, "message": message, "meta": task_views.project_meta(project)}
