"""The language server's changes to one memory, from before they waited for unsaved text."""

from brain.frontends.lsp import curating, protocol
from brain.frontends.lsp.protocol import Json
from brain.service import Brain


def pin(brain: Brain, params: object) -> Json:
    return protocol.saved(curating.set_pinned(brain, params))


def undo_forget(brain: Brain, params: object) -> Json:
    return protocol.saved(curating.unforget(brain, params))


def restore_version(brain: Brain, params: object) -> Json:
    return protocol.saved(curating.go_back(brain, params))
