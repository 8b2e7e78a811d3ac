"""Saves that someone asks for by name. An agent may do less than a person.

Only a person raises a guard to `block`, and an agent's wish to change or forget a blocking guard,
or the reason that it gives, waits in the inbox. In a team's store, all that an agent saves does.
"""

from typing import Any

from brain.anchors.attach import fingerprinted
from brain.errors import InvalidInputError
from brain.learn.inferred_guards import guard_for_rule
from brain.memory.anchor import check_anchor
from brain.memory.model import Memory, Status
from brain.service import Brain, Saved
from brain.service.modes import check_portable

_LOWERED = "The guard is saved as `remind`: only the user can make it `block`."


def create(brain: Brain, memory: Memory) -> Saved:
    memory, warning = _anchored(brain, memory)
    return _warned(brain.create(memory), warning)


def update(brain: Brain, name: str, **fields: Any) -> Saved:
    with brain.changing(name) as current:
        memory, warning = current._replace(**fields), ""
        if "anchors" in fields:
            memory, warning = _anchored(brain, memory)
        return _warned(brain.revise(name, lambda _: memory), warning)


def create_as_agent(brain: Brain, memory: Memory) -> Saved:
    with brain.writing(brain.store_of(memory)):
        status: Status = "inbox" if brain.is_teams(memory) else memory.status
        return _create_with_guard(brain, memory._replace(status=status))


def _create_with_guard(brain: Brain, memory: Memory) -> Saved:
    if memory.guard and memory.is_blocking:
        lowered = memory._replace(guard=memory.guard._replace(level="remind"))
        return _warned(create(brain, lowered), _LOWERED)
    return create(brain, with_inferred_guard(memory))


def with_inferred_guard(memory: Memory) -> Memory:
    """A rule that names a command gets a reminder."""
    is_bare_rule = memory.kind == "dont" and not memory.guard
    return memory._replace(guard=guard_for_rule(memory)) if is_bare_rule else memory


def update_as_agent(brain: Brain, name: str, **fields: Any) -> Saved:
    with brain.changing(name) as current:
        wanted = as_proposed(brain, current)._replace(**fields)
        keys = ("guard", "project", "kind", "description", "content")
        if current.is_blocking and any(getattr(wanted, k) != getattr(current, k) for k in keys):
            return _propose(brain, current, wanted._replace(proposes="change"))
        warning = ""
        if wanted.guard and wanted.is_blocking and not current.is_blocking:
            fields["guard"], warning = wanted.guard._replace(level="remind"), _LOWERED
        if brain.is_teams(current):
            proposal = wanted._replace(**fields, proposes="change")
            return _warned(_propose(brain, current, proposal), warning)
        return _warned(update(brain, name, **fields), warning)


def as_proposed(brain: Brain, memory: Memory) -> Memory:
    """A team's memory with the changes that already wait for review, so that more can be added."""
    earlier = brain.catalog.named(_proposal_name(memory)) if brain.is_teams(memory) else None
    return earlier if earlier and earlier.proposes == "change" else memory


def forget_as_agent(brain: Brain, name: str) -> Saved:
    current = brain.get(name)
    if not (current.is_blocking or brain.is_teams(current)) or current.proposes:
        brain.workspace.learning.expire_evidence(current.name)
        return brain.forget(name)
    request = Memory("", f"Forget {current.name}: {current.headline}", kind=current.kind)
    return _propose(brain, current, request._replace(proposes="forget"))


def _propose(brain: Brain, current: Memory, wanted: Memory) -> Saved:
    """One proposal for each memory: a later one takes the earlier one's place."""
    proposal = wanted._replace(
        name=_proposal_name(current), status="inbox", replaces=current.name, aliases=()
    )
    proposal = proposal._replace(pinned=False, version=1, created="", updated="", imported_from="")
    proposal = proposal._replace(personal=False, overruled=False)
    earlier = brain.catalog.named(proposal.name)
    if earlier and earlier.proposes:
        if as_proposed(brain, current) is current:
            brain.note_base(earlier, current)
        saved = brain.revise(earlier.name, lambda _: proposal)
    else:
        saved = create(brain, proposal._replace(name="" if earlier else proposal.name))
    protected = "a team's memory" if brain.is_teams(current) else "a blocking guard"
    return _warned(
        saved._replace(twin=None),
        f"{current.name!r} is unchanged, because only the user can alter {protected}. "
        f"They can accept this proposal with `brain approve {saved.memory.name}`.",
    )


def _proposal_name(memory: Memory) -> str:
    return f"{memory.name[:85]}-proposal"


def _anchored(brain: Brain, memory: Memory) -> tuple[Memory, str]:
    """The memory with its code's fingerprints. A wrong anchor is no reason to lose the save."""
    check_portable(memory.anchors if memory.personal else ())
    anchors: list[str] = []
    fingerprints, faults = dict(memory.fingerprints), []
    for anchor in memory.anchors:
        try:
            found = fingerprinted(brain.workspace, memory._replace(anchors=(anchor,)))
        except InvalidInputError as error:
            anchors.append(check_anchor(anchor))
            full_stop = "" if str(error).endswith("?") else "."
            faults.append(f"Check this anchor: {error}{full_stop}")
        else:
            anchors += found.anchors
            fingerprints |= dict(found.fingerprints)
    anchored = memory._replace(anchors=tuple(anchors), fingerprints=tuple(fingerprints.items()))
    return anchored, " ".join(faults)


def _warned(saved: Saved, warning: str) -> Saved:
    return saved._replace(warning=f"{warning} {saved.warning}".strip())
