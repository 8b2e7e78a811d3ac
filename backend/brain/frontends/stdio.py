"""Keeping stray output off a protocol's streams."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO


@contextmanager
def protocol_streams() -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """Standard input and output, while anything else that prints goes to standard error."""
    sys.stdout.flush()
    wire = os.dup(1)
    os.dup2(2, 1)
    try:
        yield sys.stdin.buffer, os.fdopen(wire, "wb", closefd=False)
    finally:
        sys.stdout.flush()
        os.dup2(wire, 1)
