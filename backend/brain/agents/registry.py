"""The agent hosts that Brain supports."""

from importlib import import_module

from brain.agents.events import Payload
from brain.agents.host import Host

# Modules in `brain.hosts`. To add a host, add its module's name here.
_MODULES = ("claude", "cursor", "copilot", "gemini", "codex", "opencode")

HOSTS: dict[str, Host] = {
    host.name: host for host in (import_module(f"brain.hosts.{name}").HOST for name in _MODULES)
}
TOOL_ACTIONS = {name: action for host in HOSTS.values() for name, action in host.tools.items()}

_UNKNOWN = Host("", "Unknown agent")


def host_of(payload: Payload) -> Host:
    """The host that sent a hook event. Only the payload can tell: hosts run each other's hooks."""
    return max(HOSTS.values(), key=lambda host: host.match(payload))


def host_named(name: str) -> Host:
    """The record for `Event.host`. An unknown name gets one with no abilities."""
    return HOSTS.get(name, _UNKNOWN)
