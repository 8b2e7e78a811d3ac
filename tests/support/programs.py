"""Finding the outside programs that tests drive."""

import os
import shutil

import pytest

from support.environment import TOOLS

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX system")


def unavailable(reason):
    """Skip the test; or fail it, where every program is supposed to be installed."""
    if os.environ.get("PYTEST_REQUIRE_PROGRAMS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def require_program(*names):
    """The path of the first of `names` that is in `.tools/NAME/bin` or on PATH."""
    for name in names:
        if path := shutil.which(name, path=TOOLS / name / "bin") or shutil.which(name):
            return path
    return unavailable(f"{names[0]} is not installed; see `make doctor`")
