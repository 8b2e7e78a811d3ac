import subprocess
from contextlib import ExitStack

import pytest
from filelock import FileLock

from editor.vscode import code_server, window
from support.environment import REPOSITORY, TOOLS, isolated_environment
from support.programs import require_program, unavailable

EXTENSION = REPOSITORY / "extension"
SCREENSHOTS = TOOLS / "screenshots"


@pytest.fixture(scope="session")
def programs():
    chromium = require_program("chromium", "chromium-browser", "google-chrome")
    return require_program("code-server"), chromium


@pytest.fixture(scope="session")
def vsix(tmp_path_factory):
    """The extension, packaged as for a release."""
    if not (EXTENSION / "node_modules").is_dir():
        unavailable("the extension's dependencies are not installed; run `make deps`")
    folder = tmp_path_factory.mktemp("vsix")
    command = [require_program("npm"), "run", "package"]
    # Parallel test workers would bundle into the same file.
    with FileLock(EXTENSION / "dist" / "package.lock"):
        subprocess.run(
            [*command, "--", "--out", folder / "brain.vsix"],
            cwd=EXTENSION,
            env={**isolated_environment(folder), "npm_config_update_notifier": "false"},
            check=True,
        )
    return folder / "brain.vsix"


@pytest.fixture
def open_vscode(programs, vsix, tmp_path_factory, request):
    """Opens VS Code with the extension installed. Its last state is kept as a screenshot."""
    server, chromium = programs
    with ExitStack() as stack:

        def open_window(target, settings=None):
            profile = tmp_path_factory.mktemp("vscode")
            address = stack.enter_context(code_server(server, profile, vsix, settings or {}))
            opened = stack.enter_context(window(chromium, address, target))
            stack.callback(opened.page.screenshot, path=SCREENSHOTS / f"{request.node.name}.png")
            return opened

        yield open_window
