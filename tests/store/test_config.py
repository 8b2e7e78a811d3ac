import pytest

from brain.errors import StoreError
from brain.memory.model import Memory
from brain.store.config import read_config
from brain.store.layout import Layout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "is_team"),
    [
        ('mode = "Team"', True),
        ("format = 1\r\nMode='TEAM' # shared\r\n", True),
        ('"mode" = """team"""', True),
        ('mode = "Own"', False),
        ('# mode = "team"', False),
        ('[other]\nmode = "team"', False),
        ('note = """\nmode = "team"\n"""', False),
    ],
)
def test_the_mode_is_read_as_toml_in_any_case(tmp_path, text, is_team, encoding):
    (tmp_path / "config.toml").write_bytes(text.encode(encoding))
    assert Layout(tmp_path, tmp_path).is_team == is_team


@pytest.mark.parametrize(
    ("text", "cause"),
    [("mode = team", "line 1"), ('mode = "teem"', "`mode` must"), ('format = "1"', "whole number")],
)
def test_a_faulty_config_is_named(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(f"{text}\n")
    with pytest.raises(StoreError, match=cause):
        read_config(tmp_path)
    assert not Layout(tmp_path, tmp_path).is_team


def test_a_store_whose_mode_has_a_capital_is_written_as_a_teams(brain, project):
    (project / ".brain").mkdir()
    (project / ".brain" / "config.toml").write_text('mode = "Team"\n')
    brain.create(Memory("note", "A note"))
    assert brain.store.is_team and not (project / ".brain" / ".git").exists()
