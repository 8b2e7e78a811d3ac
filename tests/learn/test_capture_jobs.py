"""The worker reads a conversation from a capture job, whichever release queued it."""

import json

import pytest

from brain.frontends.worker.handlers import HANDLERS


@pytest.mark.parametrize("shape", [dict, lambda request: list(request.values())])
def test_a_job_is_read_by_name_or_by_position(brain, tmp_path, shape):
    brain.store.root.mkdir(exist_ok=True)
    transcript = tmp_path / "conversation.jsonl"
    message = {"role": "user", "content": "Never use npm in this project, always use pnpm."}
    line = {"type": "user", "sessionId": "s", "uuid": "u", "message": message}
    transcript.write_text(json.dumps(line) + "\n")
    request = {"transcript": str(transcript), "conversation": "s", "use_llm": False}

    HANDLERS["capture"](brain, json.dumps(shape(request)))

    [lesson] = brain.store.folder("inbox").glob("*.md")
    assert "pnpm" in lesson.read_text()
