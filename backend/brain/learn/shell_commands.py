"""What a shell command is for, and which line of its output tells why it failed."""

import re

_OUTPUT_HANDLING = re.compile(r" 2>&1| 2> ?/dev/null| ?\| ?(?:head|tail)(?: +-?\w+)* *$")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_INSPECTION = re.compile(
    r"(?:ls|ll|dir|cat|head|tail|wc|grep|rg|find|fd|tree|which|where|type|echo|printf|pwd|cd|stat"
    r"|file|test|\[|ps|lsof|ss|netstat|sleep|printenv|diff|sort|uniq|cut|awk|sed|jq|du|df|date|true"
    r"|whoami|command -v|Get-\w+|git (?:status|log|diff|show|rev-parse|ls-files|config --get\S*)"
    r"|docker(?: compose)? (?:ps|logs|images|inspect)|\S+ (?:ls|list|show|view|info|status))"
    r"(?:\s|$)|(?:env|git branch|git remote)$|.* (?:--version|--help|-v)$"
)
_WRITES = re.compile(r"\b(?:sed|perl) -\w*i|<<|\btee\b|(?<![\d&=-])>>? ?(?!/dev/|&)[\w./~]")
_MISNAMED = re.compile(r"(?i)unknown|unrecogni[sz]ed|missing script|no such (?:option|command)")

# From the most telling to the least.
_ERROR_MARKS = (
    re.compile(r"^(?:E +)?[\w.]+(?:Error|Exception)(?: \[\w+\])?: \S|\bE(?!RROR)[A-Z]{5,}\b"),
    re.compile(
        r"(?i)not found|no such|no module|cannot|can't|could not|couldn't|unable to|refus|denied"
        r"|missing|not recogni[sz]ed|unrecogni[sz]ed|unknown|unsupported|timed out|already in use"
        r"|out of memory|見つかりません|できません|ありません|拒否"
    ),
    re.compile(r"(?i)\b(?:error|fatal|panic|failed|failure|invalid)\b|\bERR[!_]|エラー|失敗"),
)
# Asides, stack frames, summaries, and lines of too few words to tell one error from another.
_NOT_THE_CAUSE = re.compile(
    r"(?i)(?:npm )?(?:warn|hint|note|info|at |raise |throw |file \")|.*(?:complete log|exit code"
    r"|exit status|\b0 (?:failed|errors?)\b)|\W*(?:[a-z]+ )?[a-z]+\W*$|npm (?:ERR!|error) code"
)


def plain(command: str) -> str:
    """The command without the redirections and paging that agents add and drop at will."""
    return _OUTPUT_HANDLING.sub("", command.strip()).strip()


def is_inspection(command: str) -> bool:
    """Whether the command only looks around."""
    parts = re.split(r"[;&|\n]+", _QUOTED.sub("''", command))
    return all(_INSPECTION.match(part.strip()) for part in parts if part.strip())


def writes_files(command: str) -> bool:
    return bool(_WRITES.search(_QUOTED.sub("''", command)))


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


def error_line(output: str) -> str:
    """The line that best says what went wrong, if any does."""
    lines = [line.strip() for line in output.splitlines()]
    lines = [line for line in lines if not _NOT_THE_CAUSE.match(line)]
    # A traceback ends with its cause; other tools begin with it.
    if "Traceback (most recent call last)" in output:
        lines.reverse()
    return next((line for mark in _ERROR_MARKS for line in lines if mark.search(line)), "")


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
