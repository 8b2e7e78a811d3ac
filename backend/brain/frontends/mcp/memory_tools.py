"""The `memory_*` tools, which reach the same memories as ids, titles and categories."""

from collections.abc import Callable
from typing import Annotated

from pydantic import ConfigDict, Field

from brain.api import changing, finding
from brain.api.core import Brain, Filters
from brain.errors import InvalidInputError, NotFoundError
from brain.frontends import views
from brain.frontends.mcp.guard_argument import GuardField, as_guard
from brain.frontends.mcp.knowledge_tools import MAX_RESULTS, Anchors
from brain.frontends.mcp.tool import Arguments, Json, KindName, Texts, ToolSet, choice
from brain.importers.wasurenagusa.entries import Entry, read_intensity
from brain.memory.model import GLOBAL, KINDS, Memory, parse_kind
from brain.recall.frame import STALE_NOTE

TOOLS = ToolSet()

_MAX_SECTION_CHARACTERS = 8_000


@TOOLS.tool("reads", core=True)
def memory_get_context(brain: Brain, arguments: Arguments) -> Json:
    """This project's settings and rules. Call it first, unless you were already given them."""
    config, rules = (finding.in_force(brain, kind) for kind in ("config", "dont"))
    # The placeholders are part of the interface that existing clients compare against.
    return {
        "text": finding.current_briefing(brain).text,
        "config": _section(config, _config_line) or "（設定情報なし）",
        "dont": _section(rules, _rule_entry) or "（ルールなし）",
    }


class Save(Arguments):
    category: KindName
    title: str
    content: str
    tags: Texts = Field(default_factory=list)
    scope: str = ""
    project: str = ""
    anchors: Anchors = Field(default_factory=list)
    guard: GuardField = None

    # Later versions' arguments, such as `intensity` and `whyCore`, are taken but not listed.
    model_config = ConfigDict(extra="allow")


@TOOLS.tool("adds")
def memory_save(brain: Brain, arguments: Save) -> Json:
    """Save a memory under a generated id. Like `create`."""
    extra = arguments.model_extra or {}
    entry = Entry(
        id="",
        category=arguments.category,
        title=arguments.title,
        content=arguments.content,
        tags=tuple(arguments.tags),
        scope=arguments.scope,
        project=arguments.project or brain.workspace.project_name,
        intensity=read_intensity(extra.get("intensity"), extra.get("importance")),
        details=extra,
    )
    guard = as_guard(arguments.guard)
    wanted = entry.as_memory()._replace(anchors=tuple(arguments.anchors), guard=guard)
    saved = changing.remember(brain, wanted, by="agent")
    memory = saved.memory
    message = f"Saved to {memory.kind} (id: {memory.name})"
    result = {"success": True, "id": memory.name, "path": memory.path, "message": message}
    return result | views.save_notes(saved)


class Search(Arguments):
    query: str
    category: Annotated[str, choice(*KINDS, "all")] = "all"
    limit: float = 20
    project: str = ""
    scope: str = ""


@TOOLS.tool("reads")
def memory_search(brain: Brain, arguments: Search) -> Json:
    """Search for ids and titles. An empty query lists the newest. Like `search`."""
    filters = Filters(
        kind="" if arguments.category in ("", "all") else parse_kind(arguments.category),
        scope=arguments.scope,
        project="" if arguments.project == "active" else arguments.project,
    )
    limit = int(min(arguments.limit, MAX_RESULTS)) if arguments.limit >= 1 else 20
    if arguments.query.strip():
        matches = finding.find(brain, arguments.query, filters, max(limit, 50))
        found = [match.memory for match in matches]
        if len(found) < limit:  # This tool's callers expect to find any part of a word.
            partial = finding.find_containing(brain, arguments.query, filters)
            found += [memory for memory in partial if memory not in found]
    else:
        found = brain.memories(filters)
    return {
        "results": _entries(brain, found[:limit]),
        "totalCount": len(found),
        "hint": "Read entries with memory_get_detail." if found else "Nothing matched.",
    }


class Ids(Arguments):
    ids: Texts


@TOOLS.tool("reads")
def memory_get_detail(brain: Brain, arguments: Ids) -> Json:
    """Read memories in full by id. Like `get`."""
    found, missing = _look_up(brain.consult, arguments.ids)
    memories = list(found.values())
    pairs = zip(_entries(brain, memories), memories, strict=True)
    entries = [entry | {"content": memory.content} for entry, memory in pairs]
    return {"entries": entries, "notFound": missing}


@TOOLS.tool("changes")
def memory_delete(brain: Brain, arguments: Ids) -> Json:
    """Archive memories by id. Like `forget`."""
    found, missing = _look_up(brain.get, arguments.ids)
    names = dict.fromkeys(memory.name for memory in found.values())
    saves = {name: changing.forget(brain, name, by="agent") for name in names}
    deleted = [key for key, m in found.items() if saves[m.name].memory.status == "archived"]
    notice = " ".join(notice for saved in saves.values() for notice in saved.notices)
    return {"deleted": deleted, "notFound": missing} | views.present(notice=notice)


def _look_up(read: Callable[[str], Memory], ids: list[str]) -> tuple[dict[str, Memory], list[str]]:
    found, missing = {}, []
    for name in ids:
        try:
            found[name] = read(name)
        except (NotFoundError, InvalidInputError):
            missing.append(name)
    return found, missing


def _entries(brain: Brain, memories: list[Memory]) -> list[Json]:
    stale = finding.stale_among(brain, memories)
    return [_entry(memory) | views.present(stale=memory.name in stale) for memory in memories]


def _entry(memory: Memory) -> Json:
    entry = {
        "id": memory.name,
        "timestamp": memory.updated or memory.created,
        "category": memory.kind,
        "title": memory.headline,
        "tags": list(memory.tags),
    }
    project = "" if memory.project == GLOBAL else memory.project
    return entry | views.present(project=project, scope=memory.scope)


def _config_line(memory: Memory) -> str:
    value = "".join(f"  {line}\n" for line in memory.content.splitlines())
    return f"- {memory.headline} (id: {memory.name})\n{value}"


def _rule_entry(memory: Memory) -> str:
    fields = _entry(memory) | {"tags": ", ".join(memory.tags), "content": memory.content}
    title = fields.pop("title")
    lines = "".join(f"- **{key}**: {value}\n" for key, value in fields.items() if value)
    return f"## {title}\n\n{lines}\n---\n\n"


def _section(found: list[finding.Found], render: Callable[[Memory], str]) -> str:
    """As many whole entries as fit, and a count of the rest."""
    text, omitted = "", 0
    for memory, _, is_stale in found:
        mark = f" ({STALE_NOTE})" if is_stale else ""
        entry = render(memory._replace(description=memory.headline + mark))
        if len(text) + len(entry) <= _MAX_SECTION_CHARACTERS:
            text += entry
        else:
            omitted += 1
    return text.rstrip() + (f"\n({omitted} more; use memory_search)" if omitted else "")
