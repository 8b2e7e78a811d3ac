"""A reminder for a correction that names a command."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, permutations

from brain.errors import InvalidInputError
from brain.guards.commands import matches
from brain.guards.shell import simple_commands
from brain.learn.language.extract import lessons_in, listed_with
from brain.learn.lesson import Lesson
from brain.memory.guard import read_guard
from brain.memory.model import Guard, Memory
from brain.workspace import Workspace

# Known by name, since a forbidden tool is often the one that is not installed.
_PROGRAMS = """
npm npx yarn pnpm bun deno node tsc jest vitest mocha eslint prettier pip pip3 pipx python python3
poetry pipenv conda uv pytest tox black flake8 mypy ruff git gh svn docker docker-compose podman
kubectl helm terraform make cmake cargo go mvn gradle bundle gem rake rails composer dotnet brew
apt apt-get sudo rm curl wget psql mysql sed awk grep chmod ssh scp rsync aws gcloud az prisma
"""
# Programs that are also everyday words or language keywords count only with their arguments.
_EVERYDAY = """
test time yes true false type echo print printf env set export import class let which as open file
find install link sleep sort split date watch more less head tail top who id size sum eval go make
"""
_SHELL_WORD = re.compile(r"[\w@%+=:,./-]+", re.ASCII)
# "Install packages with pnpm, never npm" may be about one task when said, but not as a saved rule.
_CHOICE = re.compile(r"(?i)^(?:use|\w+(?: \w+)? with) (\S+), (?:never|not) (?:with )?")


def infer_guards(
    workspace: Workspace, text: str, *, heading: str = "", files: Sequence[str] = ()
) -> list[Guard]:
    """The guards that one rule calls for in this project. `files` is its rule file's scope."""
    guard = guard_for_rule(Memory("", text))
    return [guard] if guard else []


def guard_for_lesson(lesson: Lesson) -> Guard | None:
    """One guard for every command that the lesson bans: "we don't use npm or yarn"."""
    if not lesson.avoid:
        return None
    others = listed_with(lesson.avoid, lesson.description)
    return guard_against([lesson.avoid, *others], lesson.prefer, lesson.last_command)


def guard_for_rule(memory: Memory) -> Guard | None:
    """The guard that a rule's own wording calls for."""
    for lesson in lessons_in(_CHOICE.sub(r"Use \1, not ", memory.description)):
        if guard := guard_for_lesson(lesson):
            return guard
    wrong, right = (re.search(f"{mark}[^`❌💡✅\n]*`([^`\n]+)`", memory.content) for mark in "❌✅")
    return guard_against([wrong[1]], right[1]) if wrong and right else None


def guard_against(avoided: list[str], prefer: str, last_command: str = "") -> Guard | None:
    """A guard for those of `avoided` that are commands, and not also the way that is preferred."""
    patterns = [pattern for avoid in avoided if (pattern := _ban(avoid, prefer, last_command))]
    with suppress(InvalidInputError):
        return read_guard({"command": "|".join(patterns)}) if patterns else None
    return None


def _ban(avoid: str, prefer: str, last_command: str) -> str:
    words = avoid.strip("`").split()
    if not words or not all(map(_SHELL_WORD.fullmatch, words)):
        return ""
    if words[0].lower() in _PROGRAMS.split():
        words[0] = words[0].lower()
    if not _is_command(words, last_command):
        return ""
    pattern = _pattern(words)
    is_preferred = any(matches(pattern, command) for command in simple_commands(prefer.strip("`")))
    return "" if is_preferred else pattern


def _is_command(words: list[str], last_command: str) -> bool:
    program = words[0]
    if program.startswith("--"):
        return len(words) == 1
    if program in _EVERYDAY.split() and len(words) == 1:
        return False
    was_run = any(command.words[:1] == (program,) for command in simple_commands(last_command))
    return was_run or program in _PROGRAMS.split() or shutil.which(program) is not None


def _pattern(words: list[str]) -> str:
    """The leading words in order. An option may come anywhere after them."""
    pattern = ("" if words[0].startswith("-") else "^") + _spellings(words[0])
    for previous, word in pairwise(words):
        gap = " (.* )?" if word.startswith("-") or previous.startswith("-") else " "
        pattern += gap + _spellings(word)
    return f"{pattern}( |$)"


def _spellings(word: str) -> str:
    if re.fullmatch("-[A-Za-z]{2,3}", word):  # Bundled options: `-rf` is `-fr`.
        return f"-({'|'.join(dict.fromkeys(map(''.join, permutations(word[1:]))))})"
    return re.sub(r"([.+])", r"\\\1", word)
