"""One project as one user has it: where its store is, and the per-user state that goes with it."""

import os
from pathlib import Path

from brain.state.jobs import Jobs
from brain.state.paths import cache_folder, folder_label
from brain.state.schema import state_database
from brain.state.settings import Settings
from brain.store.catalog import Catalog
from brain.store.location import locate


class Workspace:
    """Cheap to import and to open, because every hook starts here."""

    def __init__(self, start: Path) -> None:
        self.location = locate(start)
        self.state = state_database()
        self.settings = Settings(self.state, str(self.location.project))
        self.jobs = Jobs(self.state)
        if named := self._named_store(start):
            self.location = self.location._replace(store=named)
        self.cache = cache_folder() / "stores" / folder_label(self.folder, self.location.store)
        self.catalog = Catalog(self.cache)

    @property
    def folder(self) -> Path:
        return self.location.workspace

    @property
    def project_name(self) -> str:
        return self.location.project.name

    def queue(self, kind: str, argument: str = "", *, delay: float = 0) -> None:
        self.jobs.add(kind, self.folder, argument, delay=delay)

    def close(self) -> None:
        self.state.close()
        self.catalog.database.close()

    def _named_store(self, start: Path) -> Path | None:
        """MCP_BRAIN_DIR, remembered for the hooks and the editor, which never see it."""
        remembered = self.settings.get("store") if self.state.path.exists() else None
        named = os.environ.get("MCP_BRAIN_DIR", "").strip()
        if not named:
            return Path(remembered) if remembered else None
        expanded = Path(named.replace("${workspaceFolder}", str(self.folder))).expanduser()
        store = (start / expanded).resolve()
        if str(store) != remembered:
            self.settings.set("store", str(store))
        return store
