"""Real embedding models, downloaded once for all tests."""

import os
from unittest import mock

from brain.search.models import Models
from support.environment import TOOLS


def english_model_folder():
    """A folder to use as BRAIN_MODEL. `Models.fetch` keeps parallel test runs apart."""
    with mock.patch.dict(os.environ, BRAIN_MODEL=""):
        models = Models(TOOLS / "models")
    if models.status(multilingual=False).state == "failed":
        # A test run should try again at once, however recently the last one failed.
        for record in (TOOLS / "models").glob("*.failed"):
            record.unlink(missing_ok=True)
    models.fetch(multilingual=False, progress=False)
    return models.locate(multilingual=False)
