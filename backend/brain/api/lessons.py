"""Putting a lesson into the store: as a new memory, a repetition or a replacement."""

import json
from typing import Literal, NamedTuple

from brain.anchors.mentions import anchors_named_in
from brain.api import changing
from brain.errors import BrainError
from brain.learn import advice
from brain.learn.comparison import Verdict, is_same_lesson, judge
from brain.learn.inferred_guards import guard_for_lesson
from brain.learn.lesson import Lesson
from brain.llm import Llm
from brain.memory.model import Memory, is_before
from brain.recall.snapshot import Snapshot
from brain.service import Brain
from brain.state.learning import Evidence
from brain.state.log import log_failure

Action = Literal["new", "repeated", "replaced", "proposed", "rejected", "outdated", "suggested"]

_CANDIDATES = 8
_QUOTE_CHARACTERS = 300
_RECORDED = ("description", "kind", "avoid", "prefer")  # Enough to know the lesson again.


class Filed(NamedTuple):
    lesson: Lesson
    action: Action
    name: str


def file_lesson(
    brain: Brain,
    lesson: Lesson,
    *,
    host: str,
    date: str,
    llm: Llm | None,
    dry_run: bool = False,
    is_approved: bool = False,
) -> Filed:
    """`lesson` is already redacted, and `date` is when it was said.

    One that a person has approved is saved even if it is old, or was once rejected.
    """
    verdict, known = _compare(brain, lesson, llm)
    action = _action(brain, lesson, verdict, known, date)
    if is_approved and action in ("rejected", "outdated"):
        action = "proposed" if known and verdict == "replaces" else "new"
    if dry_run or action in ("rejected", "outdated"):
        return Filed(lesson, action, known.name if known else "")
    memory = _save(brain, lesson, action, known)
    quote = lesson.quote[:_QUOTE_CHARACTERS]
    recorded = json.dumps({key: getattr(lesson, key) for key in _RECORDED} | {"quote": quote})
    brain.workspace.learning.add_evidence(Evidence(memory.name, date, host, quote, recorded))
    return Filed(lesson, action, memory.name)


def is_known(brain: Brain, lesson: Lesson) -> bool:
    """Whether a memory already says this."""
    return _compare(brain, lesson, None)[0] == "same"


def draft_of(lesson: Lesson) -> Memory:
    fields = (lesson.description, lesson.content, lesson.kind, lesson.tags)
    return Memory("", *fields, guard=lesson.guard)


def _compare(brain: Brain, lesson: Lesson, llm: Llm | None) -> tuple[Verdict, Memory | None]:
    snapshot = Snapshot(brain.workspace)
    matches = brain.search(f"{lesson.description} {lesson.avoid}", snapshot.filters, _CANDIDATES)
    current = snapshot.current(match.memory for match in matches)
    # What is said in one project never changes a memory that serves them all.
    candidates = [memory for memory in current if not memory.personal]
    by_rule = judge(lesson, candidates)
    if llm and candidates and by_rule[0] != "same":
        try:
            return advice.compare(llm, lesson, candidates)
        except BrainError as error:
            log_failure("comparing a lesson", error)
    return by_rule


def _action(
    brain: Brain, lesson: Lesson, verdict: Verdict, known: Memory | None, date: str
) -> Action:
    if known and verdict == "same":
        return "repeated"
    if _was_rejected(brain, lesson):
        return "rejected"
    if not known or verdict == "different":
        return "new"
    heard = [evidence.date for evidence in brain.workspace.learning.evidence(known.name)]
    if is_before(date, heard[-1] if heard else known.updated):
        return "outdated"  # An old conversation, read late.
    return "replaced" if known.status == "inbox" and not known.is_blocking else "proposed"


def _save(brain: Brain, lesson: Lesson, action: Action, known: Memory | None) -> Memory:
    is_rule = lesson.kind == "dont"
    guard = lesson.guard or (guard_for_lesson(lesson, brain.workspace) if is_rule else None)
    if known and action == "repeated":
        if brain.is_teams(known):
            return known
        # A guard that came with an earlier hearing, and is now gone, was lifted on purpose.
        first_guard = None if brain.workspace.learning.evidence(known.name) else guard
        return brain.revise(
            known.name, lambda m: m._replace(weight=m.weight + 1, guard=m.guard or first_guard)
        ).memory
    anchors = anchors_named_in(brain.workspace, f"{lesson.description}\n{lesson.quote}")
    draft = draft_of(lesson)._replace(anchors=anchors, guard=guard)
    if known and action == "replaced":
        keys = ("description", "content", "kind", "anchors", "guard")
        fields = {key: getattr(draft, key) for key in keys}
        saved = changing.change(brain, known.name, by="lesson", **fields)
        return changing.renamed_to_fit(brain, known, saved.memory)
    replaces = known.name if known and action == "proposed" else ""
    draft = draft._replace(project=changing.NO_PROJECT, replaces=replaces)
    return changing.remember(brain, draft, by="lesson", infer_guard=False).memory


def _was_rejected(brain: Brain, lesson: Lesson) -> bool:
    """Whether the same thing was learned before, and the user then forgot or deleted it."""
    latest = {evidence.name: evidence for evidence in brain.workspace.learning.evidence()}
    return any(
        is_same_lesson(lesson, _recorded_lesson(evidence))
        for evidence in latest.values()
        if not (brain.catalog.is_taken(evidence.name) or _has_vanished(brain, evidence.name))
    )


def _recorded_lesson(evidence: Evidence) -> Lesson:
    recorded = json.loads(evidence.lesson)
    # Format 1 wrote a list.
    return Lesson(*recorded) if isinstance(recorded, list) else Lesson(content="", **recorded)


def _has_vanished(brain: Brain, name: str) -> bool:
    """What `git clean` took is not rejected."""
    return any(entry.state == "vanished" for entry in brain.workspace.journal.named([name])[-1:])
