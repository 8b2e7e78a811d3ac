"""Finding the line of a command's output that says why it failed."""

import re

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


def error_line(output: str) -> str:
    """The line that best says what went wrong, if any does."""
    lines = [line.strip() for line in output.splitlines()]
    lines = [line for line in lines if not _NOT_THE_CAUSE.match(line)]
    # A traceback ends with its cause; other tools begin with it.
    if "Traceback (most recent call last)" in output:
        lines.reverse()
    return next((line for mark in _ERROR_MARKS for line in lines if mark.search(line)), "")
