"""What a spec update is shown of the changed code, some of which its worktree lacks."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from difflib import unified_diff

from brain.tasks.specs.history import Change
from brain.tasks.specs.survey import Pending

MAX_CHARACTERS = 40_000
_MAX_FILES, _MAX_NAMES = 30, 20
_CONTEXT_LINES, _PIECE_LINES, _LINE_CHARACTERS = 6, 20, 300


def briefing(pending: Sequence[Pending], due: Sequence[str], uncommitted: Collection[str]) -> str:
    parts = [f"{one.path} mentions: {', '.join(one.names[:_MAX_NAMES])}" for one in pending]
    parts += [f"{path} is due for a routine check against the code." for path in due]
    names: dict[Change, set[str]] = defaultdict(set)
    for one in pending:
        for change, mentioned in one.mentions.items():
            names[change] |= mentioned
    # The agent can read what is committed for itself.
    ranked = sorted(names, key=lambda c: (c.path not in uncommitted, -len(names[c]), c.path))
    diffs = {change: _diff(change) for change in ranked[:_MAX_FILES]}
    if left_out := sorted({change.path for change in ranked[_MAX_FILES:]}):
        parts.append(f"Also changed: {', '.join(left_out)}"[:2000])
    room = MAX_CHARACTERS - sum(map(len, parts))
    # The smallest go first, and leave what they do not need to the others.
    for index, change in enumerate(sorted(diffs, key=lambda c: sum(map(len, diffs[c])))):
        heading = _heading(change, change.path in uncommitted)
        share = room // (len(diffs) - index) - len(heading) - 50
        parts.append(f"{heading}\n{_fenced(_within(diffs[change], names[change], share))}".strip())
        room -= len(parts[-1]) + 2
    return "\n\n".join(parts)


def _heading(change: Change, is_uncommitted: bool) -> str:
    what = "new" if change.before is None else "deleted" if change.after is None else "changed"
    if change.old_path != change.path:
        what = f"renamed from {change.old_path}"
    caveat = "; not committed, so trust this diff over the folder" if is_uncommitted else ""
    return f"### {change.path} ({what}{caveat})"


def _diff(change: Change) -> list[str]:
    """In pieces, which can be left out one by one."""
    before, after = ((text or "").splitlines() for text in (change.before, change.after))
    lines = list(unified_diff(before, after, n=_CONTEXT_LINES, lineterm=""))[2:]
    return [
        "".join(f"{line[:_LINE_CHARACTERS]}\n" for line in lines[start : start + _PIECE_LINES])
        for start in range(0, len(lines), _PIECE_LINES)
    ]


def _within(pieces: list[str], names: set[str], room: int) -> str:
    """The pieces that hold one of `names` are kept first, then those that follow them."""
    words = [name.rpartition(".")[2] for name in names]
    named = [index for index, piece in enumerate(pieces) if any(word in piece for word in words)]
    kept = set()
    for index in dict.fromkeys([*named, *(index + 1 for index in named), *range(len(pieces))]):
        if index < len(pieces) and len(pieces[index]) + 4 <= room:
            kept.add(index)
            room -= len(pieces[index]) + 4
    shown = (piece if index in kept else "\0" for index, piece in enumerate(pieces))
    return re.sub("\0+", "[…]\n", "".join(shown))


def _fenced(diff: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
    return f"{fence}diff\n{diff}{fence}" if diff else ""
