"""Each way of installing Brain, into an environment that cannot see this checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from support.commands import git
from support.environment import REPOSITORY, isolated_environment
from support.hooks import Claude
from support.mcp_client import connect
from support.programs import require_program

SOURCES = ("backend", "prompts", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
# Our own hatchling builds, so these tests need no network.
OFFLINE = ("--quiet", "--offline", "--no-build-isolation")
RULE = "Install packages with pnpm, never npm"

RENDER_PROMPTS = """
import sys
from pathlib import Path
from brain.llm.prompts import render_prompt
for source in Path(sys.argv[1]).iterdir():
    assert render_prompt(source.stem, Path("none")) == source.read_text("utf-8"), source
"""


def call(*command, given=b"", env=None):
    ended = subprocess.run(command, input=given, capture_output=True, env=env, timeout=120)
    assert ended.returncode == 0, ended.stderr.decode()
    return ended.stdout.decode()


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix() for path in files}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the working tree, without what git ignores."""
    folder = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
        copy(REPOSITORY / name, folder / name)
    for command in (("init",), ("add", "."), ("commit", "-m", "Release", "--no-gpg-sign")):
        git(folder, *command)
    return folder


@pytest.fixture(scope="module")
def requirements(source, tmp_path_factory):
    dist = tmp_path_factory.mktemp("dist")
    build = (require_program("uv"), "build", *OFFLINE, "--python", sys.executable)
    call(*build, "--out-dir", dist, source, env=isolated_environment(dist))
    return {
        "wheel": next(dist.glob("*.whl")),
        "sdist": next(dist.glob("*.tar.gz")),
        "git": f"git+{source.as_uri()}",
    }


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_installation_does_the_main_job(kind, requirements, source, project, tmp_path):
    venv.create(root := tmp_path / "venv", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": root, "platbase": root})
    scripts, site = Path(paths["scripts"]), Path(paths["purelib"])
    # This lends it our libraries, but not the .pth file among them that leads to the checkout.
    (site / "libraries.pth").write_text("\n".join(library_folders()), encoding="utf-8")
    install = (require_program("uv"), "pip", "install", *OFFLINE, "--no-deps")
    call(*install, "--python", root, requirements[kind])

    python, brain = scripts / "python", scripts / "brain"
    assert Path(call(python, "-c", "import brain; print(*brain.__path__)").strip()).parent == site
    prompts = {f"prompts/{name}" for name in files_in(source / "prompts")}
    assert files_in(site / "brain") == files_in(source / "backend" / "brain") | prompts
    call(python, "-c", RENDER_PROMPTS, source / "prompts")

    call(brain, "init", "--yes", "--agents", "claude")
    profile = (project / ".brain" / "owner-profile.md").read_bytes()
    assert profile == (site / "brain" / "recall" / "owner-profile.en.md").read_bytes()
    call(brain, "add", RULE, "--kind", "dont")
    assert RULE in call(brain, "search", "package")
    assert RULE in call(brain, "hook", given=Claude(project).payload("SessionStart"))
    # The server as a host would start it: by what `brain init` has registered.
    server = json.loads((project / ".mcp.json").read_bytes())["mcpServers"]["brain"]
    with connect(project, [server["command"], *server["args"]]) as agent:
        assert agent.call("search", query="package")["result"][0]["description"] == RULE

    others = {
        "mcp-brain": (["--help"], "usage: mcp-brain"),
        "wasurenagusa-mcp": (["--help"], "usage: wasurenagusa-mcp"),
        "wasurenagusa-context": ([], RULE),
        "wasurenagusa-analyze": ([], ""),
        "wasurenagusa-spec-update": (["--status"], "ending"),
    }
    declared = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    assert {"brain", *others} == set(declared)
    for name, (arguments, expected) in others.items():
        assert expected in call(scripts / name, *arguments)


def library_folders():
    """Our site-packages, and the folders in it that pywin32 adds to the path."""
    site = sysconfig.get_path("purelib")
    return [folder for folder in sys.path if Path(folder).is_relative_to(site)]
