"""Three machines do random things, some of them offline. Set PYTEST_SYNC_SEEDS for more runs."""

import os
import random
import re

import pytest

from brain.api.syncing import SyncError
from support.machines import settle

SEEDS = range(int(os.environ.get("PYTEST_SYNC_SEEDS", "2")))
STEPS = 45
NAMES = ("alpha", "beta", "gamma", "設定")
WORD = re.compile(r"word\d+")


class History:
    """Each change writes a word of its own, which must last until somebody removes it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.written, self.overwritten, self.forgotten = set(), set(), set()

    def word(self):
        self.written.add(word := f"word{len(self.written)}")
        return word

    def save(self, machine):
        if free := [name for name in NAMES if name not in machine.names()]:
            machine.save(self.random.choice(free), "\n\n".join(self.word() for _ in range(3)))

    def edit(self, machine):
        if memory := self.pick(machine):
            lines = memory.content.split("\n\n")
            place = self.random.randrange(len(lines) + 1)
            if self.random.random() < 0.4:
                self.overwritten.update(lines[place : place + 1])
                del lines[place : place + 1]
            lines.insert(place, self.word())
            machine.brain.update(memory.name, content="\n\n".join(lines))

    def describe(self, machine):
        if memory := self.pick(machine):
            self.overwritten.add(memory.description)
            machine.brain.update(memory.name, description=self.word())

    def tag(self, machine):
        if memory := self.pick(machine):
            machine.brain.update(memory.name, tags=(*memory.tags, self.word()))

    def edit_by_hand(self, machine):
        if memory := self.pick(machine):
            with open(memory.path, "a", encoding="utf-8") as file:
                file.write(f"\n{self.word()}\n")

    def forget(self, machine):
        if memory := self.pick(machine):
            self.forgotten.update(words_in(memory))
            machine.brain.forget(memory.name)

    def sync(self, machine):
        machine.sync()

    def sync_offline(self, machine):
        away = machine.remote.rename(machine.remote.with_name("away"))
        with pytest.raises(SyncError):
            machine.sync()
        away.rename(machine.remote)

    def pick(self, machine):
        names = machine.names()
        return machine.brain.get(self.random.choice(names)) if names else None

    def step(self, machines):
        actions = {self.save: 3, self.edit: 4, self.describe: 1, self.tag: 1, self.forget: 2}
        actions |= {self.edit_by_hand: 1, self.sync: 5, self.sync_offline: 1}
        [action] = self.random.choices(list(actions), list(actions.values()))
        action(self.random.choice(machines))


def words_in(memory):
    return WORD.findall(" ".join([memory.description, memory.content, *memory.tags]))


@pytest.mark.parametrize("seed", SEEDS)
def test_three_machines_converge_and_lose_no_text(machine, seed):
    history = History(seed)
    machines = [machine(name) for name in ("desk", "laptop", "server")]
    for each in machines:
        history.save(each)
        each.join()
    for _ in range(STEPS):
        history.step(machines)

    settle(*machines)

    kept = history.written - history.overwritten
    on_disk = WORD.findall("".join(machines[0].files().values()))
    assert kept - set(on_disk) == set()
    for each in machines:
        assert each.brain.problems() == []
        assert each.names() == machines[0].names()
        assert [word for word in kept - history.forgotten if not each.found(word)] == []
