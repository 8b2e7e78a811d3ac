"""One of several computers that sync a store."""

from brain.api.syncing import join, sync
from brain.memory.model import Memory
from support.commands import git


class Machine:
    def __init__(self, brain, remote):
        self.brain, self.remote = brain, remote
        self.folder, self.root = brain.workspace.folder, brain.store.root

    def save(self, name, content="", **fields):
        return self.brain.create(Memory(name, f"About {name}", content, **fields)).memory

    def join(self, url=None):
        return join(self.brain, self.brain.store, str(url or self.remote), self.folder)

    def sync(self):
        return sync(self.brain, self.brain.store)

    def names(self):
        return sorted(memory.name for memory in self.brain.memories())

    def found(self, query):
        return [match.memory.name for match in self.brain.search(query)]

    def files(self):
        files = (path for path in self.root.rglob("*.md") if ".git" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_text("utf-8") for path in files}

    def git(self, *arguments, **options):
        return git(self.root, *arguments, **options)


def settle(*machines):
    """Sync until everybody has everything, and check that they do."""
    for machine in (*machines, *machines[:-1]):
        machine.sync()
    for machine in machines:
        assert machine.files() == machines[0].files()
        assert machine.git("status", "--porcelain") == ""
        assert machine.git("rev-parse", "HEAD") == git(machine.remote, "rev-parse", "HEAD")
    assert not any("<<<<<<<" in text for text in machines[0].files().values())
