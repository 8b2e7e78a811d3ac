import re
import subprocess
import sys

import pytest

from support.environment import REPOSITORY
from support.programs import posix_only

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", re.sub("`[^`]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors_in(target)), link


def test_the_readme_lists_every_page():
    readme = prose_of(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_commands_page_is_current():
    page = subprocess.check_output([sys.executable, REPOSITORY / "scripts/commands_page.py"])
    written = (REPOSITORY / "docs/commands.md").read_text(encoding="utf-8")
    assert written == page.decode(), "run `make fmt`"


def steps_in(page):
    """Each `$ command` of the page's console blocks, with the output lines shown under it."""
    blocks = re.findall(r"(?s)```console\n(.*?)```", page.read_text(encoding="utf-8"))
    return [step.splitlines() for step in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]


@posix_only
@pytest.mark.parametrize("name", ["tutorial.md", "tutorial.ja.md"])
def test_the_tutorial_prints_what_it_shows(name, tmp_path):
    steps = steps_in(REPOSITORY / "docs" / name)
    # One shell runs them all, so that `cd` lasts. A NUL ends each command's output.
    script = "".join(f"{command}\nprintf '\\0'\n" for command, *_ in steps)
    shell = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert steps and shell.returncode == 0, shell.stdout + shell.stderr
    for (command, *shown), printed in zip(steps, shell.stdout.split("\0")[:-1], strict=True):
        assert [line for line in shown if line not in printed] == [], (command, printed)
