"""Run Brain's main job on the folder in DEMO_FOLDER, or on a copy of the example project."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
BRAIN = Path(sys.executable).with_name("brain")
EXAMPLE_QUERY = "customer charged twice"


def show(folder: Path, *arguments: str) -> None:
    """Run a command as if it had been typed."""
    print(f"\n$ brain {shlex.join(arguments)}", flush=True)
    subprocess.run([BRAIN, *arguments], cwd=folder, check=True)


def names(folder: Path, command: str, *arguments: str) -> list[str]:
    """The names of the memories that `list` or `search` returns."""
    output = subprocess.check_output([BRAIN, command, "--json", *arguments], cwd=folder)
    return [result["name"] for result in json.loads(output)["results"]]


def copy_example() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="brain-demo-")) / "shop"
    shutil.copytree(REPOSITORY / "examples" / "shop", folder)
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    return folder


def use_own_state(folder: Path) -> None:
    """Keep the example's launcher, settings and indexes beside it, away from the user's own."""
    os.environ["BRAIN_HOME"] = str(folder.parent / "state")
    os.environ.pop("MCP_BRAIN_DIR", None)


def tour(folder: Path, query: str) -> None:
    print(f"\nWorking in {folder}")
    show(folder, "init", "--yes")
    show(folder, "import", ".")
    memories = names(folder, "list")
    if not memories:
        print('\nThere are no Markdown notes here. Save a first memory with: brain add "..."')
        return
    query = query or memories[0].replace("-", " ")
    words = ["--", query] if query.startswith("-") else [query]
    show(folder, "search", *words)
    for best in names(folder, "search", *words)[:1]:
        show(folder, "show", best)
        show(folder, "history", best)


def main() -> None:
    chosen, query = os.environ.get("DEMO_FOLDER", ""), os.environ.get("DEMO_QUERY", "")
    if chosen:
        folder = Path(chosen).expanduser().resolve()
        if not folder.is_dir():
            sys.exit(f"{folder} is not a folder")
    else:
        folder, query = copy_example(), query or EXAMPLE_QUERY
        use_own_state(folder)
    try:
        tour(folder, query)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)  # brain has already said why

    print("\nTo go on, here or in VS Code:")
    print(f'  export PATH={shlex.quote(str(BRAIN.parent))}:"$PATH"')
    if not chosen:
        print(f"  export BRAIN_HOME={shlex.quote(os.environ['BRAIN_HOME'])}")
    print(f"  code --install-extension {shlex.quote(str(REPOSITORY / 'dist' / 'brain.vsix'))}")
    print(f"  cd {shlex.quote(str(folder))} && code .")


if __name__ == "__main__":
    main()
