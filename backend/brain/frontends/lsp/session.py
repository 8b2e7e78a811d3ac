"""One client's connection, and the way from its event loop to the core."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from brain.errors import BrainError
from brain.service import Brain

T = TypeVar("T")


class Session(LanguageServer):
    """A language server for one workspace folder."""

    def __init__(self) -> None:
        # Whole documents, because pygls misplaces an incremental edit that follows a form feed
        # or U+2028: it takes them for line ends, and editors do not.
        super().__init__("brain", version("workspace-brain"), types.TextDocumentSyncKind.Full)
        # Features' resources are released first, since they may still be using the core.
        self.resources = ExitStack()
        self._core = self.resources.enter_context(ExitStack())
        self._brain: Brain | None = None
        self._opening = threading.Lock()

    async def ask(self, question: Callable[[Brain], T]) -> T:
        """Call the core on a thread, so that a slow answer holds up no other message."""
        try:
            return await asyncio.to_thread(lambda: question(self.open_brain()))
        except BrainError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None

    def open_brain(self) -> Brain:
        """The folder's `Brain`, opened on first use so that the handshake never waits for it."""
        with self._opening:
            if self._brain is None:
                opened = Brain.open(self._folder(), long_running=True)
                self._brain = self._core.enter_context(opened)
            return self._brain

    def _folder(self) -> Path:
        uri = next(iter(self.workspace.folders), self.workspace.root_uri)
        path = to_fs_path(uri) if uri else None
        return Path(path) if path else Path.cwd()
