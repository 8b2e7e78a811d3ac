"""What Brain notes for itself is kept apart from what the user has set."""

from contextlib import closing

from brain.database import Database
from brain.state.records import Records
from brain.state.relocation import relocate
from brain.state.schema import _STATE, state_database
from brain.state.syncs import SyncRecord


def test_records_leave_the_settings_of_format_1_and_follow_a_move(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    rows = [
        (str(old), "team_commits", "manual"),
        (str(old), f"wired:{(old / '.mcp.json').as_uri()}", "receipt"),
        (str(old), "mixes_projects", "yes"),
        (f"sync:{old / '.brain'}", "sync_error", "offline"),
        ("", f"imported {old / 'notes'} into {old / '.brain'}", "yes"),
        ("", "schedule timer", "cron"),
    ]
    with closing(Database(state_database().path, _STATE[:1], durable=True)) as released:
        released.execute_many("INSERT INTO settings VALUES (?, ?, ?)", rows)

    with closing(state_database()) as state:
        with state.transaction():
            relocate(state, str(old), str(new))
        assert state.query("SELECT * FROM settings") == [(str(new), "team_commits", "manual")]
        project, user = Records(state, str(new)), Records(state)
        assert project.get(f"wired:{(new / '.mcp.json').as_uri()}") == "receipt"
        assert project.get("mixes_projects") == "yes"
        assert SyncRecord(state, new / ".brain").error == "offline"
        assert user.get(f"imported {new / 'notes'} into {new / '.brain'}") == "yes"
        assert user.get("schedule timer") == "cron"
