"""Say which development tools this machine has. Runs before anything is installed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1] / ".tools"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def version_of(program: str) -> tuple[int, ...]:
    """The program's version, or nothing if it is missing."""
    path = shutil.which(program)
    if path is None:
        return ()
    output = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"\d+(\.\d+)+", output)
    return tuple(map(int, found[0].split("."))) if found else ()


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def check_required(name: str, found: tuple[int, ...], least: tuple[int, ...]) -> bool:
    if found >= least:
        print(f"ok       {name} {dotted(found)}")
    else:
        print(f"MISSING  {name} {dotted(least)} or newer (found {dotted(found) or 'none'})")
    return found >= least


def check_optional(name: str, candidates: tuple[str, ...], advice: str) -> None:
    if any(map(shutil.which, candidates)):
        print(f"ok       {name}")
    else:
        print(f"absent   {name}: the tests that drive it will be skipped; {advice}")


def main() -> int:
    required = [
        check_required("python", sys.version_info[:3], (3, 11)),
        check_required("node", version_of("node"), (20,)),
        check_required("npm", version_of("npm"), (9,)),
        check_required("git", version_of("git"), (2, 28)),
    ]
    check_optional("chromium", BROWSERS, "install it with your package manager")
    for name in ("crontab", "systemd-analyze"):
        check_optional(name, (name,), "install it with your package manager")
    for name in ("code-server", "actionlint", "pwsh"):
        own = str(TOOLS / name / "bin" / name)
        check_optional(name, (own, name), "run scripts/install-test-programs.sh")
    for name in ("claude-code", "codex", "copilot", "gemini", "opencode"):
        own = str(TOOLS / name / "node_modules" / ".bin" / name.removesuffix("-code"))
        check_optional(name, (own,), "run scripts/install-test-programs.sh")
    return 0 if all(required) else 1


if __name__ == "__main__":
    sys.exit(main())
