"""The agents' real clients, each with a scripted model on loopback."""

from importlib import import_module

NAMES = ("claude", "gemini", "codex", "opencode", "copilot")


def client_named(name):
    """Each module's class has the module's name, with a capital."""
    return getattr(import_module(f"{__name__}.{name}"), name.capitalize())()
