"""What the targets on code share: which lines a step adds, and where a guard applies."""

from collections.abc import Callable, Collection, Iterator

from brain.guards.rules import Rule, Violation
from brain.guards.steps import Change, Step
from brain.guards.waivers import is_waived
from brain.memory.globs import globs_match
from brain.store.location import STORE_FOLDER

Lines = Collection[int] | None  # Line numbers, from 1. None stands for all.
Span = tuple[int, int, str | None]  # A match's start, its end, and what to put in its place.

_MAX_MATCHES_IN_A_FILE = 1000


def covers(globs: tuple[str, ...], path: str) -> bool:
    # A memory has to be free to quote what it forbids, and a guard to be repaired.
    return globs_match(globs, path) and STORE_FOLDER not in path.split("/")


def applies_to(rule: Rule, path: str) -> bool:
    return covers(rule.guard.files or ("**",), path)


def in_added_code(
    rule: Rule,
    step: Step,
    in_text: Callable[[Rule, str, str, Lines], Iterator[Violation]],
) -> Iterator[Violation]:
    for change in step.changes:
        if change.edit.new and applies_to(rule, change.path):
            text, lines = step.remembered(change, _result_of)
            for violation in in_text(rule, change.path, text, lines):
                yield violation._replace(run=change.run)


def at_spans(
    rule: Rule, path: str, text: str, lines: Lines, spans: Iterator[Span]
) -> Iterator[Violation]:
    """Those of the `spans`, which are in order, that touch `lines` and are not waived."""
    line, counted_to, found = 1, 0, 0
    for start, end, fix in spans:
        line, counted_to = line + text.count("\n", counted_to, start), start
        spanned = range(line, line + text.count("\n", start, max(start, end - 1)) + 1)
        if lines is not None and not any(number in lines for number in spanned):
            continue
        rest = text[end : end + 2000].partition("\n")[0]
        if not is_waived(text[start : start + 2000].partition("\n")[0], rule.memory.name):
            whole = text[max(0, start - 2000) : start].rpartition("\n")[2] + text[start:end] + rest
            yield rule.broken(whole, path)._replace(line=line, start=start, end=end, fix=fix)
            if (found := found + 1) == _MAX_MATCHES_IN_A_FILE:
                return


def _result_of(step: Step, change: Change) -> tuple[str, set[int]]:
    """The file's text after the change, and the lines that are new in it."""
    from brain.guards.source_text import added_lines, lines_added_to_file
    from brain.memory.encoding import decode, normalize_newlines

    edit, data = change.edit, step.facts.content(change.edit.path)
    after = normalize_newlines(edit.new.removeprefix("\ufeff"))
    if edit.old is None:
        return after, lines_added_to_file(data, after)
    old, before = normalize_newlines(edit.old.removeprefix("\ufeff")), decode(data, lenient=True)
    if old and old in before:
        after = before.replace(old, after)  # A fragment is judged in its whole line.
    else:
        before = old
    return after, added_lines(before, after)
