import pytest

from brain.learn.consent import chosen_llm


@pytest.fixture
def llm(brain, gemini):
    """The scripted Gemini, chosen as a user would."""
    brain.workspace.settings.choose("llm", "gemini")
    return chosen_llm(brain.workspace)
