"""The user's own settings as wiring sees them. They hold in every project, and belong to none."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from brain.agents.host import Host
from brain.database import Database
from brain.state.records import Records
from brain.state.schema import state_database
from brain.wiring.config import Plan
from brain.wiring.launcher import Launcher


class User:
    """`folder` is where the entries are tried out."""

    def __init__(self, state: Database, folder: Path | None = None) -> None:
        self.records = Records(state)
        self.folder = folder or Path.home()
        self.launcher = Launcher.current()

    def plan(self, host: Host) -> Plan:
        return Plan(*host.user_plan(self.launcher))

    def shown(self, path: Path) -> Path:
        return "~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path

    def init_command(self, host: Host) -> str:
        return f"`brain init --user --agents {host.name}`"


@contextmanager
def open_user() -> Iterator[User]:
    with closing(state_database()) as state:
        yield User(state)
