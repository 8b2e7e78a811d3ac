import pytest


@pytest.fixture
def write(project):
    """Write files of the project, given as a map of names to texts."""

    def write_all(files):
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text, "utf-8")

    return write_all
