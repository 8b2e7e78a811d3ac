"""Which notes to catalogue first when there is no time for all."""

import re
from collections.abc import Iterable
from contextlib import suppress

_HEADER_BYTES = 4096
# What stops an agent, and then what briefs it.
_SIGNS = (
    rb"(?m)^guard:",
    rb"(?m)^pinned: *true",
    rb"(?m)^kind: *.?dont",
    rb"(?m)^kind: *.?config",
)


def most_urgent(paths: Iterable[str], limit: int) -> list[str]:
    """Judged by a glance at each header, which costs far less than parsing it."""
    signs, ranked = [re.compile(sign) for sign in _SIGNS], []
    for path in paths:
        with suppress(OSError), open(path, "rb") as file:
            header = file.read(_HEADER_BYTES)
            ranked += [(rank, path) for rank, sign in enumerate(signs) if sign.search(header)][:1]
    return [path for _, path in sorted(ranked)[:limit]]
