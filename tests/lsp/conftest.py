import pytest

from lsp.client import running_server


@pytest.fixture
def editor(project):
    with running_server(project) as client:
        yield client
