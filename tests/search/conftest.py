import pytest

from brain.memory.corpus import Revision
from brain.memory.model import Memory
from brain.search.index import SearchIndex
from brain.search.models import Models
from brain.search.query import Filters
from support.models import english_model_folder


class DictCorpus:
    """A corpus in memory. `delivered` lists the paths that indexes have asked for."""

    def __init__(self):
        self.epoch = "first"
        self.log = []
        self.delivered = []

    def save(self, name, content="", **fields):
        memory = Memory(name, content=content, path=name, **fields)
        self.log.append((name, memory))
        return memory

    def remove(self, name):
        self.log.append((name, None))

    def revision(self):
        return Revision(self.epoch, len(self.log))

    def changes_since(self, number):
        changes = dict(self.log[number:])
        self.delivered += changes
        return changes.items()

    def at(self, path):
        return dict(self.log).get(path)


@pytest.fixture
def corpus():
    return DictCorpus()


@pytest.fixture(params=["keywords", "hybrid"])
def either_mode(request, monkeypatch):
    if request.param == "hybrid":
        monkeypatch.setenv("BRAIN_MODEL", str(english_model_folder()))


@pytest.fixture
def open_index(tmp_path, corpus):
    """Opens the same folder each time, as another process would."""

    def open_index(**options):
        return SearchIndex(tmp_path / "index", corpus, Models(tmp_path / "models"), **options)

    return open_index


@pytest.fixture
def find(open_index):
    """Searches through one long-lived index, unless given another."""
    opened = []

    def find(query, limit=10, index=None, **filters):
        if not opened:
            opened.append(open_index())
        return [hit.path for hit in (index or opened[0]).search(query, Filters(**filters), limit)]

    return find
