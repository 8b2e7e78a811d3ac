"""A team's store under a random mix of Brain's writes and the user's git commands.

PYTEST_TEAM_SEEDS=50 runs more seeds.
"""

import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from brain.errors import AlreadyExistsError
from brain.learn import review, saving
from brain.memory.model import Memory
from brain.service import Brain, history, modes
from support.commands import git
from support.teams import install_hook, users_work

STEPS = 60
GIT_COMMANDS = [
    *("checkout main", "checkout feature", "checkout --force main", "checkout -- ."),
    *("stash", "stash --include-untracked", "stash --all", "stash pop", "stash drop"),
    *("rebase main feature", "rebase feature main", "rebase --abort", "rebase --abort"),
    *("reset --hard", "reset --hard HEAD~", "reset HEAD~", "clean -fd", "clean -ffdx"),
    *("add --all", "commit --all --no-verify --message work"),
]


class Day:
    """Every text holds a word of its own, by which it can be found again."""

    def __init__(self, brain, seed):
        self.brain, self.dice = brain, random.Random(seed)
        self.project = brain.workspace.folder
        self.acknowledged = {}

    def step(self, word):
        if self.dice.random() < 0.45:
            self.use_git(word)
            return
        before = users_work(self.project)
        actions = [self.save, self.learn, self.update, self.propose, self.hand_edit, self.approve]
        with suppress(AlreadyExistsError):
            if name := self.dice.choice(actions)(word):
                self.acknowledged[word] = name
        assert users_work(self.project) == before

    def use_git(self, word):
        (self.project / self.dice.choice(["app.py", "new.py"])).write_text(word)
        command = self.dice.choice(GIT_COMMANDS).split()
        if command[0] == "rebase":
            git(self.project, "commit", "--no-verify", "--message", word, "app.py", check=False)
        # Going back before the store began would leave the team's mode, which is another story.
        if not (
            command[-1] == "HEAD~" and "init:" in git(self.project, "log", "-1", "--format=%s")
        ):
            git(self.project, *command, check=False)

    def save(self, word):
        return self.brain.create(Memory(self.any_name(), "A note", word)).memory.name

    def learn(self, word):
        memory = Memory(self.any_name(), "A lesson", word)
        return saving.create_as_agent(self.brain, memory).memory.name

    def update(self, word):
        memory = self.any_memory("active")
        return memory and self.brain.update(memory.name, content=word).memory.name

    def propose(self, word):
        memory = self.any_memory("active")
        return memory and saving.update_as_agent(self.brain, memory.name, content=word).memory.name

    def hand_edit(self, word):
        if memory := self.any_memory(self.dice.choice(["active", "inbox"])):
            with open(memory.path, "a", encoding="utf-8") as note:
                note.write(f"{word}\n")
            assert word in self.brain.get(memory.name).content
        return memory and Path(memory.path).stem

    def approve(self, _):
        if memory := self.any_memory("inbox"):
            review.approve(self.brain, memory.name)

    def any_name(self):
        return f"note-{self.dice.randrange(8)}"

    def any_memory(self, status):
        """Not one that git has left conflict markers in."""
        broken = {problem.path for problem in self.brain.problems()}
        found = [m for m in self.brain.memories() if m.status == status and m.path not in broken]
        return self.dice.choice(sorted(found)) if found else None


@pytest.mark.parametrize("seed", range(int(os.environ.get("PYTEST_TEAM_SEEDS", "4"))))
def test_no_text_is_lost_and_the_users_work_is_left_alone(project, seed):
    (project / "app.py").write_text("start")
    git(project, "add", ".")
    git(project, "commit", "-m", "start")
    git(project, "config", "user.name", "Test")
    git(project, "config", "user.email", "test@example.invalid")
    modes.make_team(project)
    git(project, "branch", "feature")
    if seed % 2:
        install_hook(
            project, "pre-commit", "git stash --keep-index --include-untracked; rm *.py; :"
        )

    with Brain.open(project, long_running=seed % 4 == 3) as brain:
        brain.workspace.settings.choose("team_commits", "manual" if seed % 4 == 2 else "auto")
        day = Day(brain, seed)
        for number in range(STEPS):
            day.step(f"word{number}x")

        assert len(day.acknowledged) > 5
        for word, name in day.acknowledged.items():
            assert any(word in version.text for version in history.history(brain, name)), word
        git(project, "rebase", "--abort", check=False)
        git(project, "reset", "--hard")
        for word, name in day.dice.sample(sorted(day.acknowledged.items()), 5):
            version = next(v for v in history.history(brain, name) if word in v.text)
            assert word in history.restore(brain, name, version.commit).memory.content
