"""Reading any host's transcript, from where the last reading stopped, in bounded memory."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from brain.agents.registry import HOSTS
from brain.agents.tools import Edit, ToolCall
from brain.agents.transcripts.lines import LONGEST_LINE, parse, reaches, read_lines
from brain.agents.transcripts.records import Call, Entry, Record, Result, TranscriptFormat
from brain.agents.transcripts.turns import Turn
from brain.errors import InvalidInputError, NotFoundError
from brain.text import well_formed, without_colours

BATCH_TURNS = 400
LONGEST_PROMPT = 20_000
LONGEST_OUTPUT = 2_000
LONGEST_EDIT = 4_000
_SHORTEST_EDIT = 200

# How far a batch may run over while it waits for the results of its last calls.
_GRACE_TURNS = 30


class Batch(NamedTuple):
    """Reading resumes at `position`: in a file, a byte offset. `host` is empty until known."""

    host: str
    turns: list[Turn]
    position: int


def read_batches(path: Path, position: int = 0) -> Iterator[Batch]:
    """The turns after `position`. A file that has shrunk below it is read from its start."""
    for host, known in _formats() if path.parent.is_file() else ():
        if known.database and known.database.holds(path):
            yield from _batches(host, known, known.database.records(path, position), position)
            return
    try:
        yield from _file_batches(path, position if reaches(path, position) else 0)
    except FileNotFoundError:
        raise NotFoundError(f"There is no transcript at {path}.") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInputError(f"Cannot read the transcript {path}: {cause}.") from error


def may_exist(path: Path) -> bool:
    """Whether there is a file at `path`, or a database that may hold this conversation."""
    return path.is_file() or path.parent.is_file()


def _file_batches(path: Path, position: int) -> Iterator[Batch]:
    found = _format_of(path)
    if found is None:
        if position == 0 and any(line.data.strip() or not line.data for line in read_lines(path)):
            *others, last = (
                HOSTS[name].title for name, known in reversed(_formats()) if not known.database
            )
            raise InvalidInputError(
                f"{path} is not a transcript of {', '.join(others)} or {last} (JSON Lines)."
            )
        yield Batch("", [], position)
        return
    host, known = found
    if known.repeats_turns:
        known = _without_repeats(known, path, position)
    records = (
        (parse(data) if known.worth_parsing.search(data) else None, end)
        for data, end in read_lines(path, position)
    )
    is_impostor = known.impostors(path)
    genuine = ((None if record and is_impostor(record) else record, end) for record, end in records)
    yield from _batches(host, known, genuine, position)


def _batches(
    host: str, known: TranscriptFormat, records: Iterable[tuple[Record | None, int]], position: int
) -> Iterator[Batch]:
    gathered = _Gathered()
    for record, end in records:
        if gathered.is_full():
            yield Batch(host, gathered.turns, position)
            gathered = _Gathered()
        position = end
        if record:
            for entry in known.read(record):
                gathered.add(entry)
    yield Batch(host, gathered.turns, position)


def _without_repeats(known: TranscriptFormat, path: Path, position: int) -> TranscriptFormat:
    """`known`, but reading each turn once. An earlier reading had those before `position`."""
    seen = set[str]()

    def read(record: Record) -> Iterator[Entry]:
        for entry in known.read(record):
            turn_id = entry.id if isinstance(entry, Turn) else ""
            if not (turn_id and turn_id in seen):
                seen.add(turn_id)
                yield entry

    # Repeats come close together, so there is no need to go back to the start.
    for data, end in read_lines(path, max(position - LONGEST_LINE, 0)):
        if end > position:
            break
        if known.worth_parsing.search(data) and (record := parse(data)):
            seen.update(entry.id for entry in known.read(record) if isinstance(entry, Turn))
    return known._replace(read=read)


def _formats() -> list[tuple[str, TranscriptFormat]]:
    """Newest host first: a host that copies an older one's format has the stricter test."""
    return [(h.name, h.transcripts()) for h in reversed(HOSTS.values()) if h.transcripts]


def _format_of(path: Path) -> tuple[str, TranscriptFormat] | None:
    """The name of the host that wrote the file, and its format."""
    formats = _formats()
    for record in filter(None, (parse(line.data) for line in read_lines(path))):
        for name, known in formats:
            if known.recognises(record):
                return name, known
    return None


class _Gathered:
    """One batch's turns. A call takes its place at once, and its result is filled in later."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._unanswered: dict[str, int] = {}

    def is_full(self) -> bool:
        return len(self.turns) >= BATCH_TURNS + (_GRACE_TURNS if self._unanswered else 0)

    def add(self, entry: Entry) -> None:
        if isinstance(entry, Result):
            self._answer(entry)
        elif isinstance(entry, Call):
            self._unanswered[entry.id] = len(self.turns)
            self.add(Turn("tool", at=entry.at, tool=entry.tool, unconfirmed=True))
        else:
            text = _cut(entry.text, LONGEST_PROMPT if entry.role == "user" else LONGEST_OUTPUT)
            tool = entry.tool and _slimmed(entry.tool)
            self.turns.append(entry._replace(text=text, at=_cut(entry.at, 64), tool=tool))

    def _answer(self, result: Result) -> None:
        text = _cut(without_colours(result.text), LONGEST_OUTPUT)
        index = self._unanswered.pop(result.call_id, None)
        if index is not None:
            self.turns[index] = self.turns[index]._replace(
                text=text, failed=result.failed, unconfirmed=result.unconfirmed
            )
        elif result.failed:
            # The call was in an earlier batch, but its error has not been reported yet.
            self.turns.append(Turn("tool", text, failed=True))


def _slimmed(tool: ToolCall) -> ToolCall:
    return tool._replace(
        name=_cut(tool.name, 200),
        command=_cut(tool.command, LONGEST_OUTPUT),
        edits=tuple(_slimmed_edit(tool, path) for path in tool.paths) if tool.edits else (),
    )


def _slimmed_edit(tool: ToolCall, path: str) -> Edit:
    """The lines that the call adds to one file. All its files share one limit."""
    edits = [edit for edit in tool.edits if edit.path == path]
    old = {line for edit in edits for line in (edit.old or "").splitlines()}
    added = (line for edit in edits for line in edit.new.splitlines() if line not in old)
    limit = LONGEST_EDIT // len(tool.paths)
    return Edit(path, "", _cut("\n".join(added), limit) if limit >= _SHORTEST_EDIT else "")


def _cut(text: str, limit: int) -> str:
    """The head and the tail, free of the lone surrogates that JSON allows and UTF-8 does not."""
    if len(text) > limit:
        kept = (limit - 3) // 2
        head, tail = text[:kept], text[-kept:]
        # Whole lines where possible: half a secret would slip past redaction.
        text = (head.rpartition("\n")[0] or head) + "\n…\n" + (tail.partition("\n")[2] or tail)
    return well_formed(text)
