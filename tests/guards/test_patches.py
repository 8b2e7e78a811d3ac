"""A patch is an edit, however the agent hands it over."""

import pytest

from brain.agents.tools import Edit, patch_edits, read_tool_call
from brain.guards.shell import runs_of

PATCH = "*** Begin Patch\n*** Update File: api.ts\n@@\n-old\n+new\n*** End Patch"


@pytest.mark.parametrize("arguments", [PATCH, {"input": PATCH}, {"command": PATCH}])
def test_as_a_tools_argument(arguments):
    assert read_tool_call("apply_patch", arguments).edits == (Edit("api.ts", "old", "new"),)


def test_a_verb_is_no_patch():
    arguments = {"command": "create", "path": "api.ts", "file_text": "new"}
    assert read_tool_call("create", arguments).edits == (Edit("api.ts", None, "new"),)


@pytest.mark.parametrize(
    ("script", "paths"),
    [
        (f"apply_patch <<'EOF'\n{PATCH}\nEOF", ["api.ts"]),
        (f"cd gen && applypatch '{PATCH}'; ls", ["gen/api.ts"]),
        (f"cat <<EOF | apply_patch\n{PATCH}\nEOF", ["api.ts"]),
        (f"bash -lc \"apply_patch <<'EOF'\n{PATCH}\nEOF\"", ["api.ts"]),
        (f"cat <<EOF\n{PATCH}\nEOF", []),
    ],
)
def test_through_the_shell(script, paths):
    edits = [edit for run in runs_of(script) for edit in run.edits]
    assert edits == [Edit(path, "old", "new") for path in paths]


@pytest.mark.parametrize("indent", ["", "  ", "\t", "\u3000"])
def test_a_header_counts_however_it_is_indented(indent):
    patch = f"*** Begin Patch\n{indent}*** Add File: gen/z.js \r\n+x\n*** End Patch\n"
    assert patch_edits(patch) == [Edit("gen/z.js", "", "x")]
