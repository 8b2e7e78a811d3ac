"""An agent that Brain starts does not inherit the user's keys."""

import pytest

from brain.environment import environment_for_agents
from brain.state.options import OPTIONS

SECRET_VARIABLES = [o.variable for o in OPTIONS.values() if o.secret and o.variable]


@pytest.mark.parametrize("variable", SECRET_VARIABLES)
def test_the_variable_of_every_secret_option_is_withheld(variable, monkeypatch):
    monkeypatch.setenv(variable, "secret")
    assert variable not in environment_for_agents()
