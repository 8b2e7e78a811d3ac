"""Noticing an agent's repeated attempts, and the commands that finally worked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brain.agents.transcripts.turns import Turn
from brain.guards.shell import SimpleCommand, simple_commands
from brain.guards.wrappers import plain_spelling
from brain.learn.error_lines import error_line
from brain.learn.lesson import Lesson, Signal
from brain.memory.secrets import redact
from brain.text import one_line, shortened

SAME_CALLS = 3
SAME_ERRORS = 3
SAME_FILE_EDITS = 5

# Further apart than this, or with more steps between, cause and effect are a guess.
_LOOK_BACK_TURNS = 16
_MOST_STEPS = 3
_LONGEST_COMMAND = 300

_OUTPUT_HANDLING = re.compile(r" 2>&1| 2> ?/dev/null| ?\| ?(?:head|tail)(?: +-?\w+)* *$")
_INSPECTION = re.compile(
    r"(?:ls|ll|dir|cat|head|tail|wc|grep|rg|find|fd|tree|which|where|type|echo|printf|pwd|cd|stat"
    r"|file|test|\[|ps|lsof|ss|netstat|sleep|printenv|diff|sort|uniq|cut|awk|sed|jq|du|df|date|true"
    r"|whoami|command -v|Get-\w+|git (?:status|log|diff|show|rev-parse|ls-files|config --get\S*)"
    r"|docker(?: compose)? (?:ps|logs|images|inspect)|\S+ (?:ls|list|show|view|info|status))"
    r"(?:\s|$)|(?:env|git branch|git remote)$|.* (?:--version|--help|-v)$"
)
# Copying or deleting a file can be a repeatable fix, unlike editing one.
_FILE_MANAGERS = {"cp", "git", "ln", "mv", "rm", "rmdir", "touch", "unlink"}
_EDITS_IN_PLACE = re.compile(r"(?:g?sed|perl) -\w*i")
_MISNAMED = re.compile(r"(?i)unknown|unrecogni[sz]ed|missing script|no such (?:option|command)")
_CHECK = re.compile(r"\b(?:\w*tests?|jest|rspec|checks?|lint|build|tsc|mypy|ruff|make)\b")
# Errors about the work in hand, which say nothing about the next time.
_ONE_OFF_ERROR = re.compile(
    r"(?i)assert|\bexpected\b|syntax ?error|\btests? failed|^FAIL|no matches found"
    r"|failed to push some refs|merge conflict|local changes|pathspec|not a git repository"
)
# Getting past a safeguard, or hiding a failure, is nothing to recommend.
_RECKLESS = re.compile(
    r"--force\b|--no-verify|--insecure|--break-system-packages|\bsudo\b|\|\||reset --hard"
    r"|chmod (?:-R )?777|\bgit\b.* -f\b|\bcurl\b.* -k\b|\bkill (?:-\w+ )?\d+"
    r"|--(?:ignore|deselect|exclude|skip|dry-run|passWithNoTests)|\bpytest\b.* -k\b|hooksPath"
)


class _Recovery(NamedTuple):
    failed: str
    error: str
    steps: list[str]
    worked: str


def retry_signals(turns: Sequence[Turn], first_new: int) -> list[Signal]:
    """Each repetition, once, at the turn that reaches its threshold, if that turn is new."""
    signals = []
    reported: set[str] = set()
    for index, details in enumerate(_repetitions(turns)):
        # A command that fails in the same way each time is one retry and not two.
        if details and reported.isdisjoint(details) and index >= first_new:
            signals.append(Signal("retry", redact(details[0]).text, index))
        reported.update(details)
    return signals


def _repetitions(turns: Sequence[Turn]) -> Iterator[list[str]]:
    """For each turn, the thresholds that it reaches."""
    failures: Counter[str] = Counter()
    errors: Counter[str] = Counter()
    edits: Counter[str] = Counter()
    # Runs with nothing changed in between, which is all there is to see where results are missing.
    reruns: Counter[str] = Counter()
    for turn in turns:
        reached = []
        command = _command(turn)
        if turn.failed:
            call = command or _file_call(turn)
            if call and _count(failures, call) == SAME_CALLS:
                reached.append(f"Tried {SAME_CALLS} times: {_clip(call, 200)}")
            error = error_line(turn.text) or _last_line(turn.text)
            if error and _count(errors, _signature(error)) == SAME_ERRORS:
                reached.append(f"The same error {SAME_ERRORS} times: {_clip(error, 200)}")
        elif turn.tool and turn.tool.action == "edit":
            reruns.clear()
            often = [path for path in turn.tool.paths if _count(edits, path) == SAME_FILE_EDITS]
            reached += [f"Edited {SAME_FILE_EDITS} times: {path}" for path in often]
        elif turn.role == "user" or writes_files(command):
            reruns.clear()
        elif command:
            if not turn.unconfirmed:
                failures.pop(command, None)
            is_routine = is_inspection(command) or _CHECK.search(command)
            if not is_routine and _count(reruns, command) == SAME_CALLS:
                reached.append(f"Tried {SAME_CALLS} times: {_clip(command, 200)}")
        yield reached


def what_finally_worked(turns: Sequence[Turn], first_new: int, japanese: bool) -> list[Lesson]:
    """A log for each error that commands alone put right, where the success is a new turn."""
    lessons = []
    explained: set[str] = set()
    for index in range(len(turns)):
        recovery = _recovery_ending_at(turns, index)
        if recovery and _is_reusable(recovery) and _signature(recovery.error) not in explained:
            explained.add(_signature(recovery.error))
            if index >= first_new:
                lessons.append(_lesson(recovery, index, japanese))
    return lessons


def _recovery_ending_at(turns: Sequence[Turn], index: int) -> _Recovery | None:
    success = turns[index]
    worked = _command(success)
    if not worked or success.failed or success.unconfirmed or is_inspection(worked):
        return None
    # In a pipeline a failure still exits with 0.
    if success.tool and "|" in success.tool.command and error_line(success.text):
        return None
    steps: list[str] = []
    for turn in reversed(turns[max(index - _LOOK_BACK_TURNS, 0) : index]):
        command = _command(turn)
        is_edit = turn.tool is not None and turn.tool.action == "edit"
        # After an edit, or a message from the user, we cannot know what made the difference.
        if turn.role in ("user", "interrupt") or is_edit or writes_files(command):
            return None
        if not command or is_inspection(command):
            continue
        if turn.failed:
            error = error_line(turn.text)
            if command == worked or is_variant(command, worked, error):
                is_gone = error and error not in success.text
                return _Recovery(command, error, steps, worked) if is_gone else None
        elif command == worked or turn.unconfirmed:
            return None
        elif command not in steps:
            steps.insert(0, command)
    return None


def _is_reusable(recovery: _Recovery) -> bool:
    failed, error, steps, worked = recovery
    remedy = steps if worked == failed else [*steps, worked]
    return (
        0 < len(remedy) <= _MOST_STEPS
        and all(len(c) <= _LONGEST_COMMAND and "\n" not in c for c in (failed, *remedy))
        and not any(_RECKLESS.search(command) for command in remedy)
        and not _ONE_OFF_ERROR.search(error)
    )


def _lesson(recovery: _Recovery, turn: int, japanese: bool) -> Lesson:
    failed, worked = redact(recovery.failed).text, redact(recovery.worked).text
    steps = [redact(step).text for step in recovery.steps]
    error = _clip(recovery.error, 200)
    remedy = _clip(steps[-1] if recovery.worked == recovery.failed else worked, 60)
    if japanese:
        description = f"「{_clip(error, 90)}」は {remedy} で解決した"
        headings = ("失敗したコマンド:", "エラー:", "うまくいった手順:")
    else:
        description = f'"{_clip(error, 90)}" was solved by: {remedy}'
        headings = ("This failed:", "The error:", "This worked:")
    # Indented code has no fence for a tool's output to close.
    bodies = (failed, error, "\n    ".join([*steps, worked]))
    content = "\n\n".join(f"{h}\n\n    {body}" for h, body in zip(headings, bodies, strict=True))
    return Lesson(description, content, "log", quote=error, turn=turn)


def without_paging(command: str) -> str:
    """The command without the redirections and paging that agents add and drop at will."""
    return _OUTPUT_HANDLING.sub("", command.strip()).strip()


def is_inspection(command: str) -> bool:
    """Whether the command only reads, like `ls` or `git status`."""
    return all(_INSPECTION.match(_spelled(part)) for part in simple_commands(command))


def writes_files(command: str) -> bool:
    """Whether the command may edit a file's text."""
    # A here-document is nearly always a file's new text, or a script that edits one.
    return "<<" in command or any(map(_is_edit, simple_commands(command)))


def is_variant(failed: str, worked: str, error: str) -> bool:
    """Whether `worked` does the job of `failed` in another way, as opposed to another job."""
    before, after = failed.split(), worked.split()
    # The same command with more options, or behind a variable or a wrapper.
    for start in range(len(after)):
        if after[start] == before[0] and _adds_only_options(before, after[start:]):
            return True
    # The same arguments for another program.
    if 1 < len(before) <= len(after) and after[1 - len(before) :] == before[1:]:
        return before[0] in error or before[0] in after[-len(before)]
    # One word that the error rejected, put right.
    changed = [old for old, new in zip(before, after, strict=False) if old != new]
    is_one_word = len(before) == len(after) and len(changed) == 1
    return is_one_word and changed[0] in error and bool(_MISNAMED.search(error))


def _adds_only_options(before: list[str], after: list[str]) -> bool:
    remaining, previous = list(before), ""
    for word in after:
        if remaining and word == remaining[0]:
            remaining.pop(0)
            previous = ""
        elif word.startswith("-") or previous.startswith("-"):
            previous = word
        else:
            return False
    return not remaining


def _is_edit(command: SimpleCommand) -> bool:
    spelled = _spelled(command)
    if command.writes:
        return spelled.partition(" ")[0] not in _FILE_MANAGERS
    return bool(_EDITS_IN_PLACE.match(spelled))  # Its files may come from `find` or `xargs`.


def _spelled(command: SimpleCommand) -> str:
    return " ".join(plain_spelling(command.words)) if command.words else ""


def _command(turn: Turn) -> str:
    return without_paging(turn.tool.command) if turn.tool else ""


def _file_call(turn: Turn) -> str:
    return " ".join([turn.tool.name, *turn.tool.paths]) if turn.tool and turn.tool.paths else ""


def _last_line(output: str) -> str:
    line = output.strip().rpartition("\n")[2]
    return "" if line.startswith("Exit code") else line


def _signature(error: str) -> str:
    """Times, addresses and line numbers change while the error stays the same."""
    return re.sub(r"0x[0-9a-f]+|\d+", "0", error.lower())


def _count(counter: Counter[str], key: str) -> int:
    counter[key] += 1
    return counter[key]


def _clip(text: str, limit: int) -> str:
    return shortened(one_line(redact(text).text), limit)
