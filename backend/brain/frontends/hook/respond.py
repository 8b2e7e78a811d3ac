"""What each moment of a conversation sets in motion."""

import os
from pathlib import Path

from brain.agents.events import Event, Reply
from brain.database import DamagedDatabaseError
from brain.learn.journal import note_failure
from brain.learn.triggers import nudge, request_capture, wants_nudge
from brain.recall.moments import Recall, candidates
from brain.recall.snapshot import Snapshot
from brain.workspace import Workspace

_BUSY_SECONDS = 2


def respond(event: Event, *, is_probe: bool) -> Reply:
    for folder in filter(os.path.isdir, event.folders if any(event.folders) else (os.curdir,)):
        workspace = Workspace(Path(folder))
        if workspace.location.store.is_dir():
            workspace.set_busy_timeout(_BUSY_SECONDS)
            if is_probe:
                workspace.leave_no_trace()
            try:
                return _respond(Snapshot(workspace), event._replace(folders=(folder,)))
            except DamagedDatabaseError:
                workspace.queue("commit")
                return _respond(Snapshot(workspace), event._replace(folders=(folder,)))
    return Reply()


def _respond(snapshot: Snapshot, event: Event) -> Reply:
    workspace = snapshot.workspace
    activity = workspace.activity
    conversation = activity.conversation(event.conversation)
    recall = Recall(snapshot, event, conversation)
    needs_worker = event.moment == "start" and not event.subagent and snapshot.catch_up()
    found = candidates(snapshot, event)
    is_correction = event.moment == "prompt" and wants_nudge(workspace, event.prompt)

    parts = []
    with activity.database.transaction():
        activity.note_call(event.host)
        if event.moment == "start":
            parts = [recall.at_start()]
        elif event.moment in ("prompt", "after_tool"):
            parts = [recall.missed_start(), recall.deliver(found or [])]
        elif event.moment == "before_compaction":
            recall.forget_what_was_told()
        if is_correction:
            parts.append(nudge(conversation, event.prompt))
        note_failure(conversation, event)
    if event.moment in ("stop", "before_compaction", "end") and event.transcript:
        request_capture(workspace, event)
    elif needs_worker or found is None or event.moment == "stop":
        workspace.queue("commit")
    return Reply(context="\n".join(filter(None, parts)))
