"""One module per host, each describing its config files."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from brain.errors import InvalidInputError
from brain.wiring.config import Host
from brain.wiring.hosts import claude, copilot, cursor

HOSTS = {host.name: host for host in (claude.HOST, cursor.HOST, copilot.HOST)}


def detect_hosts() -> list[Host]:
    """The hosts that this user seems to have installed."""
    return [
        host
        for host in HOSTS.values()
        if any(map(shutil.which, host.programs))
        or any(any(Path.home().glob(trace)) for trace in host.traces)
    ]


def hosts_named(names: Iterable[str]) -> list[Host]:
    wanted = dict.fromkeys(name.strip().lower() for name in names)
    for name in wanted:
        if name not in HOSTS:
            raise InvalidInputError(f"unknown agent {name!r}; choose from {', '.join(HOSTS)}")
    return [HOSTS[name] for name in wanted]
